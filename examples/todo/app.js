// The user interface.
import * as store from "./store.js";
import "./tools.js";

const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const list = /** @type {HTMLElement} */ (document.querySelector("ul"));
const template = /** @type {HTMLTemplateElement} */ (document.querySelector("template"));

/** @param {import("./store.js").Todo} todo */
function row(todo) {
  const item = document.importNode(template.content, true);
  const [box, text, button] = item.querySelectorAll("input, span, button");
  Object.assign(box, { id: `done-${todo.id}`, checked: todo.done });
  box.addEventListener("change", () => store.setDone(todo.id, !todo.done));
  text.textContent = todo.text;
  button.ariaLabel = `Remove ${todo.text}`;
  button.addEventListener("click", () => store.remove([todo.id]));
  return item;
}

function render() {
  const focused = document.activeElement?.id;
  list.replaceChildren(...store.all().map(row));
  if (focused) document.getElementById(focused)?.focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = String(new FormData(form).get("text"));
  if (text.trim()) store.add(text);
  form.reset();
});

store.changes.addEventListener("change", render);
render();
