// Validation of values that grow. Each case gives a schema and a value for a size.
{
  const range = (size, make) => Array.from({ length: size }, (_, n) => make(n));
  const objects = (size) => range(size, (id) => ({ id }));
  const names = (size) => range(size, (n) => `name${n}`);

  const branch = (op) => ({
    properties: { args: { items: { $ref: "#/properties/value" } }, op: { const: op } },
    required: ["op"],
  });
  const leaf = { properties: { name: { type: "string" } }, required: ["name"] };
  const branches = [...["and", "or", "not"].map(branch), leaf];
  const expression = (depth, name) =>
    depth
      ? { args: [expression(depth - 1, name)], op: ["and", "or", "not"][depth % 3] }
      : { name, op: "leaf" };

  const cases = {
    uniqueItems: (size) => ({ schema: { uniqueItems: true }, value: objects(size) }),
    unevaluatedItems: (size) => ({ schema: { unevaluatedItems: { type: "object" } }, value: objects(size) }),
    unevaluatedProperties: (size) => ({
      schema: { unevaluatedProperties: { type: "number" } },
      value: Object.fromEntries(names(size).map((name) => [name, 1])),
    }),
    enum: (size) => ({ schema: { items: { enum: names(size) } }, value: names(size) }),
    anyOf: (depth) => ({ schema: { anyOf: branches }, value: expression(depth, "a") }),
    oneOf: (depth) => ({ schema: { oneOf: branches }, value: expression(depth, 1), isError: true }),
    python: (depth) => ({ tool: "search", value: expression(depth, "a") }),
  };

  /** Return the milliseconds of each of `rounds` calls, after one to warm up. */
  window.validationTimes = async (kind, size, rounds) => {
    const { schema, value, tool: name = `${kind}${size}`, isError = false } = cases[kind](size);
    const inputSchema = { type: "object", properties: { value: schema } };
    if (schema) await register([{ ...echoTool(name), inputSchema, execute: () => textResult("") }]);
    const call = async () =>
      expect(Boolean((await client.callTool({ name, arguments: { value } })).isError), isError);
    await call();
    const times = [];
    while (times.length < rounds) times.push(await meanTime(1, call));
    return times;
  };
}
