// Fetches and starts Pyodide, and hands the page to the runtime. A start either ends or fails: it never hangs.

/** @typedef {[path: string, size: number]} Asset A file of the bundle, by its path from the bundle's root. */

const ROOT = new URL("../../", import.meta.url);
/** Set on a second attempt, when the browser may remember the failures of the first. */
const RETRY = new URL(import.meta.url).search;
const STALL_SECONDS = 20;

/** After a failure the HTTP cache is passed by, since it may hold the bad answer. */
let hasFailed = Boolean(RETRY);

/**
 * The downloads under way. Bytes on any of them show that the line works, since they share it.
 * @type {Set<(error: Error) => void>}
 */
const waiting = new Set();
let idleSeconds = 0;
/** @type {ReturnType<typeof setInterval> | undefined} */
let watch;

// Counting ticks, unlike one long timer, does not take a blocked or sleeping page for a stalled line.
function tick() {
  if (++idleSeconds < STALL_SECONDS) return;
  for (const fail of waiting) fail(new Error(`nothing arrived for ${STALL_SECONDS} seconds`));
}

/**
 * Load one file, or fail with its URL and the cause.
 * @template T
 * @param {string} path
 * @param {(url: string, signal: AbortSignal) => Promise<T>} work
 * @returns {Promise<T>}
 */
async function load(path, work) {
  const url = new URL(path, ROOT).href;
  const stop = new AbortController();
  const { promise: stalled, reject } = Promise.withResolvers();
  if (!waiting.size) watch = setInterval(tick, 1000);
  waiting.add(reject);
  idleSeconds = 0;
  try {
    return await Promise.race([work(url, stop.signal), stalled]);
  } catch (cause) {
    stop.abort();
    hasFailed = true;
    // The browser tells a script no more than TypeError, whichever of these it was.
    const hint =
      cause instanceof TypeError ? " (check the file, CORS, and the CSP's script-src and connect-src)" : "";
    throw new Error(`Could not load ${url}: ${/** @type {Error} */ (cause).message}${hint}`, { cause });
  } finally {
    waiting.delete(reject);
    if (!waiting.size) clearInterval(watch);
  }
}

/**
 * Download one file while `decode` reads it.
 * @template T
 * @param {Asset} asset
 * @param {(response: Response) => Promise<T>} decode
 */
function download([path, size], decode) {
  return load(path, async (url, signal) => {
    const response = await fetch(url, { signal, cache: hasFailed ? "reload" : "default" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const reader = /** @type {ReadableStream<Uint8Array>} */ (response.clone().body).getReader();
    const decoded = handled(decode(response));
    let received = 0;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      received += chunk.value.length;
      idleSeconds = 0;
    }
    if (received === size) return decoded;
    const html = response.headers.get("content-type")?.includes("html");
    throw new Error(html ? "the server sent an HTML page" : `it has ${received} bytes, not ${size}`);
  });
}

/**
 * Keep a promise that is awaited later, or never, from being reported as unhandled.
 * @template T
 * @param {Promise<T>} promise
 */
function handled(promise) {
  promise.catch(() => {});
  return promise;
}

/** @param {Response} response */
async function compile(response) {
  // Only a stream is compiled as it arrives and cached afterwards, and only this type may be streamed.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** @param {Response} response */
async function gunzip(response) {
  const stream = response.body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {keyof typeof BUILD.archives} stage */
const fetchStage = (stage) =>
  handled(Promise.all(BUILD.archives[stage].map((asset) => download(asset, gunzip))));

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
function breathe() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/**
 * Resolves once the runtime is attached to the loader.
 * @param {{python?: boolean}} page `python` says that the page has Python tools.
 */
export default async function boot({ python }) {
  // The smallest module shows, before any download, whether the page may compile one.
  await WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).catch((cause) => {
    throw new Error("The page's Content-Security-Policy needs 'wasm-unsafe-eval' in script-src", { cause });
  });
  const [wasm, archives, { loadPyodide, host }, { default: createModule }] = await Promise.all([
    download(BUILD.wasm, compile),
    fetchStage("start"),
    load(BUILD.pyodide, (url) => import(url + RETRY)),
    load(BUILD.emscripten, (url) => import(url + RETRY)),
  ]);
  // It arrives while the interpreter starts, and takes none of the line from what that needs.
  let authoring = python ? fetchStage("authoring") : undefined;

  // Pyodide only logs a failure to instantiate, and then waits for ever.
  const { promise: broken, reject } = Promise.withResolvers();
  host.fetch = async () => new Response();
  host.instantiate = (/** @type {unknown} */ _, /** @type {WebAssembly.Imports} */ imports) =>
    WebAssembly.instantiate(wasm, imports).then((instance) => ({ instance, module: wasm }), reject);
  const pyodide = await Promise.race([
    broken,
    loadPyodide({
      indexURL: ROOT.href,
      lockFileContents: BUILD.lock,
      env: { PYTHONPATH: BUILD.library },
      async fsInit(/** @type {any} */ FS) {
        for (const archive of archives) unpack(FS, archive);
      },
      async createPyodideModule(/** @type {object} */ settings) {
        const module = await createModule(settings);
        await breathe();
        return module;
      },
    }),
  ]);

  pyodide.registerJsModule("_pywebmcp_boot", {
    root: ROOT.href,
    /** @param {keyof typeof BUILD.archives} stage */
    async add(stage) {
      const prefetched = stage === "authoring" && authoring;
      if (prefetched) authoring = undefined;
      for (const archive of await (prefetched || fetchStage(stage))) unpack(pyodide.FS, archive);
    },
  });
  for (const step of ["import _pywebmcp_boot, pywebmcp.browser.install", "pywebmcp.install()"]) {
    await breathe();
    pyodide.runPython(step);
  }
}
