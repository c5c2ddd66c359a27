// The part of the loader that is needed only once Python starts. It connects the server and the tool host.

/** @import { Interpreter, LoaderApi, Records, Runtime } from "../types.js" */

import { messageOf } from "../errors.js";
import { settle, toPageError } from "./answers.js";
import { callFrame } from "./frame-calls.js";
import { PageInterpreter } from "./interpreter.js";
import { pack, unpack } from "./page-values.js";
import { ProviderConnection } from "./provider.js";
import { ServerConnection } from "./server.js";
import { readThread } from "./thread.js";
import { reportFailedStart, ToolHostConnection } from "./tool-host.js";

/**
 * The only JavaScript objects that the server is given. `browser/live_objects.py` has their types.
 * @param {LoaderApi} loader
 */
const pageObjects = ({ page, formHelpers, descendantFrames, toolsOf, toListedTool }) => ({
  formHelpers,
  polyfill: () => page.polyfill,
  wrappedContext: () => page.installation?.wrapped,
  wrappedTestingApi: () => page.installation?.wrapped?.testing ?? undefined,
  transportFactory: () => page.installation?.options.createTransport,
  async listFrameTools() {
    const lists = descendantFrames().map(async (frame) =>
      (await toolsOf(frame)).map((tool) => toListedTool(JSON.parse(tool.descriptor), frame.window, origin)),
    );
    return (await Promise.all(lists)).flat();
  },
});

/**
 * @param {LoaderApi} loader
 * @returns {Runtime}
 */
export default function createRuntime(loader) {
  const pageInterpreter = new PageInterpreter(loader);
  const server = new ServerConnection(loader);
  const forms = new ProviderConnection(loader, server, "form");
  const toolHost = new ToolHostConnection(loader, server, pageInterpreter);
  let isConnected = false;
  /** @type {Records | undefined} */
  let records;
  const { thread, problem } = readThread(loader);
  // The page's own Pyodide may never start, and then nothing else would report this.
  if (problem && loader.python.isHosted) console.error(`pywebmcp: ${problem}`);

  /** @param {Interpreter} interpreter */
  function connectServer(interpreter) {
    if (isConnected) return;
    interpreter.start_server(server.port, forms.channel.port, pageObjects(loader));
    isConnected = true;
    server.sendState();
    initializeServer();
  }

  function initializeServer() {
    const { installation } = loader.page;
    if (!isConnected || !installation) return;
    forms.registerAll();
    server.notify({ type: "initialize", serves: installation.serves, json: installation.options.sources });
  }

  const runToolsFiles = () => toolHost.start().catch(reportFailedStart);

  async function start() {
    const { python } = loader;
    if (problem) throw Error(problem);
    const isOnPage = thread === "page";
    records = await loader.loadRecords();
    if (records && !python.hasStartedFiles) server.setInstructions(records.instructions);
    const needsToolHost = python.hasTools && (!records?.register() || python.needsToolHost);
    // If a worker cannot start, the JavaScript tools are still served.
    const workerStarted = needsToolHost && !isOnPage && runToolsFiles();
    const { interpreter, bundle } = await pageInterpreter.start(
      needsToolHost && isOnPage ? ["server", "authoring"] : ["server"],
    );
    await bundle?.load("server");
    connectServer(interpreter);
    await (needsToolHost && isOnPage ? toolHost.start() : workerStarted);
    await server.serve();
  }

  return {
    start,
    async runToolsFiles() {
      await (!problem && thread !== "page" ? runToolsFiles() : loader.untilServing());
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
      return isConnected;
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
      if (isConnected) server.notify({ type: "cleanup" });
      toolHost.unregisterAll();
    },
    notify(message) {
      if (isConnected) server.notify(message);
    },
    request(message, options, promise) {
      if (message.type === "check_files" || message.type === "run_source") {
        toolHost.request(message).then(settle(promise), promise.reject);
      } else {
        server.request(message, options, settle(promise));
      }
    },
    invokePlaceholder: (...args) => toolHost.invokePlaceholder(...args),
    report(type, callId, fields) {
      try {
        if (callId) server.notify({ type, callId, json: JSON.stringify(fields) });
      } catch (error) {
        console.warn(`pywebmcp: ${messageOf(error)}`);
      }
    },
    callFrame,
    getToolCalls: () => (isConnected ? server.getToolCalls() : []),
  };
}
