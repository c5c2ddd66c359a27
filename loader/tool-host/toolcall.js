// Fires `toolcall` for a Python tool. Only the tool host can check its arguments, so it is asked first
// if the page listens.

/** @import { Answer, Callback } from "../protocol.js" */
/** @import { Call, LoaderApi } from "../types.js" */

import { describeValue, ForwardedAnswer, valueIn } from "../runtime/answers.js";

/** A call that moves to another tool host must not fire the event twice. @type {WeakSet<Call>} */
const dispatched = new WeakSet();

/**
 * Return the tool host's answer, or what a listener gave in its place.
 * @param {LoaderApi} loader
 * @param {string} name
 * @param {any} args
 * @param {Call} call
 * @param {(callback: Callback) => Promise<Answer>} invoke
 * @returns {Promise<Answer | {response: unknown}>}
 */
export async function executeAfterToolCall(loader, name, args, call, invoke) {
  if (!dispatched.has(call)) {
    // The event fires in any case, so a listener that the loader did not see can still refuse the call.
    const validation = loader.page.hasToolCallListener ? await invoke("validate") : undefined;
    if (validation?.type === "error") return validation;
    dispatched.add(call);
    const answer = loader.dispatchToolCall(name, { ...args, ...(validation && valueIn(validation)) });
    if (answer) {
      const response = await answer.response;
      if (call.id === null) return { response };
      const described = /** @type {Answer} */ ({ ...describeValue(response), fromListener: true });
      return { response: new ForwardedAnswer(described) };
    }
  }
  return invoke("execute");
}
