// The parts of test_who_may_share.py that run in a page or a frame.

const context = document.modelContext;

export async function addFrame([src, attributes]) {
  await frame(src, attributes);
}

export function share(name, exposedTo) {
  window.runs = 0;
  const execute = ({ text = "" }) => `${name} ran ${++window.runs}${text}`;
  return context.registerTool(tool(name, execute, { _meta: { note: "private" } }), { exposedTo });
}

const sharedTools = async (fromOrigins) =>
  (await context.getTools({ fromOrigins })).filter((tool) => tool.origin !== origin);

export const list = async (fromOrigins) => names(await sharedTools(fromOrigins));

/** List again at each `toolchange`, until the list is the expected one. */
export async function untilListed(fromOrigins, expected) {
  for (;;) {
    const changed = once(context, "toolchange");
    const tools = await sharedTools(fromOrigins);
    if (`${names(tools)}` === `${expected}`) return tools.map(({ window: _, ...rest }) => rest);
    await changed;
  }
}

export async function call(fromOrigin, input) {
  const [shared] = await sharedTools([fromOrigin]);
  return context.executeTool(shared, input);
}

const frameAt = (path) => path.reduce((parent, index) => parent[index], top);

export const callUnlisted = (path, ownerOrigin, name) =>
  failure(() => context.executeTool({ name, description: "", origin: ownerOrigin, window: frameAt(path) }));

export function recordMessages() {
  window.received = [];
  addEventListener("message", ({ data }) => window.received.push(data));
}

/** Post what a sharing frame would, without any of the checks that it makes first. */
export function postEveryMessage(path) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => window.received.push(data);
  const target = frameAt(path);
  for (const pywebmcp of ["get_policy", "list", "toolchange"]) target.postMessage({ pywebmcp, id: 1 }, "*");
  target.postMessage({ pywebmcp: "call", name: "secret", input: "{}" }, "*", [port2]);
}

export function countToolChanges() {
  window.toolChanges = 0;
  context.addEventListener("toolchange", () => window.toolChanges++);
}
