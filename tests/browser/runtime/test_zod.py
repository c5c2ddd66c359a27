"""Zod 3, Zod 4 and another Standard Schema, as the page's own libraries."""

import pytest

ZODS = pytest.mark.parametrize("z", ["z3", "z4"])


@ZODS
@pytest.mark.parametrize("wrap", ["", "z.object"], ids=["shape", "object"])
def test_schemas_are_listed_and_parsed_both_ways(awake, z, wrap):
    listed, results = awake.run(f"""
        const z = {z};
        const inputSchema = {wrap}({{
          query: z.string().min(2).describe("What to find").refine((text) => text !== "no", "Not that"),
          limit: z.number().int().min(1).max(100).default(10),
          kind: z.enum(["a", "b"]).optional(),
        }});
        const outputSchema = {wrap}({{ found: z.array(z.object({{ n: z.number().max(50) }})) }});
        const execute = ({{ limit }}) => ({{ content: [], structuredContent: {{ found: [{{ n: limit }}] }} }});
        mc.registerTool(tool("t", execute, {{ inputSchema, outputSchema }}));
        const client = await connect(), [listed] = (await client.listTools()).tools;
        const calls = [{{ query: "ok" }}, {{ query: "no" }}, {{}}, {{ query: "ok", limit: 99 }}];
        return [listed, await Promise.all(calls.map((args) => client.callTool({{ name: "t", arguments: args }})))];
    """)
    assert listed["inputSchema"]["required"] == ["query"]
    assert listed["inputSchema"]["properties"] == {
        "query": {"type": "string", "minLength": 2, "description": "What to find"},
        "limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 10},
        "kind": {"type": "string", "enum": ["a", "b"]},
    }
    item = listed["outputSchema"]["properties"]["found"]["items"]
    assert item["properties"] == {"n": {"type": "number", "maximum": 50}}
    assert results[0]["structuredContent"] == {"found": [{"n": 10}]}
    refined, missing, large = (result["content"][0]["text"] for result in results[1:])
    assert refined == 'Invalid arguments for "t": query: Not that'
    assert missing.startswith('Invalid arguments for "t": query: ')
    assert large.startswith('Invalid result from "t": found.0.n: ')


def test_a_recursive_field_of_a_shape_refers_to_itself_whatever_its_name(awake):
    names = ["tree", "a/b", "a~1b", "50% $&"]
    references, good, bad = awake.run(
        """
        const tree = z4.object({ get kids() { return z4.array(tree) } });
        const each = (value) => Object.fromEntries(given.map((name) => [name, value]));
        mc.registerTool(tool("t", undefined, { inputSchema: each(tree) }));
        const client = await connect(), { properties } = (await client.listTools()).tools[0].inputSchema;
        return [
          given.map((name) => properties[name].properties.kids.items.$ref),
          await client.text("t", each({ kids: [{ kids: [] }] })),
          await client.text("t", { ...each({ kids: [] }), "a/b": { kids: [{}] } }),
        ];
        """,
        names,
    )
    assert references == [f"#/properties/{name}" for name in ("tree", "a~1b", "a~01b", "50%25%20%24%26")]
    assert good == "t"
    assert bad.startswith('Invalid arguments for "t": a/b.kids.0.kids: ')


def test_zod_3_types_keep_their_meaning(visit):
    assert visit.open(libs=["schemas"]).run("""
        const z = z3;
        mc.registerTool(tool("t", undefined, { inputSchema: {
          union: z.union([z.literal(1), z.boolean()]),
          nullable: z.string().email().nullable(),
          record: z.record(z.number().gt(0)),
          tuple: z.tuple([z.null()]),
          list: z.array(z.string().regex(/^a/)).max(2),
          strict: z.object({}).strict(),
          piped: z.string().transform(Number).pipe(z.number()),
          native: z.nativeEnum({ A: 0, 0: "A" }),
        } }));
        return mc.listTools()[0].inputSchema.properties;
    """) == {
        "union": {"anyOf": [{"const": 1}, {"type": "boolean"}]},
        "nullable": {"anyOf": [{"type": "string", "format": "email"}, {"type": "null"}]},
        "record": {"type": "object", "additionalProperties": {"type": "number", "exclusiveMinimum": 0}},
        "tuple": {"type": "array", "prefixItems": [{"type": "null"}]},
        "list": {"type": "array", "items": {"type": "string", "pattern": "^a"}, "maxItems": 2},
        "strict": {"type": "object", "properties": {}, "required": [], "additionalProperties": False},
        "piped": {"type": "string"},
        "native": {"enum": [0]},
    }
    assert visit.downloads == ["/webmcp/webmcp.js"]


def test_any_standard_schema_that_offers_json_schema_works(app):
    assert app.run("""
        const inputSchema = toStandardJsonSchema(v.object({ n: v.optional(v.number(), 3) }));
        mc.registerTool(tool("t", ({ n }) => n * 2, { inputSchema }));
        const client = await connect();
        return [mc.listTools()[0].inputSchema.properties, await client.text("t"), await client.text("t", { n: "x" })];
    """) == [
        {"n": {"type": "number", "default": 3}},
        "6",
        'Invalid arguments for "t": n: Invalid type: Expected number but received "x"',
    ]


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ("z3.union([z3.object({}), z3.object({})])", "its root is not an object"),
        ("z4.union([z4.object({}), z4.object({})])", "its root is not an object"),
        ("{ when: z3.date() }", "ZodDate cannot be converted"),
        ("{ tree: z3.lazy(z3.string) }", "ZodLazy cannot be converted"),
        ("{ when: z4.date() }", "Date cannot be represented"),
        ("v.object({})", "it lacks ~standard.jsonSchema"),
    ],
)
def test_a_schema_that_cannot_be_listed_is_refused_with_the_cause(awake, schema, cause):
    message = awake.run(
        f"return failure(() => mc.registerTool(tool('t', undefined, {{inputSchema: {schema}}})))"
    )
    assert message.startswith(f'TypeError: The tool "t" has an unusable inputSchema: {cause}')
