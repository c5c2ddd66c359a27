// Downloads and starts Pyodide, and then loads each further stage on request.

/** @import { RunningInterpreter, Site, Stage } from "../types.js" */
/** @import { CrashWatcher } from "./crashes.js" */
/** @import { Asset } from "./download.js" */

import { addressOf } from "../addresses.js";
import { archiveFetcher, onceEach, readArchive, unpack } from "./archives.js";
import { downloadFrom, importScript, markHandled } from "./download.js";
import { importEarly } from "./pyodide-internals.js";
import { loadSnapshot } from "./snapshot.js";
import { inShortTasks, yieldToPage } from "./tasks.js";
import { loadWasm } from "./wasm.js";

export { cacheSnapshot } from "./snapshot.js";

/** @typedef {Promise<[wasm: WebAssembly.Module, archives: Uint8Array<ArrayBuffer>[]]>} StartFiles */

/**
 * The modules that a stage imports, each after those that it needs, so that no one import takes long.
 * @param {any} FS
 * @param {string} stage
 * @returns {string[]}
 */
const importOrder = (FS, stage) =>
  JSON.parse(FS.readFile(BUILD.importOrder, { encoding: "utf8" }))[stage] ?? [];

/**
 * @param {StartFiles} files
 * @param {WebAssembly.Imports} imports
 */
async function instantiate(files, imports) {
  const [module] = await files;
  await yieldToPage();
  const instance = await WebAssembly.instantiate(module, imports);
  await yieldToPage();
  return { instance, module };
}

/**
 * Run Pyodide's scripts, which can begin while the larger files are on their way.
 * @param {StartFiles} files
 * @param {any} pyodideScript the exports of pyodide.js
 * @param {CrashWatcher} crashes
 * @param {object} options for `loadPyodide`
 * @returns {Promise<any>}
 */
function startPyodide(files, { loadPyodide, host }, crashes, options) {
  return new Promise((resolve, reject) => {
    host.fetch = async () => new Response();
    // Pyodide only logs a failure to instantiate, and then waits for ever. So it is not told of one.
    host.instantiate = (/** @type {unknown} */ _, /** @type {WebAssembly.Imports} */ imports) => {
      crashes.watchMemory(imports);
      return new Promise((done) => instantiate(files, imports).then(done, reject));
    };
    loadPyodide({
      // Pyodide gets none of its files from there.
      indexURL: new URL("../../", import.meta.url).href,
      lockFileContents: BUILD.lock,
      env: { PYTHONPATH: BUILD.library },
      async fsInit(/** @type {any} */ FS) {
        for (const archive of (await files)[1]) await unpack(FS, archive).catch(reject);
      },
      ...options,
    }).then(resolve, reject);
  });
}

/** @param {(settings: object) => Promise<any>} createModule */
const coldOptions = (createModule) => ({
  async createPyodideModule(/** @type {object} */ settings) {
    const module = await createModule(settings);
    // Pyodide is about to import all of these in one task, and reports any that fails.
    await inShortTasks(importOrder(module.FS, "pyodide"), (name) => importEarly(module, name));
    return module;
  },
});

/** @param {Uint8Array<ArrayBuffer>[]} archives those of the `extension` stage */
async function compileExtension([archive]) {
  const [[name, content]] = readArchive(archive);
  return { path: `${BUILD.library}/${name}`, wasm: await WebAssembly.compile(content) };
}

/**
 * @param {Stage[]} stages those that the caller expects to load
 * @param {Site} site
 * @returns {Promise<RunningInterpreter>}
 */
export async function boot(stages, site) {
  downloadFrom(site);
  // The smallest module shows, before any download, whether the page may compile one.
  await WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).catch((cause) => {
    throw new Error("The page's Content-Security-Policy needs 'wasm-unsafe-eval' in script-src", { cause });
  });
  const fetchArchive = archiveFetcher();
  const fetchStage = (/** @type {string} */ stage) => Promise.all(BUILD.archives[stage].map(fetchArchive));
  const files = Promise.all([loadWasm(), fetchStage("start")]);
  /** @type {Promise<[pyodide: any, emscripten: any, safeguards: typeof import("./safeguards.js")]>} */
  const scripts = Promise.all([
    importScript(BUILD.pyodide),
    importScript(BUILD.emscripten),
    importScript(BUILD.safeguards),
  ]);
  const saved = site.hasSnapshot && {
    snapshot: markHandled(loadSnapshot()),
    extension: markHandled(fetchStage("extension").then(compileExtension)),
  };
  // Fetch each stage after the one before, so that it does not compete with that one for bandwidth.
  async function prefetch() {
    await Promise.all([files, scripts]);
    for (const stage of stages) await fetchStage(stage);
  }
  markHandled(prefetch());

  const [pyodideScript, { default: createModule }, safeguards] = await scripts;
  const crashes = new safeguards.CrashWatcher();
  const start = (/** @type {object} */ options) => startPyodide(files, pyodideScript, crashes, options);
  // Whatever goes wrong with the snapshot, the ordinary start still works, or says why it does not.
  const restored =
    saved &&
    (await start(safeguards.restoreOptions(createModule, saved.snapshot, saved.extension, yieldToPage)).catch(
      () => {},
    ));
  const pyodide = restored || (await start(coldOptions(createModule)));
  crashes.watchFatalErrors(pyodide);
  const swapStackLimit = safeguards.limitStack(pyodide);
  const importModule = pyodide.pyimport("importlib").import_module;
  const finders = pyodide.pyimport("sys").path_importer_cache;
  /** @param {string} stage */
  const importStage = (stage) =>
    restored
      ? yieldToPage()
      : inShortTasks(importOrder(pyodide.FS, stage), (name) => importModule(name).destroy());
  const addArchive = onceEach(async (/** @type {Asset} */ asset) => {
    await unpack(pyodide.FS, await fetchArchive(asset));
    // Each finder remembers the files of its folder.
    finders.clear();
  });
  const load = onceEach(async (/** @type {string} */ stage) => {
    await Promise.all(BUILD.archives[stage].map(addArchive));
    await importStage(stage);
  });

  await importStage("start");
  if (restored) importModule("pywebmcp.browser.snapshot").resume(navigator.language);
  const interpreter = importModule("pywebmcp.browser.entry_points");
  interpreter.use_stack_limit(swapStackLimit);
  const [[deferredPath]] = BUILD.archives.stdlib;
  interpreter.defer_modules(
    importOrder(pyodide.FS, "deferred").join(" "),
    addressOf(site, deferredPath),
    BUILD.library,
  );
  return {
    interpreter,
    bundle: { packages: site.packages ?? "", address: (path) => addressOf(site, path), load },
    onCrash(listener) {
      crashes.listener = listener;
    },
  };
}

/** `loadModule` keeps what this returns for the life of the page, so it must not be an interpreter. */
export default () => boot;
