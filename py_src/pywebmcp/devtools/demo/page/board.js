// The page: a board of notes, and the tools through which an agent works on it.

const COLORS = ["yellow", "green", "blue", "pink"];
const board = /** @type {HTMLElement} */ (document.getElementById("board"));
let lastId = 0;

const notes = () => [...board.querySelectorAll("li")];

/** @param {HTMLElement} note */
const describe = (note) => ({
  id: Number(note.dataset.id),
  text: note.textContent,
  color: note.dataset.color,
});

/** @param {{text: string, color?: string}} note */
function addNote({ text, color = "yellow" }) {
  const note = board.appendChild(document.createElement("li"));
  note.textContent = text;
  Object.assign(note.dataset, { id: ++lastId, color });
  return describe(note);
}

navigator.modelContext.registerTool({
  name: "add_note",
  description: "Pin a note to the board.",
  inputSchema: {
    type: "object",
    properties: {
      text: { type: "string", minLength: 1, maxLength: 200, examples: ["Book the train to Lyon"] },
      color: { type: "string", enum: COLORS, default: "yellow" },
    },
    required: ["text"],
  },
  execute: addNote,
});

navigator.modelContext.registerTool({
  name: "list_notes",
  description: "List the notes on the board.",
  annotations: { readOnlyHint: true },
  execute: () => ({ notes: notes().map(describe) }),
});

navigator.modelContext.registerTool({
  name: "remove_note",
  description: "Take a note off the board, by its number.",
  inputSchema: { type: "object", properties: { id: { type: "integer", examples: [1] } }, required: ["id"] },
  /** @param {{id: number}} input */
  execute({ id }) {
    const note = notes().find((each) => describe(each).id === id);
    // The caller's mistake is a result. An exception would be reported as the page's own problem.
    if (!note) return { content: [{ type: "text", text: `There is no note ${id}.` }], isError: true };
    note.remove();
    return `Removed note ${id}.`;
  },
});

addNote({ text: "Water the tomatoes" });
addNote({ text: "Renew the passport before June", color: "blue" });
addNote({ text: "Return the library books", color: "green" });
addNote({ text: "Oil the bicycle chain", color: "pink" });
