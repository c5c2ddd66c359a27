// The part of the loader that is needed only once Python starts. It connects the server and the tool host.

/** @import { Interpreter, LoaderApi, Runtime, Bundle } from "../types.js" */

import { settle } from "./answers.js";
import { ProviderConnection } from "./provider.js";
import { ServerConnection } from "./server.js";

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
 * The URLs in `data-webmcp-python`.
 * @param {string} attribute
 */
function toolsFileUrls(attribute = "") {
  const addresses = attribute.split(/[,\n]/).map((address) => address.trim());
  const urls = addresses
    .filter(Boolean)
    .map((address) => URL.parse(address, document.baseURI)?.href ?? address);
  return [...new Set(urls)];
}

/**
 * @param {LoaderApi} loader
 * @returns {Runtime}
 */
export default function createRuntime(loader) {
  const server = new ServerConnection(loader);
  const forms = new ProviderConnection(loader, server, "form");
  const toolHost = new ProviderConnection(loader, server, "python", () => filesRan);
  let isConnected = false;
  /** @type {Promise<unknown> | undefined} */
  let filesRan;
  let onConnected = () => {};

  /**
   * @param {Interpreter} interpreter
   * @param {Bundle} [bundle] absent in the page's own Pyodide, which has its whole library
   */
  function connect(interpreter, bundle) {
    if (isConnected) return;
    interpreter.start_server(server.port, forms.channel.port, pageObjects(loader));
    interpreter.start_tool_host(toolHost.channel.port, bundle);
    isConnected = true;
    filesRan = toolHost.channel.requestAsync({
      type: "run_files",
      urls: toolsFileUrls(loader.attributes.python),
    });
    onConnected();
    server.sendState();
    initialize();
  }

  async function startInterpreter() {
    const { pageInterpreter, isHosted } = loader.python;
    if (pageInterpreter) {
      connect(pageInterpreter);
    } else if (isHosted) {
      await new Promise((resolve) => {
        onConnected = () => resolve(undefined);
      });
    } else {
      /** @type {{interpreter: Interpreter, bundle: Bundle}} */
      const { interpreter, bundle } = await loader.loadModule(
        BOOT_PATH,
        loader.python.hasTools ? ["server", "authoring"] : ["server"],
      );
      await bundle.load("server");
      connect(interpreter, bundle);
    }
  }

  function initialize() {
    const { installation } = loader.page;
    if (!isConnected || !installation) return;
    toolHost.registerAll();
    forms.registerAll();
    server.notify({ type: "initialize", serves: installation.serves, json: installation.options.sources });
  }

  return {
    connect,
    get isConnected() {
      return isConnected;
    },
    async start() {
      if (!isConnected) await startInterpreter();
      await filesRan;
      await server.serve();
    },
    initialize,
    cleanup() {
      if (!isConnected) return;
      server.notify({ type: "cleanup" });
      toolHost.unregisterAll();
    },
    notify(message) {
      if (isConnected) server.notify(message);
    },
    request(message, options, promise) {
      if (message.type === "check_files" || message.type === "run_source") {
        toolHost.channel.request(message, settle(promise));
      } else {
        server.request(message, options, settle(promise));
      }
    },
    getToolCalls: () => (isConnected ? server.getToolCalls() : []),
  };
}
