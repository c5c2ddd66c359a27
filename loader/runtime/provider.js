// The loader's connection to a provider: Python code that registers tools and answers calls to them.

/** @import { Answer, Callback, ClientRequest, FromProvider, Register, ToToolHost } from "../protocol.js" */
/** @import { Call, LoaderApi, Registration } from "../types.js" */
/** @import { ServerConnection } from "./server.js" */

import { messageOf } from "../errors.js";
import { ForwardedAnswer, toPageError, valueIn } from "./answers.js";
import { Channel, unknownMessage } from "./channel.js";

/** No running call has this id, so the server refuses a request that carries it. */
const ENDED_CALL_ID = 0;

export class ProviderConnection {
  /** @type {Channel<ToToolHost, FromProvider>} */
  channel = new Channel((message) => this.#receive(message));
  /**
   * What the provider has declared, by its own ids. It has a registration while the API is installed.
   * @type {Map<number, {message: Register, registration?: Registration}>}
   */
  #declarations = new Map();
  /** The server's id of each running call, by the provider's id. @type {Map<number, number>} */
  #serverCallIds = new Map();
  /** @type {Map<number, AbortController>} */
  #clientRequests = new Map();
  #loader;
  #server;
  #source;
  #ready;

  /**
   * @param {LoaderApi} loader
   * @param {ServerConnection} server
   * @param {"python" | "form"} source
   * @param {() => Promise<unknown> | undefined} [ready] what a call from the wrapped context waits for
   */
  constructor(loader, server, source, ready) {
    this.#loader = loader;
    this.#server = server;
    this.#source = source;
    this.#ready = ready;
  }

  /** Register what was declared while the API was not installed, or while a placeholder had its name. */
  registerAll() {
    for (const declaration of this.#declarations.values()) {
      try {
        declaration.registration ??= this.#add(declaration.message);
      } catch (error) {
        console.error(`pywebmcp: ${messageOf(error)}`);
      }
    }
  }

  unregisterAll() {
    for (const declaration of this.#declarations.values()) {
      if (declaration.registration) this.#loader.remove(declaration.registration);
      declaration.registration = undefined;
    }
  }

  /** Keep each placeholder that equals its declaration, so that nobody sees a change. Replace the rest. */
  replacePlaceholders() {
    const { registrations, remove } = this.#loader;
    for (const declaration of this.#declarations.values()) {
      if (declaration.registration) continue;
      const { kind, key, descriptor, completes, invoke } = this.#createRegistration(declaration.message);
      const placeholder = registrations[kind].get(key);
      if (
        placeholder?.isPlaceholder &&
        placeholder.descriptor === descriptor &&
        placeholder.completes === completes
      ) {
        declaration.registration = Object.assign(placeholder, { invoke, isPlaceholder: false });
      }
    }
    for (const byKey of Object.values(registrations)) {
      for (const registration of byKey.values()) if (registration.isPlaceholder) remove(registration);
    }
    this.registerAll();
  }

  /**
   * What a registration's `invoke` returns for an answer.
   * @param {Answer} answer
   * @param {Call} call
   */
  toResult(answer, call) {
    if (call.id === null) return toDirectResult(answer);
    const isFormResult = this.#source === "form" && answer.type === "result";
    return new ForwardedAnswer(isFormResult ? { ...answer, format: "form" } : answer);
  }

  /** @param {Exclude<FromProvider, Answer>} message */
  #receive(message) {
    switch (message.type) {
      case "register":
        return this.#register(message);
      case "unregister":
        return this.#unregister(message.registrationId);
      case "progress":
      case "log": {
        const callId = this.#serverCallIds.get(message.callId);
        return callId === undefined ? undefined : this.#server.notify({ ...message, callId });
      }
      case "client_request":
        return this.#forwardClientRequest(message);
      case "cancel":
        this.#clientRequests.get(message.id)?.abort();
        return void this.#clientRequests.delete(message.id);
      case "resource_updated":
        return this.#server.notify(message);
      default:
        return unknownMessage(message);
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
   * Return the registration, unless it has to wait for the API or for a placeholder to be replaced.
   * @param {Register} message
   */
  #add(message) {
    const { page, registrations, add } = this.#loader;
    const byKey = registrations[message.kind];
    /** @param {string} key */
    const isReserved = (key) => this.#source === "python" && !!byKey.get(key)?.isPlaceholder;
    const registration = this.#createRegistration(message, {
      has: (key) => byKey.has(key) && !isReserved(key),
    });
    if (!page.installation || isReserved(registration.key)) return undefined;
    add(registration);
    return registration;
  }

  /**
   * @param {Register} message
   * @param {{has(key: string): boolean}} takenKeys
   */
  #createRegistration({ registrationId, kind, completes, json }, takenKeys = new Set()) {
    /** @type {Registration} */
    const registration = this.#loader.createRegistration(kind, JSON.parse(json), takenKeys, {
      source: this.#source,
      completes,
      invoke: async (callback, args, call) => {
        if (call.id === null) await this.#ready?.();
        return this.toResult(
          await this.#invoke(registrationId, registration.key, callback, args, call),
          call,
        );
      },
    });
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
    if (serverCallId !== null) this.#serverCallIds.set(id, serverCallId);
    try {
      return await this.channel.requestAsync(
        { type: "invoke", id, registrationId, callback, name, capabilities, json },
        signal,
      );
    } finally {
      this.#serverCallIds.delete(id);
    }
  }

  /** @param {ClientRequest} message */
  #forwardClientRequest({ id, ...request }) {
    const controller = new AbortController();
    this.#clientRequests.set(id, controller);
    const callId = (request.callId && this.#serverCallIds.get(request.callId)) ?? ENDED_CALL_ID;
    this.#server.request({ ...request, callId }, { signal: controller.signal }, (answer) => {
      this.#clientRequests.delete(id);
      this.channel.send({ ...answer, id });
    });
  }
}

/**
 * What the wrapped context's caller gets. A failure is a result, since Chromium drops a rejection's message.
 * @param {Answer} answer
 */
function toDirectResult(answer) {
  if (answer.type === "result") return valueIn(answer);
  if (answer.error.name === "LimitExceeded") throw toPageError(answer.error);
  return { content: [{ type: "text", text: answer.error.message }], isError: true };
}
