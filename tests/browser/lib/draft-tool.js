// Gives Chromium 156's own `document.modelContext` the draft's interface. Load it first, in every frame.

const { registerTool, getTools, executeTool } = window.ModelContext.prototype;
const { respondWith } = SubmitEvent.prototype;

/** Chromium's plain object for each `Tool`. */
const nativeTools = new WeakMap();

function unwrap(tool) {
  if (!nativeTools.has(tool)) throw new TypeError("Expected a Tool from getTools().");
  return nativeTools.get(tool);
}

class Tool {
  get source() {
    const owner = unwrap(this).window;
    return owner.closed ? null : owner;
  }
}

for (const name of ["name", "title", "description", "inputSchema", "outputSchema", "origin", "annotations"]) {
  Object.defineProperty(Tool.prototype, name, {
    enumerable: true,
    get() {
      return unwrap(this)[name] ?? null;
    },
  });
}

function wrap(nativeTool) {
  const tool = new Tool();
  nativeTools.set(tool, nativeTool);
  return tool;
}

/** Chromium passes text on unchanged, so serialising at the tool's end gives the caller JSON. */
async function serialize(result) {
  const json = JSON.stringify(await result);
  if (json === undefined) throw new TypeError("The result has no JSON form.");
  return json;
}

/** Chromium has one error name for every failed call. The draft's name depends on the cause. */
async function draftError(context, { name, window: owner, origin }) {
  const tools = await getTools.call(context, { fromOrigins: [origin] });
  return tools.some((tool) => tool.name === name && tool.window === owner)
    ? new DOMException("The tool failed.", "OperationError")
    : new DOMException("The tool is not registered.", "NotFoundError");
}

Object.assign(window.ModelContext.prototype, {
  registerTool(tool, options) {
    const execute = tool?.execute;
    if (typeof execute !== "function") return registerTool.call(this, tool, options);
    const serializing = Object.create(tool, { execute: { value: (...args) => serialize(execute(...args)) } });
    return registerTool.call(this, serializing, options);
  },

  async getTools(options) {
    return (await getTools.call(this, options)).map(wrap);
  },

  async executeTool(tool, input = {}, options = {}) {
    const nativeTool = unwrap(tool);
    if (Object(input) !== input) throw new TypeError("The input must be an object.");
    if (!tool.source) throw new DOMException("The tool's document is gone.", "InvalidStateError");
    try {
      return await executeTool.call(this, nativeTool, input, options);
    } catch (error) {
      throw error?.name === "UnknownError" ? await draftError(this, nativeTool) : error;
    }
  },
});

SubmitEvent.prototype.respondWith = function (result) {
  respondWith.call(this, serialize(result));
};

window.Tool = Tool;
