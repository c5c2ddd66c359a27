// The part of the loader that is needed only once Python starts. It connects the server and the tool host.

/** @import { Interpreter, LoaderApi, Records, Runtime } from "../types.js" */

import { messageOf } from "../errors.js";
import { logProblem, rememberProblem } from "../problems.js";
import { settle, toPageError } from "./answers.js";
import { EarlyRequests } from "../tool-host/early-requests.js";
import { createFormHelpers, findForm, removeFormHooks } from "../forms/helpers.js";
import { callFrame } from "./frame-calls.js";
import { connectInspector } from "./inspection.js";
import { PageInterpreter } from "./interpreter.js";
import { pack, unpack } from "../tool-host/page-values.js";
import { ProviderConnection } from "./provider.js";
import { ServerConnection } from "../server/connection.js";
import { readThread } from "../tool-host/thread.js";
import { describeLoss, reportFailedStart, ToolHostConnection } from "../tool-host/connection.js";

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
  const pageInterpreter = new PageInterpreter(loader, onCrash);
  const server = new ServerConnection(loader);
  let forms = new ProviderConnection(loader, server, "form");
  const toolHost = new ToolHostConnection(loader, server, pageInterpreter);
  const earlyRequests = new EarlyRequests(loader);
  let haveFilesCrashed = false;
  /** @type {Records | undefined} */
  let records;
  const { thread, problem } = readThread(loader);
  // The page's own Pyodide may never start, and then nothing else would report this.
  if (problem && loader.python.isHosted) logProblem("error", problem);

  /** @param {Interpreter} interpreter */
  function connectServer(interpreter) {
    if (server.isConnected) return;
    interpreter.start_server(server.port, forms.channel.port, pageObjects(loader, server.clients));
    server.sendState();
    initializeServer();
    earlyRequests.onServerConnected();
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
    if (thread === "page") haveFilesCrashed = toolHost.onPageInterpreterCrash(cause, canRestart);
  }

  const runToolsFiles = () => toolHost.start().catch(reportFailedStart);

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
    const isOnPage = thread === "page";
    records = await loader.loadRecords();
    if (records && !python.hasStartedFiles) server.setInstructions(records.instructions);
    const wantsToolHost = python.hasTools && (!records?.register() || python.needsToolHost);
    // Files that crashed Python would take the next server with them. Only a request for them runs them again.
    const needsToolHost = wantsToolHost && !haveFilesCrashed;
    // If a worker cannot start, the JavaScript tools are still served.
    const workerStarted = needsToolHost && !isOnPage && runToolsFiles();
    const { interpreter, bundle } = await pageInterpreter.start(
      needsToolHost && isOnPage ? ["server", "authoring"] : ["server"],
    );
    await bundle?.load("server");
    crashSignal.throwIfAborted();
    connectServer(interpreter);
    await (needsToolHost && isOnPage ? runToolsFiles() : workerStarted);
    crashSignal.throwIfAborted();
    await server.serve();
  }

  /** @type {Runtime["request"]} */
  function request(message, options, promise) {
    if (message.type === "check_files" || message.type === "run_source") {
      toolHost.request(message).then(settle(promise), promise.reject);
    } else if (server.isConnected || !toolHost.isAwaitedByFile(options.registration)) {
      server.request(message, options, settle(promise));
    } else {
      earlyRequests.add(() => server.request(message, options, settle(promise)), promise.reject);
    }
  }

  return {
    start,
    async registerTools() {
      if (problem || thread === "page") await loader.untilServing();
      // `completeList` has just tried that download again, if it is time to.
      else if (!toolHost.hasFailedToDownload) await runToolsFiles();
    },
    completeList: () => toolHost.completeList(),
    requestAtOnce(message, options, promise) {
      const isAwaitedByFile = toolHost.isAwaitedByFile(options.registration);
      if (isAwaitedByFile) request(message, options, promise);
      return isAwaitedByFile;
    },
    askClient(callId, method, params = {}, { key, signal } = {}) {
      const fields = { callId, method, key: key?.toString() ?? null, json: JSON.stringify(params) ?? "null" };
      return loader.request({ type: "client_request", ...fields }, { signal });
    },
    async callPython(name, args) {
      const json = pack(args, `An argument of callPython("${name}")`);
      const answer = await toolHost.request({ type: "call_python", name: `${name}`, json }).catch((cause) => {
        throw Error(reportFailedStart(cause));
      });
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
      records?.register();
      toolHost.registerAll();
      initializeServer();
    },
    cleanup() {
      server.cleanup();
      toolHost.unregisterAll();
    },
    notify: (message, payload) => server.notify(message, payload),
    request,
    invokePlaceholder: (...args) => toolHost.invokePlaceholder(...args),
    report(type, callId, fields) {
      try {
        if (callId) server.notify({ type, callId, json: JSON.stringify(fields) });
      } catch (error) {
        logProblem("warn", messageOf(error));
      }
    },
    callFrame,
    getToolCalls: () => (server.isConnected ? server.getToolCalls() : []),
    connectInspector: (listener) => connectInspector(server, toolHost, listener),
  };
}
