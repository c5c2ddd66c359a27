// What both entry scripts do: define `window.WebMCP`, and initialise unless the options say not to.

import { thisFrame } from "./frames.js";
import { cleanupWebModelContext, initializeWebModelContext } from "./install.js";
import { loaderApi } from "./loader-api.js";
import { configureModules, loadModule } from "./modules.js";
import { attributes, keyword, readAttributes, shouldAutoInitialize } from "./options.js";
import { logProblem, rememberProblem } from "./problems.js";
import { loadRuntime, python, request, runtime, useInterpreter } from "./python.js";
import { addBackend } from "./readiness.js";
import { exposed, page, trackCall } from "./state.js";

const api = {
  initializeWebModelContext,
  cleanupWebModelContext,
  async start() {
    python.needsToolHost = true;
    initializeWebModelContext();
    await request({ type: "run_files" });
  },
  /** @param {string} source */
  async runPython(source) {
    python.hasTools = python.needsToolHost = true;
    initializeWebModelContext();
    await request({ type: "run_source", source: `${source}` });
  },
  /**
   * @param {string} name
   * @param {unknown} callback
   */
  expose(name, callback) {
    exposed.set(name, callback);
  },
  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  callPython: async (name, ...args) => trackCall((runtime ?? (await loadRuntime())).callPython(name, args)),
  /** @type {typeof import("./webmcp.js").addBackend} */
  async addBackend(url, options) {
    initializeWebModelContext();
    return addBackend(url, options?.headers);
  },
  inspect: async () => (await loadModule(INSPECTOR_PATH)).expand(),
};

/** `window.__pywebmcp`: for a second copy of this script, for other frames, for the modules, and for Python. */
const internals = {
  version: VERSION,
  api,
  frame: () => page.polyfill && thisFrame,
  hasInterpreter: () => !!(python.pageInterpreter || runtime?.hasInterpreter),
  useInterpreter,
  problems: [],
  rememberProblem,
};

/**
 * @param {string} url the script's address
 * @param {Element | null | undefined} tag
 * @returns {typeof api}
 */
export function load(url, tag) {
  const global = /** @type {any} */ (window);
  if (global.__pywebmcp) return global.__pywebmcp.api;
  Object.defineProperty(window, "__pywebmcp", { value: internals });
  readAttributes(tag);
  configureModules(url, loaderApi);
  // The browser adds its own API as soon as it has the token.
  const content = attributes["origin-trial"];
  if (content) {
    document.head.append(
      Object.assign(document.createElement("meta"), { httpEquiv: "origin-trial", content }),
    );
  }
  if (keyword("backend")) addBackend(attributes.backend);
  python.usesPagePyodide = keyword("boot") === "host";
  python.needsToolHost = keyword("boot") === "eager";
  python.hasTools = python.usesPagePyodide || !!keyword("python");
  if (url.startsWith("file:")) {
    logProblem("error", "Python cannot start from file:. Serve the bundle over HTTP.");
  }
  // Loading it now lets `pywebmcp.install()` connect before it returns. After a failure, that tries again.
  if (python.usesPagePyodide) loadRuntime().catch(() => {});

  // The first runtime keeps the name. @mcp-b/global, loaded later, does not serve but still assigns to it.
  const namespace = { ...api, ...global.WebMCP };
  global.WebMCP = namespace;
  Reflect.defineProperty(window, "WebMCP", { get: () => namespace, set() {} });
  if (shouldAutoInitialize()) initializeWebModelContext();
  if (["", "true"].includes(keyword("inspector"))) loadModule(INSPECTOR_PATH);
  return api;
}
