// Writes the parts of a memory snapshot into a folder. They are the same on every machine.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { takeSnapshot } from "./snapshot-internals.mjs";

/** @type {{pyodide: string, library: string, trees: string[], extension: string, code: string, output: string}} */
const job = JSON.parse(process.argv[2]);
const { loadPyodide } = await import(pathToFileURL(`${job.pyodide}/pyodide.mjs`).href);
const { default: createModule } = await import(pathToFileURL(`${job.pyodide}/pyodide.asm.mjs`).href);

process.env.TZ = "UTC";
Date.now = () => 1e12;
performance.now = () => 0;

const path = `${job.library}/${job.extension}`;
const wasm = await WebAssembly.compile(readFileSync(join(job.trees[0], job.extension)));

/**
 * @param {any} FS
 * @param {string} tree
 */
function copyTree(FS, tree) {
  const files = readdirSync(tree, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const file of files.map((entry) => join(entry.parentPath, entry.name)).sort()) {
    const inside = `${job.library}/${relative(tree, file).replaceAll("\\", "/")}`;
    FS.mkdirTree(dirname(inside));
    // The extension is linked already, and `dlopen` would keep a copy of its file in the memory.
    FS.writeFile(inside, inside === path ? "" : readFileSync(file));
  }
}

/** @param {any} options */
const load = (options) =>
  loadPyodide({
    ...options,
    indexURL: job.pyodide,
    stdLibURL: "empty.zip",
    env: { PYTHONHASHSEED: "0", PYTHONPATH: job.library, LANG: "C.UTF-8" },
    fsInit(/** @type {any} */ FS) {
      for (const tree of job.trees) copyTree(FS, tree);
    },
  });

try {
  writeFileSync("empty.zip", "");
  for (const [name, bytes] of await takeSnapshot(load, createModule, { path, wasm }, job.code)) {
    mkdirSync(dirname(join(job.output, name)), { recursive: true });
    writeFileSync(join(job.output, name), bytes);
  }
} catch (error) {
  // Node would print the whole of Pyodide's one-line source above an uncaught error.
  console.error(String(error));
  process.exit(1);
}
