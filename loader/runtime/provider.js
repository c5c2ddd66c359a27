// The loader's connection to a provider: Python code that registers tools and answers calls to them.

/** @import { Answer, Callback, ClientRequest, FromToolHost, Register, ToolHostService, ToToolHost, UsePage } from "../protocol.js" */
/** @import { Call, LoaderApi, Registration } from "../types.js" */
/** @import { ServerConnection } from "../server/connection.js" */

import { messageOf } from "../errors.js";
import { logProblem } from "../problems.js";
import { failure, hasNotBegun, toCallResult } from "./answers.js";
import { Channel } from "./channel.js";
import { expectNavigation } from "../server/post.js";
import { navigate } from "../tool-host/navigation.js";
import { answerPageAction } from "../tool-host/page-actions.js";
import { replacePlaceholder } from "../tool-host/placeholders.js";
import { TimeLimit } from "../tool-host/time-limit.js";
import { executeAfterToolCall } from "../tool-host/toolcall.js";

/**
 * What only the tool host has, of the two providers.
 * @typedef {object} HostHooks
 * @property {(registration: Registration) => unknown} ready what a call waits for, so that it finds no half-run file
 * @property {import("../types.js").Runtime["invokePlaceholder"]} invokePlaceholder
 * @property {() => boolean} isBlocked whether a tools file keeps it from answering
 * @property {import("../tool-host/page-actions.js").RunCall} runPageCall
 * @property {(message: ToolHostService) => void} receive
 */

/** No running call has this id, so the server refuses a request that carries it. */
const ENDED_CALL_ID = 0;

export class ProviderConnection {
  /** @type {Channel<ToToolHost, FromToolHost>} */
  channel = new Channel((message) => this.#receive(message));
  /**
   * What the provider has declared, by its own ids. It has a registration while the API is installed.
   * @type {Map<number, {message: Register, registration?: Registration}>}
   */
  #declarations = new Map();
  /**
   * The running calls, by the provider's id.
   * @type {Map<number, {serverCallId: number | null, traceId: Call["traceId"], timeLimit: TimeLimit}>}
   */
  #calls = new Map();
  #isGone = false;
  /** The provider's pending requests to the client and the page. @type {Map<number, AbortController>} */
  #requests = new Map();
  #loader;
  #server;
  #source;
  #host;

  /**
   * @param {LoaderApi} loader
   * @param {ServerConnection} server
   * @param {"python" | "form"} source
   * @param {HostHooks} [host]
   */
  constructor(loader, server, source, host) {
    this.#loader = loader;
    this.#server = server;
    this.#source = source;
    this.#host = host;
  }

  /** Register what was declared while the API was not installed. */
  registerAll() {
    for (const declaration of this.#declarations.values()) {
      try {
        declaration.registration ??= this.#add(declaration.message);
      } catch (error) {
        logProblem("error", messageOf(error));
      }
    }
  }

  unregisterAll() {
    for (const declaration of this.#declarations.values()) {
      if (declaration.registration) this.#loader.remove(declaration.registration);
      declaration.registration = undefined;
    }
  }

  /**
   * The provider is gone. Its registrations stay, as placeholders for those of the next one.
   * @param {string} message the error for the requests that it had begun
   * @param {number[]} notBegun
   */
  disconnect(message, notBegun) {
    for (const { registration } of this.#declarations.values()) {
      if (registration) registration.isPlaceholder = true;
    }
    this.#declarations.clear();
    this.#isGone = true;
    for (const controller of this.#requests.values()) controller.abort();
    this.channel.close((id) => failure(notBegun.includes(id) ? "NotBegun" : "ExecutionError", message));
  }

  /** @param {number | null} callId the provider's */
  traceIdOf(callId) {
    return this.#calls.get(callId ?? ENDED_CALL_ID)?.traceId;
  }

  /** @param {Exclude<FromToolHost, Answer>} message */
  #receive(message) {
    switch (message.type) {
      case "register":
        return this.#register(message);
      case "unregister":
        return this.#unregister(message.registrationId);
      case "progress":
      case "log": {
        const callId = this.#calls.get(message.callId)?.serverCallId;
        return callId ? this.#server.notify({ ...message, callId }) : undefined;
      }
      case "time_limit":
        return this.#calls.get(message.callId)?.timeLimit.start(message.seconds);
      case "client_request":
        return this.#forwardClientRequest(message);
      case "use_page":
        return void this.#usePage(message);
      case "navigate":
        if (message.afterRequest === null) return void navigate(this.#loader, message.url);
        return this.channel.afterAnswer(message.afterRequest, () => navigate(this.#loader, message.url));
      case "instructions":
        return this.#server.setInstructions(message.texts);
      case "cancel":
        this.#requests.get(message.id)?.abort();
        return void this.#requests.delete(message.id);
      case "resource_updated":
        return this.#server.notify(message);
      default:
        return this.#host?.receive(message);
    }
  }

  /** @param {Register} message */
  #register(message) {
    const { registrationId } = message;
    try {
      this.#declarations.set(registrationId, { message, registration: this.#add(message) });
    } catch (error) {
      this.channel.send({ type: "registration_refused", registrationId, message: messageOf(error) });
    }
  }

  /** @param {number} registrationId */
  #unregister(registrationId) {
    const registration = this.#declarations.get(registrationId)?.registration;
    this.#declarations.delete(registrationId);
    if (registration) this.#loader.remove(registration);
  }

  /**
   * Return the registration, unless it has to wait for the API.
   * @param {Register} message
   */
  #add(message) {
    const { page, registrations, add } = this.#loader;
    const byKey = registrations[message.kind];
    /** @param {string} key */
    const findPlaceholder = (key) =>
      this.#source === "python" && byKey.get(key)?.isPlaceholder ? byKey.get(key) : undefined;
    const registration = this.#createRegistration(message, {
      has: (key) => byKey.has(key) && !findPlaceholder(key),
    });
    if (!page.installation) return undefined;
    const placeholder = findPlaceholder(registration.key);
    if (placeholder) return replacePlaceholder(this.#loader, registration, placeholder);
    add(registration);
    return registration;
  }

