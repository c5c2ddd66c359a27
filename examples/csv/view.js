// The user interface: it passes the chosen file to Python, and renders what Python sends back.
// Cells come from a file and queries from an agent, so both are only ever set as text.

const picker = document.querySelector("#file");
const options = document.querySelector("#options");
const queryForm = document.querySelector("#ask");
const message = document.querySelector("#message");
const progress = document.querySelector("progress");
const summary = document.querySelector("#summary");
const answers = document.querySelector("#answers");

/** @type {File | undefined} */
let file;
/** The lines of that file that the visitor left out, and those that they confirmed. */
const leftOut = new Set();
const confirmed = new Set();
let latestRead = 0;

/** @param {string} tag @param {...(Node | string)} children */
function element(tag, ...children) {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

/** @param {string[]} headings @param {unknown[][]} rows */
function table(headings, rows) {
  const head = element("tr", ...headings.map((heading) => element("th", heading)));
  const body = rows.map((row) =>
    element(
      "tr",
      ...row.map((value, index) => {
        const cell = element("td", value instanceof Node ? value : String(value ?? ""));
        if (typeof value === "number" || typeof value === "bigint") {
          cell.className = head.cells[index].className = "number";
        }
        return cell;
      }),
    ),
  );
  const frame = element("div", element("table", element("thead", head), element("tbody", ...body)));
  return Object.assign(frame, { className: "scroll", tabIndex: 0 });
}

/** @param {number} number @param {string} noun */
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text @param {string} className */
const paragraph = (text, className) => Object.assign(element("p", text), { className });

/** @param {string} text @param {boolean} [problem] */
function showMessage(text, problem = false) {
  message.textContent = text;
  message.classList.toggle("problem", problem);
  progress.hidden = true;
}

/** @param {string} step @param {number} share */
function showProgress(step, share) {
  showMessage(`${file.name}: ${step}…`);
  Object.assign(progress, { hidden: false, value: share });
}

/** @param {{file: string, rows: number, columns: Record<string, unknown>[], notes: string[]}} found */
function summaryOf(found) {
  const rows = found.columns.map((c) => [
    c.name,
    c.kind,
    c.empty,
    c.distinct,
    `${c.least ?? ""}`,
    `${c.greatest ?? ""}`,
  ]);
  const notes = [...found.notes, ...found.columns.filter((c) => c.note).map((c) => `${c.name}: ${c.note}`)];
  return [
    element("h2", `${found.file}: ${count(found.rows, "row")}`),
    table(["Column", "Holds", "Empty", "Distinct", "Least", "Greatest"], rows),
    element("ul", ...notes.map((note) => element("li", note))),
  ];
}

/** @param {number} line */
function checkboxFor(line) {
  const checkbox = Object.assign(element("input"), { type: "checkbox", id: `line-${line}` });
  checkbox.ariaLabel = `Count line ${line}`;
  checkbox.checked = !leftOut.has(line);
  checkbox.addEventListener("change", () => {
    if (checkbox.checked) leftOut.delete(line);
    else leftOut.add(line);
    read();
  });
  return checkbox;
}

/** @param {string} label @param {number[]} lines @param {Set<number>} choice */
function buttonFor(label, lines, choice) {
  const button = element("button", label);
  button.addEventListener("click", () => {
    for (const line of lines) choice.add(line);
    read();
  });
  return button;
}

/** @param {{header: string[], rows: {line: number, doubt: string, cells: string[]}[], doubtful: number[]}} preview */
function rowChooser({ header, rows, doubtful }) {
  const frame = table(
    ["Counts", "Line", "Doubt", ...header],
    rows.map(({ line, doubt, cells }) => [checkboxFor(line), line, doubt, ...cells]),
  );
  frame.querySelectorAll("tbody tr").forEach((row, index) => {
    row.classList.toggle("warning", Boolean(rows[index].doubt));
  });
  const marked = count(doubtful.length, "marked row");
  const choices = element(
    "div",
    buttonFor(`Leave out ${marked}`, doubtful, leftOut),
    buttonFor(`Keep ${marked}`, doubtful, confirmed),
  );
  choices.className = "choices";
  return [element("h3", "The first and last rows, and any in doubt"), frame, doubtful.length ? choices : ""];
}

/** @param {string} sql @param {...Node} content */
function showQuery(sql, ...content) {
  answers.querySelector("article:has(.problem)")?.remove();
  answers.prepend(element("article", element("pre", sql), ...content));
  answers.children[50]?.remove();
}

/** @param {string} sql @param {string} reason */
const showFailure = (sql, reason) => showQuery(sql, paragraph(reason, "problem"));

/** @param {string} sql @param {{columns: string[], rows: unknown[][], truncated: boolean, warnings: string[]}} answer */
function showAnswer(sql, { columns, rows, truncated, warnings }) {
  const size = `${truncated ? "The first " : ""}${count(rows.length, "row")}`;
  const shown = warnings.map((warning) => paragraph(warning, "warning"));
  showQuery(sql, ...shown, table(columns, rows), element("p", size));
}

WebMCP.expose("showAnswer", showAnswer);
WebMCP.expose("showFailure", showFailure);
WebMCP.expose("showProgress", showProgress);
WebMCP.expose("readBytes", (start, end) => file.slice(start, end).arrayBuffer());

/** Reads the file with the visitor's current choices. */
async function read() {
  if (!file) return;
  const thisRead = ++latestRead;
  const fields = Object.fromEntries(new FormData(options));
  const header_line = fields.header_line ? Number(fields.header_line) : null;
  const choices = { ...fields, header_line, left_out: [...leftOut], confirmed: [...confirmed] };
  answers.replaceChildren();
  showProgress("Starting", 0);
  let result;
  try {
    result = await WebMCP.callPython("open_file", file.name, file.size, choices);
  } catch (error) {
    result = { problem: `It could not be read. ${error.message}` };
  }
  if (thisRead !== latestRead) return;

  queryForm.hidden = Boolean(result.problem);
  if (result.problem) {
    summary.replaceChildren();
    showMessage(`${file.name}: ${result.problem}`, true);
    if (result.problem.includes("Options")) options.closest("details").open = true;
    return;
  }
  const focused = document.activeElement.id;
  summary.replaceChildren(...summaryOf(result.summary), ...rowChooser(result.preview));
  if (focused) document.getElementById(focused)?.focus();
  showMessage("");
}

/** Options and choices belong to one file, so a new one starts without any. @param {File} chosen */
function openFile(chosen) {
  file = chosen;
  options.reset();
  leftOut.clear();
  confirmed.clear();
  summary.replaceChildren();
  queryForm.hidden = true;
  read();
}

picker.addEventListener("change", () => {
  if (picker.files[0]) openFile(picker.files[0]);
  // Otherwise choosing the same file again fires no event.
  picker.value = "";
});
options.addEventListener("change", read);
options.addEventListener("submit", (event) => event.preventDefault());

document.querySelector("#sample").addEventListener("click", async () => {
  const response = await fetch("sample.csv");
  openFile(new File([await response.blob()], "sample.csv"));
});

queryForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const sql = queryForm.sql.value;
  WebMCP.callPython("query", sql).catch((error) => {
    // `query` has shown its own errors already.
    if (!error.message.startsWith("ToolError")) showFailure(sql, error.message);
  });
});
