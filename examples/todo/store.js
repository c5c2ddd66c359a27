// The list itself. The user's clicks and the agent's tools both go through these functions.
// One that throws has changed nothing, and its message is written for both of them.

/** @typedef {{id: number, text: string, done: boolean}} Todo */

const KEY = "pywebmcp-todo";

/** Fires "change" when the list changes, in this tab or another. */
export const changes = new EventTarget();
window.addEventListener("storage", () => changes.dispatchEvent(new Event("change")));

/** @returns {{lastId: number, todos: Todo[]}} */
function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? '{"lastId": 0, "todos": []}');
  } catch (cause) {
    throw new Error(`The list cannot be read from the browser's storage (${cause}).`, { cause });
  }
}

/** @param {Partial<ReturnType<typeof load>>} update */
function save(update) {
  const json = JSON.stringify({ ...load(), ...update });
  try {
    localStorage.setItem(KEY, json);
  } catch (cause) {
    const message =
      "The change was not saved: the browser's storage is full. Remove some items and try again.";
    throw new Error(message, { cause });
  }
  changes.dispatchEvent(new Event("change"));
}

export const all = () => load().todos;

/** @param {string} text */
export function add(text) {
  if (!text.trim()) throw new Error("An item needs some text.");
  // Ids are never reused, so an agent's stale id cannot refer to a different item.
  const todo = { id: load().lastId + 1, text: text.trim(), done: false };
  save({ lastId: todo.id, todos: [...all(), todo] });
  return todo;
}

/** @param {number} id */
export function find(id) {
  const todo = all().find((each) => each.id === id);
  if (!todo) throw new Error(`There is no item ${id}. list_todos gives the ids.`);
  return todo;
}

/** @param {number} id @param {boolean} done */
export function setDone(id, done) {
  const todo = { ...find(id), done };
  save({ todos: all().map((each) => (each.id === id ? todo : each)) });
  return todo;
}

/** @param {number[]} ids */
export function remove(ids) {
  save({ todos: all().filter((each) => !ids.includes(each.id)) });
}
