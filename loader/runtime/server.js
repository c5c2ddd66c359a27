// The loader's connection to the server.

/** @import { Answer, FromServer, ServerNotification, ToolEvent, ToServer } from "../protocol.js" */
/** @import { LoaderApi, LoaderRequest, Registration, RequestOptions, ToolHostRequest } from "../types.js" */
/** @import { Shortened } from "./long-strings.js" */

import { settle, valueIn } from "./answers.js";
import { Channel, unknownMessage } from "./channel.js";
import { Invocations } from "./invocations.js";
import { shorten } from "./long-strings.js";
import { postDuringPageHide, postInMicrotask, postNow } from "./post.js";
import { describeRegistration, ChangeTracker } from "./change-tracker.js";

/**
 * How to post what the server sends while it handles these messages. A microtask would be too late.
 * @type {Partial<Record<ServerNotification["type"], typeof postNow>>}
 */
const URGENT_POSTS = { pagehide: postDuringPageHide, cleanup: postNow };

export class ServerConnection {
  /** @type {Channel<ToServer, FromServer>} */
  #channel = new Channel(
    (message) => this.#receive(message),
    () => this.#sendChanges(),
  );
  #changes = new ChangeTracker();
  /** The page's running requests. Each keeps its registration callable, even once that is removed. @type {Set<RequestOptions>} */
  #pageRequests = new Set();
  #post = postInMicrotask;
  /** Set only while the server handles a shortened result. @type {Shortened["restore"] | undefined} */
  #restore;
  /** @type {string[]} */
  #instructions = [];
  #loader;
  #invocations;

  /** @param {LoaderApi} loader */
  constructor(loader) {
    this.#loader = loader;
    this.#invocations = new Invocations(loader, (answer, isFromJavaScriptTool) => {
      const isAccepted = isFromJavaScriptTool && this.#offerShortened(answer);
      if (!isAccepted) this.#channel.send(answer);
    });
  }

  get port() {
    return this.#channel.port;
  }

  /** Send a new server the loader's state, and each change to the registrations from now on. */
  sendState() {
    const { registrations, changeListeners, mocks, pendingWaits } = this.#loader;
    for (const byKey of Object.values(registrations)) {
      for (const registration of byKey.values()) this.#changes.record("added", registration);
    }
    changeListeners.add((change, registration) => {
      if (!this.#changes.hasChanges) queueMicrotask(() => this.#sendChanges());
      this.#changes.record(change, registration);
    });
    for (const [name, json] of mocks) this.notify({ type: "set_mock", name: `${name}`, json });
    for (const waitId of pendingWaits) this.notify({ type: "wait_started", waitId });
    this.setInstructions(this.#instructions);
  }

  /** @param {string[]} texts from the tools files */
  setInstructions(texts) {
    this.#instructions = texts;
    this.notify({ type: "instructions", texts });
  }

  /** Resolves when the server has opened its transports. */
  serve() {
    return new Promise((resolve, reject) =>
      this.#channel.request({ type: "serve" }, settle({ resolve, reject })),
    );
  }

  /** @param {ServerNotification} message */
  notify(message) {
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
      onAnswer(answer);
    };
    this.#channel.request(bound, onBoundAnswer, signal);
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

  /**
   * Offer the server a result without its long strings, and say whether it accepted.
   * @param {Answer} answer
   */
  #offerShortened(answer) {
    if (answer.type !== "result" || !answer.json) return false;
    const shortened = shorten(answer.json);
    if (!shortened) return false;
    const { restore, ...fields } = shortened;
    let isAccepted = false;
    this.#restore = restore;
    try {
      this.#channel.request(
        { type: "shortened_result", callId: answer.id, fullLength: answer.json.length, ...fields },
        (reply) => {
          isAccepted = reply.type === "result" && valueIn(reply);
        },
      );
    } finally {
      this.#restore = undefined;
    }
    return isAccepted;
  }

  /** This comes before every other message, so the server never acts on an outdated replica. */
  #sendChanges() {
    if (this.#changes.hasChanges) this.#channel.send(this.#changes.takeChanges());
  }

  /** @param {Exclude<FromServer, Answer>} message */
  #receive(message) {
    switch (message.type) {
      case "post":
        return this.#post({ ...message, restore: this.#restore });
      case "invoke":
        return void this.#invocations.start(message, this.#findRegistration(message.registrationId));
      case "cancel":
        return this.#invocations.cancel(message.id);
      case "external_tools":
        return this.#setExternalTools(JSON.parse(message.json));
      case "tool_event":
        return this.#fireToolEvent(message);
      default:
        return unknownMessage(message);
    }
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

  /** @param {object[]} descriptors */
  #setExternalTools(descriptors) {
    const { page, queueToolsChanged } = this.#loader;
    if (page.installation) page.installation.externalTools = descriptors;
    queueToolsChanged();
  }

  /**
   * Fire on the context, as the standard does, and on the window, where earlier Chromium did.
   * @param {ToolEvent} message
   */
  #fireToolEvent({ event, toolName }) {
    const { page, eventInterfaces } = this.#loader;
    const { ToolActivatedEvent, ToolCancelEvent } = eventInterfaces;
    const Interface = event === "toolactivated" ? ToolActivatedEvent : ToolCancelEvent;
    for (const target of [page.polyfill, window]) target?.dispatchEvent(new Interface(event, { toolName }));
  }
}
