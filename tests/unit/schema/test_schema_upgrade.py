"""Rewriting older drafts as 2020-12."""

import copy

import pytest
from jsonschema import Draft7Validator, Draft202012Validator
from jsonschema.validators import validator_for

from pywebmcp.core.registry import Entry
from pywebmcp.schema.upgrade import upgrade
from support.endpoint import Endpoint

DRAFT_4 = {"$schema": "http://json-schema.org/draft-04/schema#"}
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
DRAFT_2019 = {"$schema": "https://json-schema.org/draft/2019-09/schema"}
STRING = {"type": "string"}
PAIR = {"items": [STRING], "additionalItems": {"type": "number"}}


def refers(target):
    return {"properties": {"a": {"$ref": target}}}


@pytest.mark.parametrize("is_output", [False, True])
@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        (DRAFT_7 | PAIR, ["a", 1], ["a", "b"]),
        (DRAFT_7 | {"items": [], "additionalItems": False}, [], [1]),
        (DRAFT_7 | PAIR | {"contains": STRING}, ["a", 1], ["a", "b"]),
        (DRAFT_7 | PAIR | refers("#/items/0"), {"a": "b"}, {"a": 1}),
        (DRAFT_7 | PAIR | refers("#/additionalItems"), {"a": 1}, {"a": "b"}),
        (DRAFT_7 | PAIR | {"$id": "urn:a"} | refers("urn:a#/items/0"), {"a": "b"}, {"a": 1}),
        (DRAFT_7 | {"x": {"a/b c": PAIR}} | refers("#/x/a~1b%20c"), {"a": ["b"]}, {"a": [1]}),
        (DRAFT_7 | {"items": {"$id": "urn:b", **PAIR, **refers("#/items/0")}}, [{"a": ""}], [{"a": 1}]),
        (DRAFT_7 | {"definitions": {"s": {"$id": "#s", **STRING}}} | refers("#s"), {"a": ""}, {"a": 1}),
        (DRAFT_7 | {"$ref": "#/items/0", "items": [STRING], "maxLength": 1}, "long", 1),
        (DRAFT_7 | {"dependencies": {"required": ["b"]}}, {"b": 1}, {"required": 1}),
        (DRAFT_7 | {"dependencies": {"b": STRING}} | refers("#/dependencies/b"), {"a": ""}, {"b": 1}),
        (DRAFT_4 | {"minimum": 0, "exclusiveMinimum": True, "maximum": 1, "exclusiveMaximum": False}, 1, 0),
        (DRAFT_2019 | {"items": [STRING], "unevaluatedItems": False}, ["a"], ["a", "b"]),
        (
            DRAFT_2019 | {"$recursiveAnchor": True, "type": "array", "items": {"$recursiveRef": "#"}},
            [[]],
            [1],
        ),
    ],
)
def test_the_meaning_is_kept(schema, valid, invalid, is_output):
    original = copy.deepcopy(schema)
    upgraded, _ = upgrade(schema, is_output=is_output)
    assert schema == original
    assert "$schema" not in upgraded
    Draft202012Validator.check_schema(upgraded)
    for validator in (validator_for(schema)(schema), Draft202012Validator(upgraded)):
        assert (validator.is_valid(valid), validator.is_valid(invalid)) == (True, False)


def test_a_result_fits_for_a_client_that_validates_by_draft_7():
    assert Draft7Validator(upgrade(PAIR, is_output=True)[0]).is_valid(["a", 1])


def test_required_moves_to_the_object_at_any_depth():
    inner = {"required": True, "properties": {"b": {"required": True}, "c": {"required": False}}}
    upgraded, repairs = upgrade({"properties": {"a": inner, "z": {"required": True}}, "required": ["z"]})
    assert upgraded == {
        "properties": {"a": {"properties": {"b": {}, "c": {}}, "required": ["b"]}, "z": {}},
        "required": ["z", "a"],
    }
    assert [repair["path"][-1] for repair in repairs] == ["a", "b", "c", "z"]


def test_data_that_looks_like_a_keyword_is_left_alone():
    data = {"required": True, "items": [{}], "exclusiveMinimum": True, **DRAFT_7}
    field = {"enum": [data], "const": data, "default": data, "examples": [data], "x-widget": data}
    schema = {"properties": {"items": field, "required": True, "exclusiveMinimum": True, "$schema": STRING}}
    assert upgrade(schema) == (schema, [])


def test_the_server_lists_the_repaired_schema_and_validates_by_it():
    endpoint = Endpoint("2025-11-25")
    descriptor = {"name": "old", "inputSchema": {"properties": {"a": {**STRING, "required": True}}}}
    endpoint.pipeline.registry.add(Entry("tool", descriptor, lambda _, __, call: call.finish("done")))
    listed = endpoint.request("tools/list")["result"]["tools"][-1]
    assert listed["inputSchema"] == {"type": "object", "properties": {"a": STRING}, "required": ["a"]}
    for arguments, text in [({}, "'a' is a required"), ({"a": {}}, "not of type"), ({"a": ""}, "done")]:
        result = endpoint.request("tools/call", name="old", arguments=arguments)["result"]
        assert text in result["content"][0]["text"]
