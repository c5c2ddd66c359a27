// The user interface: it passes the chosen file to Python, and renders what Python sends back.
// Cells come from a file and queries from an agent, so both are only ever set as text.

const picker = document.querySelector("#file");
const options = document.querySelector("#options");
const queryForm = document.querySelector("#ask");
const message = document.querySelector("#message");
const summary = document.querySelector("#summary");
const answers = document.querySelector("#answers");

/** @type {File | undefined} */
let file;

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
        const cell = element("td", String(value ?? ""));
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

/** @param {string} text @param {boolean} [problem] */
function showMessage(text, problem = false) {
  message.textContent = text;
  message.classList.toggle("problem", problem);
}

window.view = {
  /** @param {string} text */
  showProblem(text) {
    showMessage(text, true);
    if (text.includes("Options")) options.closest("details").open = true;
  },

  /** @param {{file: string, rows: number, columns: Record<string, unknown>[], notes: string[]}} found */
  showSummary(found) {
    const rows = found.columns.map((c) => [
      c.name,
      c.kind,
      c.empty,
      c.distinct,
      `${c.least ?? ""}`,
      `${c.greatest ?? ""}`,
    ]);
    const notes = [...found.notes, ...found.columns.filter((c) => c.note).map((c) => `${c.name}: ${c.note}`)];
    summary.replaceChildren(
      element("h2", `${found.file}: ${count(found.rows, "row")}`),
      table(["Column", "Holds", "Empty", "Distinct", "Least", "Greatest"], rows),
      element("ul", ...notes.map((note) => element("li", note))),
    );
    queryForm.hidden = false;
    showMessage("");
  },

  /** @param {string} sql @param {{columns: string[], rows: unknown[][], truncated: boolean}} answer */
  showResult(sql, { columns, rows, truncated }) {
    const size = `${truncated ? "The first " : ""}${count(rows.length, "row")}`;
    answers.prepend(element("article", element("pre", sql), table(columns, rows), element("p", size)));
    answers.children[50]?.remove();
  },
};

/** @param {File | undefined} chosen */
async function load(chosen) {
  if (!chosen) return;
  file = chosen;
  showMessage(`Reading ${chosen.name}…`);
  const { header_line, ...chosenOptions } = Object.fromEntries(new FormData(options));
  if (header_line) chosenOptions.header_line = Number(header_line);
  try {
    // Python is fetched now, unless an agent has started it already.
    const [content] = await Promise.all([chosen.arrayBuffer(), WebMCP.start()]);
    if (file !== chosen) return;
    queryForm.hidden = true;
    summary.replaceChildren();
    answers.replaceChildren();
    window.openFile(chosen.name, new Uint8Array(content), chosenOptions);
  } catch (error) {
    showMessage(`${chosen.name} could not be read: ${error.message}`, true);
  }
}

picker.addEventListener("change", () => load(picker.files[0]));
options.addEventListener("change", () => load(file));
options.addEventListener("submit", (event) => event.preventDefault());

document.querySelector("#sample").addEventListener("click", async () => {
  const response = await fetch("sample.csv");
  options.reset();
  picker.value = "";
  await load(new File([await response.blob()], "sample.csv"));
});

queryForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  const result = await navigator.modelContext.callTool({
    name: "query",
    arguments: { sql: queryForm.sql.value },
  });
  queryForm.querySelector("output").value = result.isError ? result.content[0].text : "";
});
