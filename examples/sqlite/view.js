// Keeps the visitor's file, and lists every query. Cells and queries are only ever set as text.

/** A larger file might not reach Python within a tool's `timeout`. */
const MAX_MEGABYTES = 100;
/** Bytes are copied on the page's thread, so a file goes in pieces that do not stall it. */
const PIECE_BYTES = 500_000;

const picker = document.querySelector("#file");
const form = document.querySelector("form");
const status = document.querySelector("#status");

/** @type {{id: number, file: File} | undefined} */
let opened;
let choices = 0;
/**
 * The running queries by number, each with the file that was open when it began.
 * @type {Map<number, {source: typeof opened, outcome: HTMLElement, stop: () => void}>}
 */
const running = new Map();
let queries = 0;
/** The visitor's latest query. @type {{sql: string, controller: AbortController} | undefined} */
let own;

/** @param {string} tag @param {object} properties @param {...(Node | string)} children */
function element(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** @param {string} sql */
function showQuery(sql) {
  const number = ++queries;
  const state = element("span", {}, "Running…");
  const stop = () => {
    state.textContent = "Stopping…";
    WebMCP.callPython("stop", number).catch(console.warn);
    // Cancelling works even while Python cannot listen, but a page can cancel only its own calls.
    if (own?.sql === sql) own.controller.abort();
  };
  const button = element("button", { onclick: stop }, "Stop");
  const outcome = element(
    "div",
    { ariaLive: "polite" },
    element("p", { className: "running" }, state, button),
  );
  const heading = element("h2", {}, opened?.file.name ?? "No file");
  document
    .querySelector("#queries")
    .prepend(element("article", {}, heading, element("pre", {}, sql), outcome));
  running.set(number, { source: opened, outcome, stop });
  // A Python that is replaced cannot report the query's end.
  const end = () => showFailure(number, "Stopped.");
  WebMCP.callPython("wait_for_query").then(end, end);
  return number;
}

/** @param {number} number @param {...Node} content */
function finish(number, ...content) {
  running.get(number)?.outcome.replaceChildren(...content);
  running.delete(number);
}

/** @param {number} number @param {string} reason */
function showFailure(number, reason) {
  finish(number, element("p", { className: "problem" }, reason));
}

/** @param {number} number @param {{columns: string[], rows: unknown[][], notes: string[]}} answer */
function showAnswer(number, { columns, rows, notes }) {
  const classOf = (value) => ({ className: value === null ? "null" : typeof value });
  const head = columns.map((name, index) => element("th", classOf(rows[0]?.[index]), name));
  const cell = (value) => element("td", classOf(value), String(value ?? "NULL"));
  const body = rows.map((row) => element("tr", {}, ...row.map(cell)));
  const table = element("table", {}, element("tr", {}, ...head), ...body);
  finish(
    number,
    ...notes.map((note) => element("p", { className: "note" }, note)),
    element("div", { className: "scroll", tabIndex: 0, ariaLive: "off" }, table),
    element("p", {}, rows.length === 1 ? "1 row" : `${rows.length} rows`),
  );
}

/** @param {number} number */
function describeFile(number) {
  const { source } = running.get(number);
  if (!source) throw Error("No file is open. The visitor must open a SQLite file on the page.");
  const { name, size } = source.file;
  if (size > MAX_MEGABYTES * 1e6) throw Error(`${name} is over ${MAX_MEGABYTES} MB. Open a smaller file.`);
  return { id: source.id, name };
}

/** @param {number} number @param {number} start */
function readFile(number, start) {
  const { file } = running.get(number).source;
  const piece = file.slice(start, start + PIECE_BYTES);
  return piece.arrayBuffer().catch(() => {
    throw Error(`${file.name} has changed or moved since it was opened. Open it again.`);
  });
}

WebMCP.expose("showQuery", showQuery);
WebMCP.expose("showAnswer", showAnswer);
WebMCP.expose("showFailure", showFailure);
WebMCP.expose("describeFile", describeFile);
WebMCP.expose("readFile", readFile);

/**
 * Calls a tool as an agent would, and returns the reason if it fails.
 * @param {string} name @param {object} args @param {AbortSignal} [signal]
 */
async function call(name, args, signal) {
  try {
    const result = await navigator.modelContext.callTool({ name, arguments: args }, { signal });
    return result.isError ? result.content[0].text : "";
  } catch (error) {
    return error.message;
  }
}

/** @param {string} text @param {string} [className] */
const showStatus = (text, className = "") => Object.assign(status, { textContent: text, className });

/** Only the visitor chooses what an agent may read, so this is not a tool. @param {File} file */
async function open(file) {
  const id = ++choices;
  opened = { id, file };
  for (const { stop } of running.values()) stop();
  showStatus(`Opening ${file.name}…`);
  const problem = await call("read_schema", {});
  if (id === opened.id) showStatus(problem || `${file.name} is open.`, problem && "problem");
}

document.querySelector("#choose").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  if (picker.files[0]) open(picker.files[0]);
  // Otherwise choosing the same file again fires no event.
  picker.value = "";
});

document.querySelector("#sample").addEventListener("click", async () => {
  const before = choices;
  const response = await fetch("sample.sqlite").catch(() => {});
  const content = response?.ok && (await response.blob());
  if (choices !== before) return;
  if (content) open(new File([content], "sample.sqlite"));
  else showStatus("The sample did not download. Try again.", "problem");
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [button, before] = [form.querySelector("button"), queries];
  own = { sql: form.sql.value, controller: new AbortController() };
  button.disabled = true;
  const problem = await call("query", { sql: own.sql }, own.controller.signal);
  button.disabled = false;
  // The list has the reason, unless Python never began the query.
  if (problem && queries === before) showStatus(problem, "problem");
});
