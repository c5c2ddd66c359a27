// The parts of test_zod.py that run in the page.

export async function listAndCall(zod, form) {
  const z = window[zod];
  const wrap = (shape) => (form === "object" ? z.object(shape) : shape);
  const inputSchema = wrap({
    query: z
      .string()
      .min(2)
      .describe("What to find")
      .refine((text) => text !== "no", "Not that"),
    limit: z.number().int().min(1).max(100).default(10),
    kind: z.enum(["a", "b"]).optional(),
  });
  const outputSchema = wrap({ found: z.array(z.object({ n: z.number().max(50) })) });
  const execute = ({ limit }) => ({ content: [], structuredContent: { found: [{ n: limit }] } });
  mc.registerTool(tool("t", execute, { inputSchema, outputSchema }));
  const client = await connect(),
    [listed] = (await client.listTools()).tools;
  const calls = [{ query: "ok" }, { query: "no" }, {}, { query: "ok", limit: 99 }];
  return [listed, await Promise.all(calls.map((args) => client.callTool({ name: "t", arguments: args })))];
}

export async function useRecursiveFields(fields) {
  const tree = z4.object({
    get kids() {
      return z4.array(tree);
    },
  });
  const each = (value) => Object.fromEntries(fields.map((name) => [name, value]));
  mc.registerTool(tool("t", undefined, { inputSchema: each(tree) }));
  const client = await connect();
  return [
    await client.text("t", each({ kids: [{ kids: [] }] })),
    await client.text("t", { ...each({ kids: [] }), "a/b": { kids: [{}] } }),
  ];
}

export async function useValibot() {
  const { toStandardJsonSchema, v } = window;
  const inputSchema = toStandardJsonSchema(v.object({ n: v.optional(v.number(), 3) }));
  mc.registerTool(tool("t", ({ n }) => n * 2, { inputSchema }));
  const client = await connect();
  return [
    mc.listTools()[0].inputSchema.properties,
    await client.text("t"),
    await client.text("t", { n: "x" }),
  ];
}
