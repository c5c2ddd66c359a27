// Runs after HELPERS in tests/support/bridge.py, which defines `tool` and `takes`.
const element = (name, properties) => Object.assign(document.createElement(name), properties);

/** Registers a tool that passes its one argument to `act`, and then returns "done". */
function action(name, key, act) {
  const execute = async (input) => {
    await act(input[key]);
    return "done";
  };
  tool(name, execute, takes(key));
}

tool("confirm", () => `confirmed: ${confirm("Delete it?")}`);
tool("prompt", () => `name: ${prompt("Your name?", "nobody")}`);
action("alert", "text", (text) => alert(text));
action("flood", "text", (text) => {
  for (let count = 0; count < 22; count++) alert(text);
});
action("popup", "url", (url) => void open(url));
action("link", "url", (href) => element("a", { href, download: "" }).click());
action("export", "name", (download) =>
  element("a", { href: URL.createObjectURL(new Blob(["a,b"])), download }).click(),
);
action(
  "embed",
  "url",
  (src) => new Promise((onload) => document.documentElement.append(element("iframe", { src, onload }))),
);
