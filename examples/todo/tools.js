// What an agent sees: five tools, a resource and a prompt.
import * as store from "./store.js";

const context = navigator.modelContext;

const id = { type: "integer", description: "The item's id, from list_todos." };
const todo = {
  type: "object",
  properties: { id: { type: "integer" }, text: { type: "string" }, done: { type: "boolean" } },
  required: ["id", "text", "done"],
};

context.registerTool({
  name: "add_todo",
  description: "Add an item to the list.",
  inputSchema: {
    type: "object",
    properties: { text: { type: "string", description: "What needs doing." } },
    required: ["text"],
  },
  outputSchema: todo,
  execute: ({ text }) => store.add(text),
});

context.registerTool({
  name: "list_todos",
  description: "List the items, oldest first.",
  inputSchema: {
    type: "object",
    properties: { show: { type: "string", enum: ["all", "open", "done"], default: "all" } },
  },
  outputSchema: { type: "object", properties: { todos: { type: "array", items: todo } } },
  annotations: { readOnlyHint: true },
  execute: ({ show = "all" }) => ({
    todos: store.all().filter(({ done }) => show === "all" || done === (show === "done")),
  }),
});

context.registerTool({
  name: "complete_todo",
  description: "Mark an item as done, or as open again.",
  inputSchema: {
    type: "object",
    properties: { id, done: { type: "boolean", default: true } },
    required: ["id"],
  },
  outputSchema: todo,
  annotations: { idempotentHint: true },
  execute: ({ id, done = true }) => store.setDone(id, done),
});

context.registerTool({
  name: "remove_todo",
  description: "Remove one item.",
  inputSchema: { type: "object", properties: { id }, required: ["id"] },
  annotations: { destructiveHint: true },
  execute({ id }) {
    const { text } = store.find(id);
    store.remove([id]);
    return `Removed: ${text}`;
  },
});

/**
 * Ask a yes-or-no question: through the agent if it can show a form, and otherwise in the page.
 * @param {import("../../loader/webmcp.js").Client} client
 * @param {string} message
 */
async function askPerson(client, message) {
  const modes = client.clientCapabilities.elicitation;
  // A client that names no mode supports forms.
  const showsForms = modes && ("form" in modes || Object.keys(modes).length === 0);
  if (!showsForms) return client.requestUserInteraction(() => confirm(message));
  const { action } = await client.elicitInput({
    message,
    requestedSchema: { type: "object", properties: {} },
  });
  return action === "accept";
}

context.registerTool({
  name: "clear_todos",
  description: "Remove every item, after asking the person.",
  annotations: { destructiveHint: true },
  async execute(_, client) {
    const ids = store.all().map((each) => each.id);
    if (ids.length === 0) return "The list is already empty.";
    const agreed = await askPerson(client, `Remove everything on the list (${ids.length})?`);
    if (!agreed) return "Nothing was removed.";
    store.remove(ids);
    return "The list was cleared.";
  },
});

const asText = () =>
  store
    .all()
    .map(({ text, done }) => `- [${done ? "x" : " "}] ${text}`)
    .join("\n");

context.registerResource({
  uri: "todo://list",
  name: "list",
  description: "The whole list, as Markdown.",
  mimeType: "text/markdown",
  read: () => ({ contents: [{ uri: "todo://list", mimeType: "text/markdown", text: asText() }] }),
});
store.changes.addEventListener("change", () => context.notifyResourceUpdated("todo://list"));

context.registerPrompt({
  name: "plan_my_day",
  description: "Ask for a plan of the open items.",
  get: () => ({
    messages: [{ role: "user", content: { type: "text", text: `Plan my day around these:\n${asText()}` } }],
  }),
});
