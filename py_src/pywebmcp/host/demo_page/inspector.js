// Lists the page's tools, calls one from a form, and shows the messages and the state of Python.

import { createClient } from "./client.js";

/** @typedef {{name: string, description?: string, inputSchema: any}} Tool */

const STATES = {
  asleep: "Python is asleep",
  starting: "Python is starting",
  serving: "Python is serving",
  failed: "Python failed to start",
};
const MAX_MESSAGES = 200;

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 * @returns {any}
 */
function element(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** @type {Tool | undefined} */
let selected;

const client = createClient((direction, message) => {
  const name = message?.method ?? (message?.error ? "error" : message?.result ? "result" : String(message));
  const text = JSON.stringify(message?.params ?? message?.result ?? message?.error) ?? "";
  const summary = element("summary", { className: direction }, element("b", {}, name), text.slice(0, 200));
  const log = byId("messages");
  log.prepend(element("details", {}, summary, element("pre", {}, JSON.stringify(message, null, 2))));
  log.children[MAX_MESSAGES]?.remove();
  if (selected && name === "notifications/tools/list_changed") runAndShowError(listTools);
  showState();
});

function showState() {
  /** @type {keyof typeof STATES} */
  const state = /** @type {any} */ (window).__mcpBridge.server.state;
  const files = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  const bytes = files.reduce(
    (sum, file) => sum + (file.name.includes("/webmcp/") ? file.encodedBodySize : 0),
    0,
  );
  const size = bytes < 1e6 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
  byId("state").dataset.state = state;
  // Write only what changed, because a screen reader announces every write.
  for (const [id, text] of Object.entries({ state: STATES[state], cost: `${size} downloaded` })) {
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
}

/**
 * @param {string} text
 * @param {boolean} isError
 */
function showResult(text, isError) {
  Object.assign(byId("result"), { textContent: text, hidden: !text, className: isError ? "error" : "" });
}

/** @param {() => Promise<unknown>} action */
async function runAndShowError(action) {
  try {
    await action();
  } catch (error) {
    showResult(/** @type {Error} */ (error).message, true);
  }
}

async function listTools() {
  /** @type {{tools: Tool[]}} */
  const { tools } = await client.request("tools/list");
  const buttons = tools.map((tool) =>
    element("button", { type: "button", onclick: () => select(tool) }, tool.name),
  );
  byId("tools").replaceChildren(...buttons);
  select(tools.find((tool) => tool.name === selected?.name) ?? tools[0]);
}

/** @param {Tool} tool */
function select(tool) {
  selected = tool;
  for (const button of byId("tools").children) button.ariaPressed = button.textContent === tool.name;
  byId("description").textContent = tool.description;
  const fields = Object.entries(tool.inputSchema.properties ?? {}).map(([name, schema]) => {
    const options = schema.enum?.map((/** @type {string} */ value) => new Option(value));
    const input = options
      ? element("select", { name }, ...options)
      : element("input", { name, autocomplete: "off" });
    const value = schema.default ?? schema.examples?.[0] ?? schema.enum?.[0] ?? "";
    input.value = typeof value === "string" ? value : JSON.stringify(value);
    return element("label", {}, element("span", {}, name, element("i", {}, schema.type ?? "")), input);
  });
  byId("fields").replaceChildren(...fields);
  showResult("", false);
}

/**
 * Text that is not JSON is sent unchanged, so that the server reports what is wrong with it.
 * @param {string} text
 * @param {{type?: string}} schema
 */
function parse(text, schema) {
  try {
    return schema.type === "string" ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

/** @param {Tool} tool */
async function call({ name, inputSchema }) {
  const filled = [...new FormData(byId("call"))].filter(([, text]) => text !== "");
  const input = filled.map(([key, text]) => [key, parse(String(text), inputSchema.properties[key])]);
  const result = await client.request("tools/call", { name, arguments: Object.fromEntries(input) });
  const texts = result.content.map((/** @type {any} */ block) => block.text ?? `[${block.type}]`);
  showResult(
    result.structuredContent ? JSON.stringify(result.structuredContent) : texts.join("\n"),
    result.isError,
  );
}

byId("connect").onclick = async () => {
  byId("connect").disabled = true;
  await runAndShowError(async () => {
    await client.connect();
    await listTools();
    byId("welcome").hidden = true;
    byId("session").hidden = false;
  });
  byId("connect").disabled = false;
};

byId("call").onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  runAndShowError(() => call(/** @type {Tool} */ (selected)));
};

// Python can also start without a message, and no event reports that.
setInterval(showState, 250);
showState();
