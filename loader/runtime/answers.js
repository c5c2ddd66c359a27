// Converts between the protocol's `result` and `error` messages and JavaScript's values and errors.

/** @import { Answer, ErrorInfo, Failure, Result } from "../protocol.js" */
/** @import { Call, PromiseResolvers, WithoutId } from "../types.js" */

import { messageOf, unknownError } from "../errors.js";
import { withoutRepeatedData } from "./agent-result.js";

/**
 * The errors that say that the client lacks a capability. If a callback lets one through, the server tells the
 * client which capability that is. To the page they are plain errors.
 * @type {WeakMap<object, ErrorInfo>}
 */
const missingCapabilities = new WeakMap();

/** A provider's answer on its way to the server, which spares parsing and writing it again. */
export class ForwardedAnswer {
  /** @param {Answer} answer */
  constructor(answer) {
    this.answer = answer;
  }
}

/** @param {ErrorInfo} info */
export function toPageError(info) {
  if (info.name === "TypeError") return TypeError(info.message);
  if (info.name === "UnknownError") return unknownError(info.message);
  const error = Error(info.message);
  if (info.name === "MissingCapability") missingCapabilities.set(error, info);
  return error;
}

/** @param {Result} result */
export const valueIn = (result) => (result.json === undefined ? undefined : JSON.parse(result.json));

/**
 * Return the function that settles a page's promise with an answer.
 * @param {PromiseResolvers} promise
 * @returns {(answer: Answer) => void}
 */
export const settle = (promise) => (answer) => {
  if (answer.type === "result") promise.resolve(valueIn(answer));
  else promise.reject(toPageError(answer.error));
};

/**
 * Describe what a callback returned. This throws for a value that JSON cannot hold, such as a cycle.
 * @param {unknown} value
 * @returns {WithoutId<Answer>}
 */
export function describeValue(value) {
  if (value instanceof ForwardedAnswer) return value.answer;
  if (typeof value === "string") return { type: "result", json: JSON.stringify(value) };
  const json = typeof value === "object" ? JSON.stringify(value) : String(value);
  return { type: "result", format: "javascript", json };
}

/**
 * @param {ErrorInfo["name"]} name
 * @param {string} message
 * @returns {WithoutId<Failure>}
 */
export const failure = (name, message) => ({ type: "error", error: { name, message } });

/**
 * What a provider's registration returns for an answer. For the wrapped context a failure is a result, since
 * Chromium drops a rejection's message.
 * @param {Answer} answer
 * @param {Call} call
 */
export function toCallResult(answer, call) {
  if (call.id !== null) return new ForwardedAnswer(answer);
  if (answer.type === "result")
    return call.isStandard ? withoutRepeatedData(valueIn(answer)) : valueIn(answer);
  if (answer.error.name === "LimitExceeded") throw toPageError(answer.error);
  return { content: [{ type: "text", text: answer.error.message }], isError: true };
}

/**
 * The polyfill's `executeTool` gives what the browser's does.
 * @param {Answer} answer with an MCP result as text, unless a listener or a mock answered
 * @returns {Answer}
 */
export function forStandardCaller(answer) {
  if (answer.type !== "result") return answer;
  try {
    const result = JSON.parse(valueIn(answer));
    const shorter = withoutRepeatedData(result);
    return shorter === result ? answer : { ...answer, json: JSON.stringify(JSON.stringify(shorter)) };
  } catch {
    return answer;
  }
}

/** @param {Answer} answer */
export const hasNotBegun = (answer) => answer.type === "error" && answer.error.name === "NotBegun";

/**
 * Describe what a callback threw.
 * @param {any} thrown
 * @returns {WithoutId<Failure>}
 */
export function describeThrown(thrown) {
  const error = missingCapabilities.get(thrown);
  return error ? { type: "error", error } : failure("ExecutionError", messageOf(thrown));
}
