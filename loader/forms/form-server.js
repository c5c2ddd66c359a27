// A server for this document's forms alone. It has no transports, and may run in another frame's interpreter.

/** @import { Answer, FromServer, ToServer } from "../protocol.js" */
/** @import { Interpreter, LoaderApi, LoaderRequest, PromiseResolvers, Registration, RequestOptions } from "../types.js" */
/** @import { ServerConnection } from "../server/connection.js" */

import { failure, settle } from "../runtime/answers.js";
import { describeRegistration } from "../server/change-tracker.js";
import { Channel } from "../runtime/channel.js";
import { removeFormHooks } from "./helpers.js";
import { Invocations } from "../server/invocations.js";
import { ProviderConnection } from "../runtime/provider.js";
import { fireToolEvent } from "../server/tool-events.js";

export class FormServer {
  /** @type {Channel<ToServer, FromServer>} */
  #channel = new Channel((message) => this.#receive(message));
  /** The forms that are being called. Each stays callable, even once it is removed. @type {Set<{registration: Registration}>} */
  #calls = new Set();
  #loader;
  #ownServer;
  #provider;
  #invocations;

  /**
   * @param {LoaderApi} loader
   * @param {ServerConnection} ownServer this document's, which need not run
   */
  constructor(loader, ownServer) {
    this.#loader = loader;
    this.#ownServer = ownServer;
    this.#provider = new ProviderConnection(loader, ownServer, "form");
    this.#invocations = new Invocations(loader, (answer) => this.#channel.send(answer));
  }

  /**
   * The forms are registered when this returns.
   * @param {Interpreter} interpreter
   * @param {object} pageObjects
   */
  start(interpreter, pageObjects) {
    interpreter.start_server(this.#channel.port, this.#provider.channel.port, pageObjects);
    this.#channel.send({ type: "initialize", serves: true, json: JSON.stringify({ attributes: {} }) });
  }

  /**
   * Take a request if it is `executeTool` for a form and this document has no server, and say whether it did.
   * @param {LoaderRequest} message
   * @param {RequestOptions} options
   * @param {PromiseResolvers} promise
   */
  request(message, { registration, signal }, promise) {
    if (message.type !== "execute_tool" || registration?.source !== "form") return false;
    if (this.#ownServer.isConnected) return false;
    const call = { registration };
    const finish = () => {
      this.#calls.delete(call);
      signal?.removeEventListener("abort", finish);
    };
    const onAnswer = (/** @type {Answer} */ answer) => {
      finish();
      settle(promise)(answer);
    };
    this.#calls.add(call);
    signal?.addEventListener("abort", finish);
    const name = registration.key;
    this.#channel.send({ type: "set_mock", name, json: this.#loader.mocks.get(name) });
    this.#channel.request({ ...message, registration: describeRegistration(registration) }, onAnswer, signal);
    return true;
  }

  /** Fail the running calls, as when the page navigates. */
  interrupt() {
    this.#channel.send({ type: "pagehide" });
  }

  /** Have Python take its listeners off the document. */
  cleanup() {
    this.#channel.send({ type: "cleanup" });
  }

  /**
   * Unregister the forms and fail the running calls, without entering Python.
   * @param {string} text the error
   */
  disconnect(text) {
    removeFormHooks();
    this.#channel.close(() => failure("UnknownError", text));
    this.#provider.unregisterAll();
    this.#provider.disconnect(text, []);
  }

  /** @param {Exclude<FromServer, Answer>} message */
  #receive(message) {
    if (message.type === "invoke") {
      const call = [...this.#calls].find(({ registration }) => registration.id === message.registrationId);
      this.#invocations.start(message, call?.registration);
    } else if (message.type === "cancel") {
      this.#invocations.cancel(message.id);
    } else if (message.type === "tool_event") {
      fireToolEvent(this.#loader, message);
    }
  }
}
