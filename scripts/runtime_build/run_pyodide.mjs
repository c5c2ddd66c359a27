// Runs one function of in_pyodide.py in Pyodide, with folders of this machine mounted in it.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

/** @type {{pyodide: string, stdlib: string, library: string, mounts: Record<string, string>, call: string}} */
const job = JSON.parse(process.argv[2]);
const { loadPyodide } = await import(pathToFileURL(`${job.pyodide}/pyodide.mjs`).href);
const pyodide = await loadPyodide({
  // Pyodide would read its folder from a stack trace, and misreads a path with parentheses there.
  indexURL: job.pyodide,
  stdLibURL: job.stdlib,
  // A fixed seed keeps the order of sets, and so the bytecode, the same from build to build.
  // Column numbers are a tenth of the bytecode, and serve only the carets in a library's tracebacks.
  env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1", PYTHONPATH: job.library },
  /** @param {any} FS */
  async fsInit(FS) {
    for (const [inside, root] of Object.entries(job.mounts)) {
      FS.mkdirTree(inside);
      FS.mount(FS.filesystems.NODEFS, { root }, inside);
    }
  },
});
try {
  pyodide.runPython(readFileSync(new URL("in_pyodide.py", import.meta.url), "utf8"));
  await pyodide.runPythonAsync(job.call);
} catch (error) {
  // Node would print the whole of Pyodide's one-line source above an uncaught error.
  console.error(String(error));
  process.exit(1);
}
