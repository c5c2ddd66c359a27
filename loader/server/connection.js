// The loader's connection to the server, and to the next one if that dies.

/** @import { Answer, FromServer, ServerNotification, ToServer } from "../protocol.js" */
/** @import { LoaderApi, LoaderRequest, Registration, RequestOptions, ToolHostRequest } from "../types.js" */

import { failure, forStandardCaller, settle, valueIn } from "../runtime/answers.js";
import { Channel, unknownMessage } from "../runtime/channel.js";
import { Clients } from "./clients.js";
import { Invocations } from "./invocations.js";
import { postDuringPageHide, postInMicrotask, postNow } from "./post.js";
import { describeRegistration, ChangeTracker } from "./change-tracker.js";
import { fireToolEvent } from "./tool-events.js";

/**
 * How to post what the server sends while it handles these messages. A microtask would be too late.
 * @type {Partial<Record<ServerNotification["type"], typeof postNow>>}
 */
const URGENT_POSTS = { pagehide: postDuringPageHide, cleanup: postNow };

export class ServerConnection {
  isConnected = false;
  /** @type {import("../runtime/inspection.js").InspectorListener | undefined} */
  inspector;
  #channel = this.#createChannel();
  #changes = new ChangeTracker();
  #lastCallId = 0;
  /** The page's running requests. Each keeps its registration callable, even once that is removed. @type {Set<RequestOptions>} */
  #pageRequests = new Set();
  #post = postInMicrotask;
  /** @type {string[]} */
  #instructions = [];
  #describeFailures;
  #loader;
  #invocations;

