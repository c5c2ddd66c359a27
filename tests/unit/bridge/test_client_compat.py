import copy
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from pywebmcp.core.registry import Entry
from pywebmcp.devtools.bridge.client_compat import alias, offer
from pywebmcp.mcp.listing import describe
from pywebmcp.schema import subschemas, upgrade

OBJECT = {"type": "object"}


NAMES = st.text("a_.- é😀\n", max_size=70)


@given(NAMES, NAMES)
def test_aliases_are_acceptable_and_distinct(one, other):
    assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", alias(one))
    assert (alias(one) == alias(other)) == (one == other)


def test_an_alias_is_the_same_in_every_release():
    assert alias("cart.add") == "cart_add_5d7de736"
    assert alias("cart_add") == "cart_add"


def test_a_real_name_takes_precedence_over_an_alias():
    result = offer([{"name": "a.b"}, {"name": alias("a.b")}])
    assert result.real_names == {alias("a.b"): alias("a.b")}
    assert "'a.b' is left out" in result.warnings[0]


def test_what_would_fail_a_whole_list_is_repaired():
    tool = {
        "name": "t",
        "description": None,
        "inputSchema": {"properties": {"any": True, "none": False}},
        "outputSchema": {"type": "array"},
        "annotations": {"readOnlyHint": "yes", "idempotentHint": True},
    }
    result = offer([tool])
    assert result.tools == [
        {
            "name": "t",
            "inputSchema": {"type": "object", "properties": {"any": {}, "none": {"not": {}}}},
            "annotations": {"idempotentHint": True},
        }
    ]
    assert len(result.warnings) == 2


@pytest.mark.parametrize(
    ("schema", "warning"),
    [
        ({"oneOf": [OBJECT]}, "oneOf at the top"),
        ({"properties": {"tags[]": {}}}, "parameter 'tags[]'"),
        ({"properties": {"a": {"anyOf": [{"type": "array"}]}}}, "inputSchema.properties.a.anyOf.0"),
        ({"required": True}, "is left out"),
        ([], "is left out"),
    ],
)
def test_schemas_that_clients_refuse_get_one_warning(schema, warning):
    (only,) = offer([{"name": "t", "inputSchema": schema}]).warnings
    assert warning in only


def test_an_output_schema_needs_an_explicit_type():
    result = offer([{"name": "t", "outputSchema": {"properties": {}}}])
    assert result.tools == [{"name": "t", "inputSchema": OBJECT}]


def test_a_valid_tool_passes_untouched():
    properties = {"anyOf": {"type": "array", "items": OBJECT}, "b": {"default": {"type": "array"}}}
    tool = {"name": "t", "inputSchema": {**OBJECT, "properties": properties}, "outputSchema": OBJECT}
    result = offer([copy.deepcopy(tool)])
    assert (result.tools, result.warnings) == ([tool], [])


@pytest.mark.parametrize("is_repaired_by_page", [False, True])
def test_each_repair_is_a_warning_with_its_place(is_repaired_by_page):
    schema = {**OBJECT, "properties": {"a": {"required": True}}}
    tool = {"name": "t", "inputSchema": schema, "outputSchema": schema}
    listed = describe([Entry("tool", tool, print)], modern=False) if is_repaired_by_page else [tool]
    result = offer(listed)
    repaired = {**OBJECT, "properties": {"a": {}}, "required": ["a"]}
    assert result.tools == [{"name": "t", "inputSchema": repaired, "outputSchema": repaired}]
    assert [warning.partition(",")[0] for warning in result.warnings] == [
        f"Tool 't' has \"required\": true at {member}.properties.a"
        for member in ("inputSchema", "outputSchema")
    ]


@pytest.mark.parametrize(
    ("field", "listed"),
    [
        ({"type": "text", "title": "A"}, {"title": "A"}),
        ({"type": ["string", "text"]}, {}),
        ({"type": "string", "description": None}, {"type": "string"}),
        ({"minLength": -1}, {}),
        ({"items": [1]}, {}),
        ({"anyOf": [OBJECT, "string"]}, {"anyOf": [OBJECT, {}]}),
        ({"properties": {"b": "string"}}, {"properties": {"b": {}}}),
        ({"properties": ["b"]}, {}),
        ({"$ref": "#/nowhere"}, {}),
        ({"$schema": "urn:mine"}, {}),
    ],
)
def test_a_part_that_cannot_be_repaired_does_not_reach_the_client(field, listed):
    schema = {**OBJECT, "properties": {"a": field}}
    result = offer([{"name": "t", "inputSchema": schema, "outputSchema": schema}])
    assert result.tools == [{"name": "t", "inputSchema": {**OBJECT, "properties": {"a": listed}}}]
    of_input, of_output = result.warnings
    assert "at inputSchema.properties.a." in of_input
    assert "at outputSchema.properties.a." in of_output


KEYWORDS = st.sampled_from(
    sorted({*subschemas.VALIDATED_KEYWORDS, "type", "required", "dependencies", "$ref", "$id", "$schema"})
)
WORDS = st.sampled_from(["object", "#", "#a", "#/properties/a/items/0", "http://[", "urn:a", "a"])
DIALECTS = st.sampled_from([f"http://{name}#" for name in upgrade.DRAFTS])
FIELDS = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 1) | WORDS | DIALECTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYWORDS, inner, max_size=4),
)


@given(st.dictionaries(KEYWORDS, FIELDS), DIALECTS)
def test_whatever_is_listed_passes_the_metaschema(field, dialect):
    (tool,) = offer([{"name": "t", "inputSchema": {"$schema": dialect, "properties": {"a": field}}}]).tools
    Draft202012Validator.check_schema(tool["inputSchema"], format_checker=None)


def test_javascript_patterns_and_local_references_are_valid():
    properties = {"a": {"pattern": r"^\p{L}(?<x>.)$"}, "b": {"$ref": "#/properties/a"}, "c": {"$ref": "#"}}
    assert offer([{"name": "t", "inputSchema": {"properties": properties}}]).warnings == []
