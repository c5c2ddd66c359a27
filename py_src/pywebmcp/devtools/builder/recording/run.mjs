// Starts Pyodide on copies of this machine's folders, and runs a recording job. Each event is a line of stdout.
import childProcess from "node:child_process";
import { readdirSync, readFileSync, writeSync } from "node:fs";
import net from "node:net";
import { pathToFileURL } from "node:url";

/** @type {{pyodide: string, stdlib: string, library: string, copies: Record<string, string>, files: object[]}} */
const job = JSON.parse(readFileSync(process.argv[2], "utf8"));

// Under Node, Emscripten gives C code a shell and sockets. A page has neither.
const refuse = () => {
  throw new Error("A tools file cannot run programs or open sockets while it is recorded.");
};
childProcess.spawnSync = net.Socket.prototype.connect = net.Server.prototype.listen = refuse;
// Emscripten would show this script's path to Python, as the variable `_`.
process.argv.length = 1;
console.log = console.info = console.debug = console.error;
// Nothing is left that could end the file's `await`. This is UNSETTLED_AWAIT_STATUS in process.py.
process.on("beforeExit", () => process.exit(13));

/**
 * Write at once, because the next line of the tools file may never return.
 * @param {string} event
 */
function send(event) {
  let rest = Buffer.from(`${event}\n`);
  while (rest.length) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

/**
 * @param {any} FS
 * @param {string} from
 * @param {string} to
 */
function copyFolder(FS, from, to) {
  FS.mkdirTree(to);
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [`${from}/${entry.name}`, `${to}/${entry.name}`];
    if (entry.isDirectory()) copyFolder(FS, source, target);
    else FS.writeFile(target, readFileSync(source));
  }
}

try {
  const { loadPyodide } = await import(pathToFileURL(`${job.pyodide}/pyodide.mjs`).href);
  const pyodide = await loadPyodide({
    // Pyodide would read its folder from a stack trace, and misreads a path with parentheses there.
    indexURL: job.pyodide,
    stdLibURL: job.stdlib,
    jsglobals: {},
    // A fixed seed keeps the order of sets the same from build to build.
    env: { PYTHONHASHSEED: "0", PYTHONPATH: job.library },
    stdin: () => null,
    stdout() {},
    stderr() {},
    /** @param {any} FS */
    async fsInit(FS) {
      for (const [to, from] of Object.entries(job.copies)) copyFolder(FS, from, to);
    },
  });
  await pyodide
    .pyimport("pywebmcp.devtools.builder.recording.inside.recorder")
    .main(JSON.stringify(job.files), send);
  process.exit(0);
} catch (error) {
  // Node would print the whole of Pyodide's one-line source above an uncaught error.
  console.error(String(error));
  process.exit(1);
}