  /**
   * @param {LoaderApi} loader
   * @param {() => string} describeFailures what a caller of an unknown name is told of tools files and backends
   */
  constructor(loader, describeFailures) {
    this.#describeFailures = describeFailures;
    this.#loader = loader;
    this.clients = new Clients(loader);
    loader.changeListeners.add((change, registration) => this.#onChange(change, registration));
    this.#invocations = new Invocations(loader, (answer) => this.#channel.send(answer));
  }

  get port() {
    return this.#channel.port;
  }

  /** Send a new server the loader's state, and each change to the registrations from now on. */
  sendState() {
    const { registrations, mocks, pendingWaits } = this.#loader;
    this.isConnected = true;
    for (const byKey of Object.values(registrations)) {
      for (const registration of byKey.values()) this.#changes.record("added", registration);
    }
    for (const [name, json] of mocks) this.notify({ type: "set_mock", name: `${name}`, json });
    for (const waitId of pendingWaits) this.notify({ type: "wait_started", waitId });
    this.setInstructions(this.#instructions);
  }

  /**
   * The server has died. Answer all that waits for it, and be ready for another.
   * @param {string} text the error
   */
  disconnect(text) {
    const channel = this.#channel;
    this.isConnected = false;
    this.#channel = this.#createChannel();
    this.#changes = new ChangeTracker();
    this.#invocations.cancelAll();
    this.clients.onServerLost(text);
    this.inspector?.onServerLost(text);
    channel.close(() => failure("ExecutionError", text));
  }

  cleanup() {
    const hasServer = this.isConnected;
    this.notify({ type: "cleanup" });
    this.clients.cleanup(hasServer);
  }

  /** @param {string[]} texts from the tools files */
  setInstructions(texts) {
    this.#instructions = texts;
    this.notify({ type: "instructions", texts });
  }

  /** Resolves when the server has opened its transports. */
  serve() {
    const fields = { lastCallId: this.#lastCallId, json: this.clients.savedSessions };
    return new Promise((resolve, reject) =>
      this.#channel.request({ type: "serve", ...fields }, settle({ resolve, reject })),
    );
  }

  /**
   * Without a server this does nothing, since a new one is sent the loader's state.
   * @param {ServerNotification} message
   * @param {unknown} [payload] a `transport_message`'s, as the client posted it
   */
  notify(message, payload) {
    if (!this.isConnected) return;
    if (message.type === "transport_message") {
      return this.clients.receive(message, payload, () => this.#channel.send(message));
    }
    const usualPost = this.#post;
    this.#post = URGENT_POSTS[message.type] ?? usualPost;
    try {
      this.#channel.send(message);
    } finally {
      this.#post = usualPost;
    }
  }

  /**
   * @param {Exclude<LoaderRequest, ToolHostRequest>} message
   * @param {RequestOptions} options
   * @param {(answer: Answer) => void} onAnswer
   */
  request(message, options, onAnswer) {
    const { signal, registration } = options;
    if (!this.isConnected) {
      return onAnswer({ ...failure("ClientError", "No MCP client is connected."), id: 0 });
    }
    // The standard starts a call whose caller has already given up. Nothing else does.
    if (signal?.aborted && message.type !== "execute_tool") return;
    const finish = () => {
      this.#pageRequests.delete(options);
      signal?.removeEventListener("abort", finish);
    };
    if (!signal?.aborted) this.#pageRequests.add(options);
    signal?.addEventListener("abort", finish);
    const bound = { ...message, registration: registration ? describeRegistration(registration) : null };
    const onBoundAnswer = (/** @type {Answer} */ answer) => {
      finish();
      const isMcpResult = registration?.source === "python";
      onAnswer(message.type === "execute_tool" && isMcpResult ? forStandardCaller(answer) : answer);
    };
    this.#channel.request(bound, onBoundAnswer, signal);
  }

  /** @param {Registration} registration */
  isRequestedByFile({ kind, key }) {
    return [...this.#pageRequests].some(
      ({ isFromFile, registration }) => isFromFile && registration?.kind === kind && registration.key === key,
    );
  }

  /** @returns {unknown[]} */
  getToolCalls() {
    /** @type {unknown[]} */
    let calls = [];
    this.#channel.request({ type: "get_tool_calls" }, (answer) => {
      if (answer.type === "result") calls = valueIn(answer);
    });
    return calls;
  }

  /** @returns {Channel<ToServer, FromServer>} */
  #createChannel() {
    return new Channel(
      (message) => this.#receive(message),
      () => this.#sendChanges(),
    );
  }

  /**
   * @param {"added" | "removed"} change
   * @param {Registration} registration
   */
  #onChange(change, registration) {
    if (this.isConnected) {
      if (!this.#changes.hasChanges) queueMicrotask(() => this.#sendChanges());
      this.#changes.record(change, registration);
    } else if (registration.source === "page" && !this.clients.isEmpty) {
      // Only a server can tell the clients of the one that died.
      this.#loader.untilServing();
    }
  }

  /** This comes before every other message, so the server never acts on an outdated replica. */
  #sendChanges() {
    if (this.#changes.hasChanges) this.#channel.send(this.#changes.takeChanges());
  }

  /** @param {Exclude<FromServer, Answer>} message */
  #receive(message) {
    switch (message.type) {
      case "post":
        return this.#post({ ...message, onPosted: this.clients.onPosted });
      case "inspector_post":
        return this.inspector?.onMessage(message.json);
      case "options_refused":
        return this.#markOptionsInvalid();
      case "session_changed":
        return this.clients.saveSession(message);
      case "invoke":
        this.#lastCallId = message.id;
        return void this.#invocations.start(message, this.#findRegistration(message.registrationId));
      case "cancel":
        return this.#invocations.cancel(message.id);
      case "external_tools":
        return this.#setExternalTools(JSON.parse(message.json));
      case "registrations_wanted":
        return void this.#completeRegistrations(message.waitId);
      case "tool_event":
        return fireToolEvent(this.#loader, message);
      default:
        return unknownMessage(message);
    }
  }

  /** @param {number} waitId */
  async #completeRegistrations(waitId) {
    const channel = this.#channel;
    await this.#loader.completeRegistrations();
    channel.send({ type: "registrations_complete", waitId, failure: this.#describeFailures() });
  }

  /**
   * @param {number | null} id
   * @returns {Registration | undefined}
   */
  #findRegistration(id) {
    if (id === null) return undefined;
    const isBoundToIt = (/** @type {RequestOptions} */ request) => request.registration?.id === id;
    return this.#changes.get(id) ?? [...this.#pageRequests].find(isBoundToIt)?.registration;
  }

  #markOptionsInvalid() {
    const { installation } = this.#loader.page;
    if (installation) installation.hasInvalidOptions = true;
  }

  /** @param {object[]} descriptors */
  #setExternalTools(descriptors) {
    const { page, queueToolsChanged } = this.#loader;
    if (page.installation) page.installation.externalTools = descriptors;
    queueToolsChanged();
  }
}
