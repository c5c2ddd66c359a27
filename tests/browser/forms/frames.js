// The parts of test_frames.py that run in the page.

const find = async (name, from = window) =>
  (await from.document.modelContext.getTools()).find((tool) => tool.name === name);
const call = async (name, input, from = window) =>
  from.document.modelContext.executeTool(await find(name, from), input);

/** Calls the first frame's form, and returns each result with the events that the frame heard. */
export async function callFromEveryFrame() {
  const [owner, sibling] = Array.from(window);
  const events = [];
  for (const type of ["toolcall", "input", "toolactivated"]) {
    const target = type === "toolcall" ? owner.document.modelContext : owner;
    target.addEventListener(type, (event) => events.push(event instanceof owner.Event && type));
  }
  const seen = [];
  for (const [q, from] of Object.entries({ top: window, sibling, owner })) {
    seen.push([await call("form0", { q }, from), ...events.splice(0)]);
  }
  return seen;
}

export async function renameInFrame() {
  const client = wire();
  await client.request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  });
  client.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  await drained();
  const heard = [
    client.next(({ method }) => method === "notifications/tools/list_changed"),
    once(document.modelContext, "toolchange"),
  ];
  window[0].document.forms[0].setAttribute("toolname", "renamed");
  await Promise.all(heard);
}

/** Starts a call that waits for the person, and keeps its outcome in `result`. */
export async function startCall(name) {
  const owner = window[0];
  owner.document.forms[0].removeAttribute("toolautosubmit");
  await drained();
  const activated = once(owner, "toolactivated");
  window.result = call(name, { q: "waiting" }).catch((error) => error.name);
  await activated;
  return owner.getComputedStyle(owner.document.forms[0]).order;
}
