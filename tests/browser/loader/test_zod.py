"""Zod 3, Zod 4 and another Standard Schema, as the page's own libraries."""

import pytest

from support.visit import Scenarios

scenarios = Scenarios(__file__)


ZODS = pytest.mark.parametrize("z", ["z3", "z4"])


@ZODS
@pytest.mark.parametrize("form", ["shape", "object"])
def test_schemas_are_listed_and_parsed_both_ways(awake, z, form):
    listed, results = awake.call(scenarios.listAndCall, z, form)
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
    references, good, bad = awake.call(scenarios.useRecursiveFields, names)
    assert references == [f"#/properties/{name}" for name in ("tree", "a~1b", "a~01b", "50%25%20%24%26")]
    assert good == "t"
    assert bad.startswith('Invalid arguments for "t": a/b.kids.0.kids: ')


def test_zod_3_types_keep_their_meaning(visit):
    assert visit.open(libs=["schemas"]).call(scenarios.convertZod3Types) == {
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
    assert app.call(scenarios.useValibot) == [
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


def test_data_with_a_list_named_content_is_parsed_whole(awake):
    result = awake.run("""
        const outputSchema = { content: z4.array(z4.object({ id: z4.number() })), totalPages: z4.number() };
        mc.registerTool(tool("t", () => ({ content: [{ id: 7 }], totalPages: 1 }), { outputSchema }));
        return mc.callTool({ name: "t" });
    """)
    assert result["structuredContent"] == {"content": [{"id": 7}], "totalPages": 1}
