// Runs after HELPERS in tests/support/bridge.py, which defines `context` and `tool`.
let runs = 0;
tool("work", (_, client) => {
  client.reportProgress(1, 2, "half");
  client.log("debug", "hidden");
  client.log("warning", { step: 1 }, "worker");
  client.reportProgress(2, 2);
  return "worked";
});
tool("interview", async (_, client) => {
  runs++;
  const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
  const { content } = await client.elicitInput({ message: "Who?", requestedSchema });
  const messages = [{ role: "user", content: { type: "text", text: content.name } }];
  const [sampled, { roots }] = await Promise.all([
    client.createMessage({ messages, maxTokens: 9 }),
    client.listRoots(),
  ]);
  return `${sampled.content.text} in ${roots[0].uri}, run ${runs}`;
});
const aborted = Promise.withResolvers();
tool(
  "hang",
  (_, client) =>
    new Promise(() => {
      client.signal.onabort = () => aborted.resolve("aborted");
      client.reportProgress(1);
    }),
);
tool("aborted", () => aborted.promise);
tool("grow", () => {
  tool("grown", () => "new");
  return "grew";
});
tool("touch", () => {
  context.notifyResourceUpdated("note://1");
  return "touched";
});
tool("nothing", () => ({ value: null, list: [null] }));
context.registerResource({
  uri: "note://{id}",
  name: "note",
  read: (url, { id }) => ({ contents: [{ uri: url.href, text: `Note ${id}` }] }),
});
context.registerPrompt({
  name: "greet",
  argsSchema: { type: "object", properties: { who: { type: "string" } } },
  complete: ({ value }) => [`${value}orld`],
  get: ({ who }) => ({ messages: [{ role: "user", content: { type: "text", text: `Hi ${who}` } }] }),
});
