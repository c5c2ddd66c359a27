// Downloads and starts Pyodide.

/** @import { Bundle, Interpreter, LoaderApi, Stage } from "../types.js" */

import { download, loadFile, markHandled, RETRY, ROOT } from "./download.js";
import { loadWasm } from "./wasm.js";

/** @param {Response} response */
async function gunzip(response) {
  const stream = response.body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {keyof typeof BUILD.archives} stage */
const fetchStage = (stage) =>
  markHandled(Promise.all(BUILD.archives[stage].map((asset) => download(asset, gunzip))));

/**
 * Write an archive into Python's library. It is a line of JSON with names and sizes, then the contents.
 * @param {any} FS
 * @param {Uint8Array} archive
 */
function unpack(FS, archive) {
  let offset = archive.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(archive.subarray(0, offset)))) {
    const path = `${BUILD.library}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, archive.subarray(offset, offset + size), { canOwn: true });
    offset += size;
  }
}

/** Let the page handle input and paint. A timer would take a second in a background tab. */
function yieldToPage() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/**
 * @param {LoaderApi | undefined} _loader
 * @param {Stage[]} stages those that the caller expects to load
 * @returns {Promise<{interpreter: Interpreter, bundle: Bundle}>}
 */
export default async function boot(_loader, stages) {
  // The smallest module shows, before any download, whether the page may compile one.
  await WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).catch((cause) => {
    throw new Error("The page's Content-Security-Policy needs 'wasm-unsafe-eval' in script-src", { cause });
  });
  const [wasm, archives, { loadPyodide, host }, { default: createModule }] = await Promise.all([
    loadWasm(),
    fetchStage("start"),
    loadFile(BUILD.pyodide, (url) => import(url + RETRY)),
    loadFile(BUILD.emscripten, (url) => import(url + RETRY)),
  ]);
  // Fetch this after the start-up files, so that it does not compete with them for bandwidth.
  let authoring = stages.includes("authoring") ? fetchStage("authoring") : undefined;

  // Pyodide only logs a failure to instantiate, and then waits for ever.
  const { promise: instantiationFailure, reject } = Promise.withResolvers();
  host.fetch = async () => new Response();
  host.instantiate = (/** @type {unknown} */ _, /** @type {WebAssembly.Imports} */ imports) =>
    WebAssembly.instantiate(wasm, imports).then((instance) => ({ instance, module: wasm }), reject);
  const pyodide = await Promise.race([
    instantiationFailure,
    loadPyodide({
      indexURL: ROOT.href,
      lockFileContents: BUILD.lock,
      env: { PYTHONPATH: BUILD.library },
      async fsInit(/** @type {any} */ FS) {
        for (const archive of archives) unpack(FS, archive);
      },
      async createPyodideModule(/** @type {object} */ settings) {
        const module = await createModule(settings);
        await yieldToPage();
        return module;
      },
    }),
  ]);

  /** @type {Bundle} */
  const bundle = {
    root: ROOT.href,
    async load(stage) {
      if (stage === "server") return;
      const prefetched = stage === "authoring" && authoring;
      if (prefetched) authoring = undefined;
      for (const archive of await (prefetched || fetchStage(stage))) unpack(pyodide.FS, archive);
    },
  };
  await yieldToPage();
  const interpreter = pyodide.pyimport("pywebmcp.browser.entry_points");
  await yieldToPage();
  return { interpreter, bundle };
}
