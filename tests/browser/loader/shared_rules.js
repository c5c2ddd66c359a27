// The parts of test_shared_rules.py that run in the page.

/** Load our script in a new frame. It waits for the page's own Python, so nothing here starts one. */
async function loadInFrame() {
  const { contentWindow: child } = await frame("", { srcdoc: "<!doctype html>" });
  const script = Object.assign(child.document.createElement("script"), { src: "/webmcp/webmcp.js" });
  Object.assign(script.dataset, { webmcpBoot: "host", webmcpAutoInitialize: "false" });
  child.document.head.append(script);
  await once(script, "load");
  return child;
}

/** Whether a frame's loader accepts a message from its parent. It serialises only what it passes to Python. */
function accepts(child, channel, origin) {
  let isSerialised = false;
  const payload = {
    toJSON() {
      isSerialised = true;
    },
  };
  const data = { channel, type: "mcp", direction: "client-to-server", payload };
  child.dispatchEvent(new MessageEvent("message", { data, origin, source: window }));
  return isSerialised;
}

export async function admitEachSender(cases) {
  const child = await loadInFrame();
  child.WebMCP.initializeWebModelContext();
  return cases.map(({ own, sender }) => {
    // HTML lets a page replace `window.origin`, so one frame can have each origin in turn.
    child.origin = own;
    return { own, sender, admitted: accepts(child, "mcp-iframe", sender) };
  });
}

export async function listEachHint(cases) {
  for (const [index, { hint, given }] of cases.entries()) {
    await document.modelContext.registerTool(
      tool(`t${index}`, undefined, { annotations: { [hint]: given } }),
    );
  }
  const tools = await document.modelContext.getTools();
  return cases.map((each, index) => ({
    ...each,
    standard: tools.find(({ name }) => name === `t${index}`).annotations[each.hint] ?? null,
  }));
}

export function registerEachUri(cases) {
  const errors = {};
  for (const { uri } of cases) {
    try {
      mc.registerResource({ uri, name: "resource", read() {} });
    } catch (error) {
      errors[uri] = `${error.name}: ${error.message}`;
    }
  }
  return {
    plain: mc.listResources().map(({ uri }) => uri),
    templates: mc.listResourceTemplates().map(({ uriTemplate }) => uriTemplate),
    errors,
  };
}
