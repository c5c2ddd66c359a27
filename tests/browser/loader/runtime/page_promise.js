// Scenarios for test_page_promise.py.

/** Use each kind of tool through an MCP client, and return the answers. */
export async function useTools() {
  const installed = Promise;
  const members = () => [Promise, Promise.prototype].flatMap(Object.getOwnPropertyNames).join();
  const before = members();

  await mc.registerTool(
    tool("javascript", () => new Promise((resolve) => setTimeout(resolve, 0, "resolved"))),
  );
  await mc.registerTool(tool("rejecting", () => Promise.reject(new Error("rejected"))));
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    event.respondWith(Promise.resolve("submitted"));
  };
  const client = await connect();
  await WebMCP.runPython("import pywebmcp\n@pywebmcp.tool\ndef added() -> str:\n    return 'added'");

  const answers = { runPython: await failure(() => WebMCP.runPython("1 / 0")) };
  for (const name of ["javascript", "rejecting", "awaiting", "blocking", "added", "form"]) {
    answers[name] = await client.text(name, {});
  }
  return { ...answers, isUnchanged: Promise === installed && members() === before };
}
