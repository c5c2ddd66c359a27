// What the scenarios share. A scenario takes a Stage and returns its observations by name, as JSON.

export const context = document.modelContext;

export const task = () => new Promise((resolve) => setTimeout(resolve));

export const event = (target, type) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** Waits for pending events. `getTools` resolves only after the events that precede it. */
export async function settle() {
  for (let round = 0; round < 3; round++) {
    await task();
    await context.getTools();
    // Each of these takes a turn of Python's event loop.
    for (let turn = 0; turn < 4 && globalThis.__mcpBridge?.server.state === "serving"; turn++)
      await WebMCP.start();
  }
}

/** Only an error's name is compared, since each implementation words its own messages. */
const named = (error) => error?.name ?? `reason ${error}`;

/** How an action ends: "throws X", "rejects X", or its value. */
export async function outcome(action) {
  let result;
  try {
    result = action();
  } catch (error) {
    return `throws ${named(error)}`;
  }
  try {
    const value = await result;
    return value === undefined ? "resolves" : { value };
  } catch (error) {
    return `rejects ${named(error)}`;
  }
}

/** The value of a promise, or "pending" if it has not settled once pending events have arrived. */
export const soFar = (promise) => Promise.race([promise, settle().then(() => "pending")]);

/** Observes each of the named cases in turn. */
export async function each(cases, observe) {
  const seen = {};
  for (const [name, value] of Object.entries(cases)) seen[name] = await observe(value, name);
  return seen;
}

export const names = async (from = context, options = undefined) =>
  (await from.getTools(options)).map((tool) => tool.name);

export const find = async (name, from = context, options = undefined) =>
  (await from.getTools(options)).find((tool) => tool.name === name);

export const descriptor = (members) => ({ name: "t", description: "d", execute: () => "ok", ...members });

export function cyclic() {
  const value = {};
  value.self = value;
  return value;
}

/** Owns what one scenario adds to the page, so that the next finds it empty. */
export class Stage {
  #end = new AbortController();
  #count = 0;
  log = [];

  get signal() {
    return this.#end.signal;
  }

  /** Registers a tool, under a name of its own unless it is given one. */
  register(members, options) {
    const tool = descriptor({ name: `t${this.#count++}`, ...members });
    return context.registerTool(tool, { signal: this.signal, ...options });
  }

  /** Registers a tool and returns it as it is listed. */
  async tool(members, options) {
    const name = members?.name ?? `t${this.#count++}`;
    await this.register({ ...members, name }, options);
    return find(name);
  }

  on(target, type, listener) {
    target.addEventListener(type, listener, { signal: this.signal });
  }

  record(target, types, describe = (event) => event.type) {
    for (const type of types) this.on(target, type, (event) => this.log.push(describe(event)));
  }

  /** Empties the log once pending events have arrived, and returns its entries. */
  async drain() {
    await settle();
    return this.log.splice(0);
  }

  add(html) {
    const holder = document.createElement("div");
    holder.innerHTML = html;
    document.body.append(holder);
    this.signal.addEventListener("abort", () => holder.remove());
    return holder.firstElementChild;
  }

  /** Adds a form that is a tool. */
  async form(controls, attributes = "toolautosubmit") {
    const name = `f${this.#count++}`;
    const form = this.add(
      `<form id=${name} toolname=${name} tooldescription=d ${attributes}>${controls}</form>`,
    );
    await settle();
    const tool = await find(name);
    return { form, tool, call: (input, options) => outcome(() => context.executeTool(tool, input, options)) };
  }

  /** Makes the page answer a form's submissions. */
  answer(form, answer = () => "done") {
    this.on(form, "submit", (event) => {
      event.preventDefault();
      if (event.agentInvoked) event.respondWith(answer(event));
    });
  }

  /** Adds a frame that has the same scripts as this page. `run` calls a function in it, whatever its origin. */
  async frame({ origin = location.origin, page = "frame.html", ...attributes } = {}) {
    const element = document.createElement("iframe");
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.src = origin + new URL(page, location.href).pathname;
    const loaded = event(element, "load");
    this.add("<div></div>").append(element);
    await loaded;
    return remote(element.contentWindow, element);
  }

  async end() {
    this.#end.abort();
    await settle();
  }
}

export function remote(window, element) {
  const run = (action, ...values) => {
    const { port1, port2 } = new MessageChannel();
    window.postMessage({ source: String(action), values }, "*", [port2]);
    return new Promise((resolve) => {
      port1.onmessage = ({ data }) => resolve(data);
    });
  };
  return { element, window, run };
}

export async function play(scenario) {
  const stage = new Stage();
  try {
    return JSON.stringify(await scenario(stage), (_, value) => (value === undefined ? "undefined" : value));
  } finally {
    await stage.end();
  }
}
