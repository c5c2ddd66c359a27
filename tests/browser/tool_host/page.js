// Scenarios for test_page.py.

export async function roundTrip() {
  const bytes = Uint8Array.of(9, 0, 255);
  const sent = { view: bytes.subarray(1), list: [bytes.buffer, undefined], data: { $bytes: "AA==" } };
  const [seen, back] = await WebMCP.callPython("relay", "echo", sent);
  return [seen, back.view instanceof Uint8Array && [...back.view], back.data];
}

export async function failures() {
  WebMCP.expose("throws", async () => Promise.reject(Error("No basket.")));
  WebMCP.expose("body", () => document.body);
  const calls = [
    ["divide", 1, 0],
    ["divide", new Map()],
    ["missing"],
    ["relay", "throws"],
    ["relay", "body"],
    ["relay", "missing"],
    ["post", "/dropped?secret=1"],
  ];
  return Promise.all(calls.map((call) => failure(() => WebMCP.callPython(...call))));
}

/** Have Python post to a relative address, while the page has a cookie and the base address /api/. */
export async function post(url) {
  await cookieStore.set("token", "a%20b");
  const base = document.head.appendChild(Object.assign(document.createElement("base"), { href: "/api/" }));
  const [status, seen, content] = await WebMCP.callPython("post", url).finally(() => base.remove());
  return [status, seen && JSON.parse(seen), [...content]];
}

export function hang() {
  window.abort = new AbortController();
  mc.callTool({ name: "hang" }, { signal: window.abort.signal }).catch(() => {});
}

/** Notes in `sessionStorage` the order in which the result arrives and the navigation begins. */
export function leave(caller) {
  const note = (text) => sessionStorage.setItem("order", `${sessionStorage.getItem("order") ?? ""}${text};`);
  sessionStorage.clear();
  navigation.addEventListener("navigate", () => note("navigate"), { once: true });
  const args = { url: `#${caller}` };
  const called =
    caller === "client"
      ? wire()
          .call("leave", args)
          .then((response) => response.result)
      : mc.callTool({ name: "leave", arguments: args });
  called.then((result) => note(result.content[0].text));
}

/** Start a call that asks the page for its name after `release()`. Resolves once the call waits for that. */
export function beginAsking(name) {
  return new Promise((resolve, reject) => {
    WebMCP.expose("name", () => name);
    WebMCP.expose("hold", () => {
      resolve();
      return new Promise((release) => Object.assign(window, { release }));
    });
    window.asked = WebMCP.callPython("name_after_holding");
    window.asked.catch(reject);
  });
}

export async function leaveAsBrowsersAgent(url) {
  const context = document.modelContext;
  const leave = (await context.getTools()).find(({ name }) => name === "leave");
  context.executeTool(leave, { url }).then((result) => sessionStorage.setItem("result", result));
}
