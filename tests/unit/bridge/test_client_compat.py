import copy
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pywebmcp.host.bridge.client_compat import alias, offer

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
