// Runs callbacks for the server, and answers each `invoke` once.

/** @import { Answer, Invoke } from "../protocol.js" */
/** @import { LoaderApi, Registration, WithoutId } from "../types.js" */

import { describeValidationError, stackOf } from "../errors.js";
import { describeThrown, describeValue, failure } from "../runtime/answers.js";
import { rememberCallProblem } from "../runtime/call-problems.js";

export class Invocations {
  /** @type {Map<number, AbortController>} */
  #running = new Map();
  #loader;
  #sendAnswer;

  /**
   * @param {LoaderApi} loader
   * @param {(answer: Answer) => void} sendAnswer
   */
  constructor(loader, sendAnswer) {
    this.#loader = loader;
    this.#sendAnswer = sendAnswer;
  }

  /**
   * @param {Invoke} message
   * @param {Registration | undefined} registration
   */
  async start(message, registration) {
    const { id } = message;
    const controller = new AbortController();
    this.#running.set(id, controller);
    const answer = await this.#run(message, registration, controller.signal);
    if (this.#running.delete(id)) this.#sendAnswer({ ...answer, id });
  }

  /** @param {number} id */
  cancel(id) {
    const controller = this.#running.get(id);
    this.#running.delete(id);
    // The page's listeners must not run inside Python's stack.
    queueMicrotask(() => controller?.abort());
  }

  cancelAll() {
    for (const id of this.#running.keys()) this.cancel(id);
  }

  /**
   * @param {Invoke} message
   * @param {Registration | undefined} registration
   * @param {AbortSignal} signal
   * @returns {Promise<WithoutId<Answer>>}
   */
  async #run({ id, callback, name, capabilities, json, traceId }, registration, signal) {
    const { runCallback, dispatchToolCall, ValidationError } = this.#loader;
    try {
      const args = JSON.parse(json);
      if (registration) {
        return describeValue(
          await runCallback(registration, callback, args, { id, signal, capabilities, json, traceId }),
        );
      }
      await undefined; // Leave Python's stack.
      const answer = dispatchToolCall(name, args);
      return answer ? describeValue(await answer.response) : failure("NotFound", `Unknown tool: ${name}`);
    } catch (error) {
      if (!(error instanceof ValidationError)) {
        if (!signal.aborted) rememberCallProblem(traceId, "error", `"${name}" failed.\n${stackOf(error)}`);
        return describeThrown(error);
      }
      const errorName = error.side === "input" ? "InvalidArguments" : "AuthorError";
      return failure(errorName, describeValidationError(name, error));
    }
  }
}
