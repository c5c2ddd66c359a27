// Has the user answer the server's requests: an elicitation, or sampling in the place of a model.

import { messageOf } from "../errors.js";
import { unmetConstraint } from "./constraints.js";
import { button, element, focusFirstControl, hasFocus, note } from "./dom.js";
import { objectFields } from "./fields.js";
import { messagesResult } from "./results.js";
import { isObject, listIn, resolve } from "./schemas.js";
import { textBlock } from "./text.js";

/**
 * @typedef {object} RequestForm
 * @property {string} title
 * @property {import("./dom.js").Child[]} content
 * @property {() => object} accept returns the result, or throws if the form is not complete
 * @property {Record<string, object>} otherAnswers by the label of its button, each a result or an `Error`
 */

const ELICITATION_OTHER_ANSWERS = { Decline: { action: "decline" }, Dismiss: { action: "cancel" } };

/** @param {any} schema */
function checkedFields(schema) {
  const fields = objectFields(schema, { root: schema, ancestors: [] });
  function read() {
    const values = /** @type {Record<string, unknown>} */ (fields.read());
    const problems = Object.entries(schema.properties ?? {}).flatMap(([name, property]) => {
      const value = Object.hasOwn(values, name) ? values[name] : undefined;
      const isBlank = value === undefined || (typeof value === "string" && !value.trim());
      if (isBlank && listIn(schema.required).includes(name)) return `Fill in ${name}.`;
      const unmet = value != null && unmetConstraint(value, resolve(property, schema));
      return unmet ? `${name} must be ${unmet}.` : [];
    });
    if (problems.length) throw Error(problems.join(" "));
    return values;
  }
  return { element: fields.element, read };
}

/** @type {(params: any) => RequestForm} */
function formElicitation({ message, requestedSchema }) {
  const fields = checkedFields(isObject(requestedSchema) ? requestedSchema : {});
  return {
    title: "The page asks for input",
    content: [element("p", {}, message), fields.element],
    accept: () => ({ action: "accept", content: fields.read() }),
    otherAnswers: ELICITATION_OTHER_ANSWERS,
  };
}

/** @type {(params: any) => RequestForm} */
function urlElicitation({ message, url }) {
  // Any other scheme, such as javascript:, stays text.
  const isWebAddress = ["http:", "https:"].includes(URL.parse(url)?.protocol ?? "");
  const link = isWebAddress
    ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, url)
    : textBlock(url);
  return {
    title: "The page asks you to open an address",
    content: [element("p", {}, message), link],
    accept: () => ({ action: "accept" }),
    otherAnswers: ELICITATION_OTHER_ANSWERS,
  };
}

/** @type {(params: any) => RequestForm} */
function sampling(params) {
  const fields = checkedFields({ properties: { reply: { type: "string" } }, required: ["reply"] });
  const systemPrompt = params.systemPrompt ? [note("system"), textBlock(`${params.systemPrompt}`)] : [];
  return {
    title: "The page asks a model, so reply as one",
    content: [...systemPrompt, ...messagesResult(params), fields.element],
    accept: () => ({
      role: "assistant",
      model: "inspector",
      content: { type: "text", text: fields.read().reply },
    }),
    otherAnswers: { Decline: Error("The user declined.") },
  };
}

export class RequestsView {
  element = element("div", { className: "requests" });

  get isWaiting() {
    return this.element.hasChildNodes();
  }

  /**
   * Show a request until it is answered, or until the server cancels it.
   * @param {string} method one of those for which the inspector declares the capability
   * @param {any} params
   * @param {AbortSignal} signal
   * @returns {Promise<object>}
   */
  async show(method, params, signal) {
    const elicitation = params.mode === "url" ? urlElicitation : formElicitation;
    const { promise, resolve } = /** @type {PromiseWithResolvers<object>} */ (Promise.withResolvers());
    const form = createForm((method === "elicitation/create" ? elicitation : sampling)(params), resolve);
    signal.addEventListener("abort", () => resolve(Error("The request was cancelled.")));

    const root = /** @type {ShadowRoot} */ (this.element.getRootNode());
    const previous = /** @type {HTMLElement | null} */ (root.activeElement ?? document.activeElement);
    this.element.append(form);
    form.scrollIntoView({ block: "nearest" });
    focusFirstControl(form);
    const answer = await promise;
    if (hasFocus(form)) previous?.focus();
    form.remove();
    if (answer instanceof Error) throw answer;
    return answer;
  }
}

/**
 * @param {RequestForm} request
 * @param {(answer: object) => void} onAnswer
 */
function createForm({ title, content, accept, otherAnswers }, onAnswer) {
  const problem = element("p", { className: "invalid", role: "alert" });
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    try {
      onAnswer(accept());
    } catch (error) {
      problem.textContent = messageOf(error);
      problem.scrollIntoView({ block: "nearest" });
    }
  }
  const otherButtons = Object.entries(otherAnswers).map(([label, answer]) =>
    button(label, () => onAnswer(answer)),
  );
  const actions = element(
    "div",
    { className: "actions" },
    element("button", { className: "primary" }, "Accept"),
    ...otherButtons,
    problem,
  );
  return element("form", { ariaLabel: title, onsubmit }, element("h2", {}, title), ...content, actions);
}