  /**
   * @param {Register} message
   * @param {{has(key: string): boolean}} takenKeys
   */
  #createRegistration({ registrationId, kind, completes, place, json }, takenKeys) {
    /** @type {Registration} */
    const registration = this.#loader.createRegistration(kind, JSON.parse(json), takenKeys, {
      source: this.#source,
      completes,
      invoke: async (callback, args, call) => {
        if (this.#host && !this.#isGone) await this.#host.ready(registration);
        if (!this.#isGone && !this.#host?.isBlocked()) {
          /** @param {Callback} step */
          const invoke = (step) => this.#invoke(registrationId, registration.key, step, args, call);
          const answer = await (this.#source === "python" && callback === "execute"
            ? executeAfterToolCall(this.#loader, registration.key, args, call, invoke)
            : invoke(callback));
          if ("response" in answer) return answer.response;
          const isFormResult = this.#source === "form" && answer.type === "result";
          if (isFormResult && (answer.json ?? "null") === "null") expectNavigation();
          if (!hasNotBegun(answer))
            return toCallResult(isFormResult ? { ...answer, format: "form" } : answer, call);
        }
        return this.#host?.invokePlaceholder(registration, callback, args, call);
      },
    });
    registration.place = place;
    return registration;
  }

  /**
   * @param {number} registrationId
   * @param {string} name
   * @param {Callback} callback
   * @param {unknown} args
   * @param {Call} call
   * @returns {Promise<Answer>}
   */
  async #invoke(registrationId, name, callback, args, call) {
    const { id: serverCallId, signal, capabilities, json = JSON.stringify(args ?? {}) } = call;
    const id = this.channel.nextId();
    if (this.#isGone) return { ...failure("NotBegun", "Python restarted."), id };
    const timeLimit = new TimeLimit();
    this.#calls.set(id, { serverCallId, traceId: call.traceId, timeLimit });
    try {
      return await this.channel.requestAsync(
        { type: "invoke", id, registrationId, callback, name, capabilities, json },
        timeLimit.follow(signal),
      );
    } catch (error) {
      if (!timeLimit.hasPassed) throw error;
      return { ...failure("ExecutionError", `Tool '${name}' timed out after ${timeLimit.seconds} s.`), id };
    } finally {
      timeLimit.clear();
      this.#calls.delete(id);
    }
  }

  /** @param {UsePage} message */
  async #usePage(message) {
    const { id } = message;
    const controller = new AbortController();
    this.#requests.set(id, controller);
    const answer = await answerPageAction(message, this.#loader, controller.signal, this.#host?.runPageCall);
    if (this.#requests.delete(id)) this.channel.send({ ...answer, id });
  }

  /** @param {ClientRequest} message */
  #forwardClientRequest({ id, ...request }) {
    const controller = new AbortController();
    this.#requests.set(id, controller);
    const callId = (request.callId && this.#calls.get(request.callId)?.serverCallId) ?? ENDED_CALL_ID;
    this.#server.request({ ...request, callId }, { signal: controller.signal }, (answer) => {
      this.#requests.delete(id);
      this.channel.send({ ...answer, id });
    });
  }
}
