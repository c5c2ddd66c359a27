// The inspector: a panel that shows what Python is doing, and uses the page as an MCP client does.

/** @import { Kind } from "../protocol.js" */
/** @import { Installation, LoaderApi } from "../types.js" */

import { messageOf } from "../errors.js";
import { Connection } from "./connection.js";
import { listEntries } from "./entries.js";
import { currentFailures, FailuresView } from "./failures-view.js";
import { ListView } from "./list-view.js";
import { MessagesView } from "./messages-view.js";
import { Panel } from "./panel.js";
import { ProblemsView } from "./problems-view.js";
import { RequestsView } from "./requests-view.js";
import { describeState } from "./state.js";
import { StatusView } from "./status-view.js";
import { Tabs } from "./tabs.js";

/** Reading the state on a timer means that pages without an inspector carry no code to announce it. */
const UPDATE_INTERVAL_MS = 200;

/** @type {[Kind, string][]} */
const LIST_TABS = [
  ["tool", "Tools"],
  ["resource", "Resources"],
  ["prompt", "Prompts"],
];

class Inspector {
  #tabs = new Tabs();
  #messages = new MessagesView();
  #problems = new ProblemsView();
  #requests = new RequestsView();
  #failures = new FailuresView(
    () => this.#retry(),
    () => this.#panel.focus(),
  );
  /** The installation that the lists are from. @type {Installation | undefined} */
  #installation;
  #wasToolHostStarting = false;
  #areListsOutdated = false;
  /** @type {Promise<void> | undefined} */
  #listing;
  #loader;
  #connection;
  #status;
  #lists;
  #setProblemCount;
  /** @type {Panel} */
  #panel;

  /** @param {LoaderApi} loader */
  constructor(loader) {
    this.#loader = loader;
    this.#status = new StatusView(loader);
    /** @type {import("../mcp-client/client.js").ServerHandlers} */
    const handlers = {
      onRequest: (...args) => {
        this.#panel.expand();
        return this.#requests.show(...args);
      },
      onListChanged: () => {
        this.#areListsOutdated = true;
      },
    };
    this.#connection = new Connection(loader, handlers, (...args) => this.#messages.add(...args));
    this.#lists = LIST_TABS.map(([kind, name]) => {
      const view = new ListView(kind, this.#connection);
      return { kind, view, setCount: this.#tabs.add(name, view.element) };
    });
    this.#tabs.add("Messages", this.#messages.element);
    this.#setProblemCount = this.#tabs.add("Problems", this.#problems.element);
    this.#panel = new Panel(this.#status.state, [
      this.#status.details,
      this.#failures.element,
      this.#requests.element,
      this.#tabs.list,
      this.#tabs.panels,
    ]);
    setInterval(() => this.#update(), UPDATE_INTERVAL_MS);
    this.#update();
  }

  /** `WebMCP.inspect()`. Unlike the attribute, it takes the keyboard's focus. */
  expand() {
    this.#panel.expand();
    this.#panel.focus();
  }

  #update() {
    this.#panel.attach();
    if (this.#needsListing()) this.#list();
    const failures = currentFailures(this.#loader.python, this.#connection.fileFailures);
    this.#failures.update(failures);
    this.#problems.update(this.#connection.fileFailures);
    const problemCount = this.#problems.count + failures.length;
    this.#setProblemCount(this.#problems.count);
    this.#status.update(
      describeState(this.#loader, this.#connection, problemCount, this.#requests.isWaiting),
    );
  }

  /**
   * Listing starts Python, so after a failure or a crash it waits until something else has done that.
   * It also waits for the page to install the API: doing that here would drop the options that the page passes.
   */
  #needsListing() {
    const { page, python } = this.#loader;
    const { hasSession, isToolHostStarting } = this.#connection;
    // A recorded declaration gets its line when its file runs, which is no change to an MCP client.
    if (this.#wasToolHostStarting && !isToolHostStarting) this.#areListsOutdated = true;
    this.#wasToolHostStarting = isToolHostStarting;
    if (this.#listing) return false;
    if (page.installation !== this.#installation) return !!page.installation || hasSession;
    return python.state === "serving" && (hasSession ? this.#areListsOutdated : !!page.installation);
  }

  #list() {
    this.#installation = this.#loader.page.installation;
    this.#areListsOutdated = false;
    const requests = this.#lists.map(async ({ kind, view, setCount }) => {
      try {
        const entries = await listEntries(this.#loader, this.#connection, kind);
        view.update(entries);
        setCount(entries.length);
      } catch (error) {
        // A failure of Python itself is shown above the tabs.
        if (this.#connection.hasSession) view.showMessage(`The list failed: ${messageOf(error)}`);
      }
    });
    this.#listing = Promise.all(requests).then(() => {
      this.#listing = undefined;
    });
    return this.#listing;
  }

  async #retry() {
    await this.#connection.retryFiles();
    await this.#list();
  }
}

/** @param {LoaderApi} loader */
export default async function openInspector(loader) {
  // The tag may be in <head>, and the page's own scripts and forms come after it.
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
  }
  return new Inspector(loader);
}
