// The parts of test_values_and_limits.py that run in the page.

export async function echoAwkwardValues() {
  const small = '{"a":null,"__proto__":{"b":null},"max":9007199254740991,"text":"\\ud800 \\u0000 \\udc00😀"}';
  const long = small.replace("😀", "😀é".repeat(5000));
  mc.registerTool(tool("echo", (args) => args, { inputSchema: { required: ["a", "__proto__"] } }));
  const client = wire(),
    seen = [];
  for (const text of [small, long]) {
    const args = JSON.parse(text),
      [listed] = await document.modelContext.getTools();
    const results = [
      await mc.callTool({ name: "echo", arguments: args }),
      (await client.call("echo", args)).result,
    ];
    for (const { structuredContent, content } of results)
      seen.push(
        JSON.stringify(structuredContent) === text,
        JSON.stringify(JSON.parse(content[0].text)) === text,
      );
    seen.push((await document.modelContext.executeTool(listed, args)) === text);
  }
  return seen;
}

export async function sendWhatIsNotJson() {
  const cycle = {},
    client = wire();
  cycle.self = cycle;
  mc.registerTool(tool("cycle", () => cycle));
  const replies = [await client.call("cycle", cycle), await client.call("cycle", { n: 1n })];
  for (const junk of [undefined, null, 7, "text", [], { id: null, method: 5 }]) client.send(junk);
  replies.push(
    await client.request(5),
    await client.request("tools/call", []),
    await client.request("nothing"),
  );
  return [...replies, await client.call("cycle")];
}

export async function sendAndReturn(fits, tooMuch) {
  const nest = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels)),
    client = wire();
  const make = ({ text, times, levels }) => (text ? text.repeat(times) : nest(levels));
  mc.provideContext({ tools: [tool("take"), tool("give", () => ({ content: [], value: make(tooMuch) }))] });
  return [
    (await client.call("take", { value: make(fits) })).result.content[0].text,
    (await client.call("take", { value: make(tooMuch) })).error.message,
    (await client.call("give")).result.content[0].text,
    await failure(() => mc.callTool({ name: "take", arguments: { value: make(tooMuch) } })),
  ];
}

export async function registerTooManyTools() {
  for (let n = 0; n < 10000; n++) mc.registerTool(tool(`t${n}`));
  const refusal = await failure(() => mc.registerTool(tool("more")));
  const tools = Array.from({ length: 10001 }, (_, n) => tool(`u${n}`));
  await failure(() => mc.provideContext({ tools }));
  const listed = (await wire().request("tools/list")).result.tools;
  return [refusal, listed.length, listed[0].name];
}

export async function makeTooManyCalls() {
  mc.provideContext({ tools: [tool("never", () => deferred().promise), tool("quick")] });
  const client = wire();
  for (let id = 0; id < 1000; id++)
    client.send({ jsonrpc: "2.0", id, method: "tools/call", params: { name: "never" } });
  const refused = await client.call("quick");
  client.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 7 } });
  return [refused.error.message, (await client.call("quick")).result.content[0].text];
}

export async function callWithLoopingSchema() {
  const inputSchema = { $defs: { a: { $ref: "#/$defs/b" }, b: { $ref: "#/$defs/a" } }, $ref: "#/$defs/a" };
  mc.provideContext({ tools: [tool("loop", undefined, { inputSchema }), tool("fine")] });
  const client = await connect();
  return `${await client.text("loop")} ${await client.text("fine")}`;
}

const longText = 'é "😀"\n\ud800\0'.repeat(2000);

/** Return what each caller got, with "LONG" for each long string that arrived unchanged. */
export async function returnLongStrings() {
  let reads = 0;
  const block = { type: "text", text: longText };
  const changing = {
    get content() {
      reads++;
      return [{ toJSON: () => block }, { type: "text", text: "1-2-3-4:0" }];
    },
  };
  const structured = () => ({ content: [], structuredContent: { a: longText } });
  const outputSchema = { type: "object", properties: { a: { maxLength: 100 } } };
  const tools = [
    tool("blocks", () => changing),
    tool("string", () => longText),
    tool("structured", structured),
    tool("invalid", () => ({ content: [{ type: "image", data: longText }] })),
    tool("checked", structured, { outputSchema }),
  ];
  mc.provideContext({ tools });
  const client = wire();
  const results = {};
  for (const { name } of tools) results[name] = (await client.call(name)).result;
  results.page = await mc.callTool({ name: "string" });

  const [near, far] = linkedTransports();
  WebMCP.cleanupWebModelContext();
  WebMCP.initializeWebModelContext({ transport: { create: () => far } });
  mc.provideContext({ tools });
  results.custom = await (await connect({ transport: near })).callTool({ name: "string" });
  return JSON.stringify({ ...results, reads }, (_, value) => (value === longText ? "LONG" : value));
}
