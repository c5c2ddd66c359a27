"""Zod 3, Zod 4 and another Standard Schema, as the page's own libraries.

tests/js/schemas.test.js and zod3.test.js have the conversions.
"""

import pytest

from support.visit import Scenarios

scenarios = Scenarios(__file__)


@pytest.mark.parametrize(("z", "form"), [("z3", "shape"), ("z4", "object")])
def test_schemas_are_listed_and_parsed_both_ways(awake, z, form):
    listed, results = awake.call(scenarios.listAndCall, z, form)
    assert listed["inputSchema"]["required"] == ["query"]
    item = listed["outputSchema"]["properties"]["found"]["items"]
    assert item["properties"] == {"n": {"type": "number", "maximum": 50}}
    assert results[0]["structuredContent"] == {"found": [{"n": 10}]}
    refined, missing, large = (result["content"][0]["text"] for result in results[1:])
    assert refined == 'Invalid arguments for "t": query: Not that'
    assert missing.startswith('Invalid arguments for "t": query: ')
    assert large.startswith('Invalid result from "t": found.0.n: ')


def test_the_server_follows_the_references_of_a_recursive_field_whatever_its_name(awake):
    good, bad = awake.call(scenarios.useRecursiveFields, ["tree", "a/b", "a~1b", "50% $&"])
    assert good == "t"
    assert bad.startswith('Invalid arguments for "t": a/b.kids.0.kids: ')


def test_any_standard_schema_that_offers_json_schema_works(awake):
    assert awake.call(scenarios.useValibot) == [
        {"n": {"type": "number", "default": 3}},
        "6",
        'Invalid arguments for "t": n: Invalid type: Expected number but received "x"',
    ]


def test_data_with_a_list_named_content_is_parsed_whole(awake):
    result = awake.run("""
        const outputSchema = { content: z4.array(z4.object({ id: z4.number() })), totalPages: z4.number() };
        mc.registerTool(tool("t", () => ({ content: [{ id: 7 }], totalPages: 1 }), { outputSchema }));
        return mc.callTool({ name: "t" });
    """)
    assert result["structuredContent"] == {"content": [{"id": 7}], "totalPages": 1}
