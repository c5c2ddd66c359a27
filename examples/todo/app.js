// The user interface.
import * as store from "./store.js";
import "./tools.js";

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const newItem = /** @type {HTMLInputElement} */ (form.querySelector("input"));
const problem = /** @type {HTMLElement} */ (document.querySelector("[role=alert]"));
const list = /** @type {HTMLElement} */ (document.querySelector("ul"));
const template = /** @type {HTMLTemplateElement} */ (document.querySelector("template"));

/**
 * The rows, by their item's id. A row stays as long as its item, so a redraw disturbs no focus or click.
 * @type {Map<number, ReturnType<typeof addRow>>}
 */
const rows = new Map();

/**
 * Run an action, and tell the user if it fails. The message stays until their next action.
 * @param {() => unknown} action
 */
function attempt(action) {
  problem.textContent = "";
  try {
    action();
  } catch (error) {
    problem.textContent = /** @type {Error} */ (error).message;
  }
}

/** @param {number} id */
function addRow(id) {
  const item = /** @type {HTMLElement} */ (document.importNode(template.content, true).firstElementChild);
  const box = /** @type {HTMLInputElement} */ (item.querySelector("input"));
  const text = /** @type {HTMLElement} */ (item.querySelector("span"));
  const button = /** @type {HTMLElement} */ (item.querySelector("button"));
  box.addEventListener("change", () => {
    const done = box.checked;
    box.checked = !done; // The box shows what is saved: render() changes it if the save succeeds.
    attempt(() => store.setDone(id, done));
  });
  button.addEventListener("click", (event) => {
    // The second click of a double click lands on the row that has moved up into this place.
    if (event.detail <= 1) attempt(() => store.remove([id]));
  });
  list.append(item);
  return { item, box, text, button };
}

/** @param {HTMLElement} item */
function removeRow(item) {
  if (item.contains(document.activeElement)) {
    // To a checkbox, because on the next Remove button a held Enter key would empty the list.
    const neighbor = item.nextElementSibling ?? item.previousElementSibling;
    (neighbor?.querySelector("input") ?? newItem).focus();
  }
  item.remove();
}

function render() {
  const todos = store.all();
  const ids = new Set(todos.map((todo) => todo.id));
  for (const [id, row] of rows) {
    if (ids.has(id)) continue;
    removeRow(row.item);
    rows.delete(id);
  }
  for (const todo of todos) {
    const row = rows.get(todo.id) ?? addRow(todo.id);
    rows.set(todo.id, row);
    row.box.checked = todo.done;
    row.button.ariaLabel = `Remove ${todo.text}`;
    // The list is a live region, so a screen reader may read out any text that is written again.
    if (row.text.textContent !== todo.text) row.text.textContent = todo.text;
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(() => {
    store.add(newItem.value);
    form.reset();
  });
});

store.changes.addEventListener("change", render);
attempt(render);
