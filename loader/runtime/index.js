// The part of the loader that is needed only once Python starts. It connects the server and the tool host.

/** @import { Interpreter, LoaderApi, Runtime } from "../types.js" */

import { useSnapshot } from "../boot/snapshot-note.js";
import { messageOf } from "../errors.js";
import { logProblem, rememberProblem } from "../problems.js";
import { settle, toPageError } from "./answers.js";
import { createFormHelpers, findForm, removeFormHooks } from "../forms/helpers.js";
import { connectInspector } from "./inspection.js";
import { PageInterpreter } from "./interpreter.js";
import { pack, unpack } from "../tool-host/page-values.js";
import { ProviderConnection } from "./provider.js";
import { ServerConnection } from "../server/connection.js";
import { readThread } from "../tool-host/thread.js";
import { describeLoss, ToolHostConnection } from "../tool-host/connection.js";

/**
 * The only JavaScript objects that the server is given. `browser/live_objects.py` has their types.
 * @param {LoaderApi} loader
 * @param {import("../server/clients.js").Clients} clients
 */
const pageObjects = (loader, clients) => ({
  formsToWatch: () => loader.page.polyfill && createFormHelpers(loader),
  findForm,
  polyfill: () => loader.page.polyfill,
  wrappedContext: () => loader.page.installation?.wrapped,
  wrappedTestingApi: () => loader.page.installation?.wrapped?.testing ?? undefined,
  transportFactory: () => clients.transportFactory(),
  async listFrameTools() {
    const lists = loader
      .descendantFrames()
      .map(async (frame) =>
        (await loader.toolsOf(frame)).map((tool) =>
          loader.toListedTool(JSON.parse(tool.descriptor), frame.window, origin),
        ),
      );
    return (await Promise.all(lists)).flat();
  },
});

/**
 * @param {LoaderApi} loader
 * @returns {Runtime}
 */
export default function createRuntime(loader) {
  useSnapshot(loader, () => Boolean(pageInterpreter.running || loader.python.workerTransfers));
  const pageInterpreter = new PageInterpreter(loader, onCrash);
  /** @type {ServerConnection} */
  const server = new ServerConnection(loader, () =>
    [toolHost.failureSummary, ...[...loader.backends].map((backend) => backend.failure)]
      .filter(Boolean)
      .join(" "),
  );
  let forms = new ProviderConnection(loader, server, "form");
  const toolHost = new ToolHostConnection(loader, server, pageInterpreter);
  const { thread, problem } = readThread(loader);
  // The page's own Pyodide may never start, and then nothing else would report this.
  if (problem && loader.python.usesPagePyodide) logProblem("error", problem);

  /** @param {Interpreter} interpreter */
  function connectServer(interpreter) {
    if (server.isConnected) return;
    interpreter.start_server(server.port, forms.channel.port, pageObjects(loader, server.clients));
    server.sendState();
    initializeServer();
  }

  function initializeServer() {
    const { installation } = loader.page;
    if (!server.isConnected || !installation) return;
    forms.registerAll();
    server.notify({ type: "initialize", serves: installation.serves, json: installation.options.sources });
  }

  /**
   * Answer all that waits for the page's interpreter. The next request starts another.
   * @param {string} cause
   * @param {boolean} canRestart
   */
  function onCrash(cause, canRestart) {
    const text = describeLoss(cause, canRestart);
    if (loader.python.state === "serving") loader.python.state = canRestart ? "asleep" : "failed";
    loader.python.failure = text;
    rememberProblem(text);
    server.disconnect(text);
    removeFormHooks();
    forms.unregisterAll();
    forms.disconnect(text, []);
    forms = new ProviderConnection(loader, server, "form");
    if (thread === "page") toolHost.onPageInterpreterCrash(cause, canRestart);
  }

  /** After a crash it begins again, until the limit on restarts ends that. */
  async function start() {
    for (;;) {
      const { crashSignal } = pageInterpreter;
      const crashed = new Promise((resolve) => crashSignal.addEventListener("abort", resolve));
      await Promise.race([crashed, startServer(crashSignal)]).catch((error) => {
        if (!crashSignal.aborted) throw error;
      });
      if (!crashSignal.aborted) return;
    }
  }

  /** @param {AbortSignal} crashSignal */
  async function startServer(crashSignal) {
    const { python } = loader;
    if (problem) throw Error(problem);
    const isRecorded = await toolHost.useRecords();
    const runsFiles = python.hasTools && (!isRecorded || python.needsToolHost) && !toolHost.haveFilesCrashed;
    // Serving waits for neither the files nor a worker, whose failures the console shows.
    const runFiles = () => void toolHost.start().catch(() => {});
    const sharesInterpreter = runsFiles && thread === "page";
    if (runsFiles && !sharesInterpreter) runFiles();
    const { interpreter, bundle } = await pageInterpreter.start(
      sharesInterpreter ? ["server", "authoring"] : ["server"],
    );
    await bundle?.load("server");
    crashSignal.throwIfAborted();
    connectServer(interpreter);
    if (sharesInterpreter) runFiles();
    await server.serve();
  }

  return {
    start,
    registerPythonTools: () => toolHost.registerTools(),
    isCalledByFile: () => toolHost.isCalledByFile(),
    request(message, options, promise) {
      if (message.type === "run_files" || message.type === "run_source") {
        toolHost.request(message, options.isFromFile).then(settle(promise), promise.reject);
      } else {
        server.request(message, options, settle(promise));
      }
    },
    askClient(callId, method, params = {}, { key, signal } = {}) {
      const fields = { callId, method, key: key?.toString() ?? null, json: JSON.stringify(params) ?? "null" };
      return loader.request({ type: "client_request", ...fields }, { signal });
    },
    async callPython(name, args) {
      const json = pack(args, `An argument of callPython("${name}")`);
      const message = /** @type {const} */ ({ type: "call_python", name: `${name}`, json });
      const answer = await toolHost.request(message, toolHost.isCalledByFile());
      if (answer.type === "error") throw toPageError(answer.error);
      return unpack(answer.json ?? "null");
    },
    connect(interpreter) {
      if (problem) throw Error(problem);
      const running = pageInterpreter.provide(interpreter);
      connectServer(running.interpreter);
      toolHost.connect(running);
    },
    get isConnected() {
      return server.isConnected;
    },
    get hasInterpreter() {
      return !!pageInterpreter.running;
    },
    initialize() {
      toolHost.registerAll();
      initializeServer();
    },
    cleanup() {
      server.cleanup();
      toolHost.unregisterAll();
    },
    notify: (message, payload) => server.notify(message, payload),
    invokePlaceholder: (...args) => toolHost.invokePlaceholder(...args),
    report(type, callId, fields) {
      try {
        if (callId) server.notify({ type, callId, json: JSON.stringify(fields) });
      } catch (error) {
        logProblem("warn", messageOf(error));
      }
    },
    getToolCalls: () => (server.isConnected ? server.getToolCalls() : []),
    connectInspector: (listener) => connectInspector(server, toolHost, listener),
  };
}
