// The JavaScript side of a page that the inspector is opened on.

const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

mc.registerTool(tool("echo", (args) => args, { description: MARKUP }));
mc.registerTool(tool("markup", () => MARKUP));
mc.registerTool(
  tool("throws", function brokenTool() {
    throw Error("It broke");
  }),
);
mc.registerTool(
  tool("ask_model", async (_args, client) => {
    const messages = [{ role: "user", content: { type: "text", text: "Name a colour" } }];
    return (await client.createMessage({ messages, maxTokens: 9 })).content.text;
  }),
);
mc.registerTool(
  tool(
    "open_url",
    async ({ url }, client) => (await client.elicitInput({ mode: "url", message: "Go", url })).action,
    {
      inputSchema: { properties: { url: { type: "string" } } },
    },
  ),
);
mc.registerTool(
  tool("endless", undefined, {
    inputSchema: {
      $defs: { union: { anyOf: [{ $ref: "#/$defs/union" }, { type: "string" }] } },
      properties: { self: { $ref: "#" }, union: { $ref: "#/$defs/union" } },
      required: ["self", "union"],
    },
  }),
);
window.counted = 0;
mc.registerTool(tool("count", () => `call ${++window.counted}`));
const oneShot = mc.registerTool(
  tool("one_shot", () => {
    oneShot.unregister();
    return "gone";
  }),
);

// Each of these is refused, and the page hides that.
failure(() => mc.registerTool(tool("two words")));
failure(() => mc.provideContext({ tools: [{ name: "no_execute" }] }));
failure(() => document.modelContext.registerTool(tool("shared"), { exposedTo: ["http://plain.example"] }));
mc.registerTool(tool("bad_schema", undefined, { inputSchema: { type: "string" } }));

window.violations = [];
addEventListener("securitypolicyviolation", (event) => window.violations.push(event.violatedDirective));
window.keys = [];
addEventListener("keydown", (event) => window.keys.push(event.key));
