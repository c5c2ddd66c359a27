"""Checking, repairing and wrapping schemas."""

import copy

import pytest

from pywebmcp.schema import schemas
from pywebmcp.schema.schemas import UnusableSchema

DRAFT_7 = "http://json-schema.org/draft-07/schema#"


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ([], "it must be an object"),
        ({"properties": {"a": "string"}}, "/properties/a must be an object"),
        ({"anyOf": [{}, {"minimum": "1"}]}, "/anyOf/1/minimum must be a number"),
        ({"items": 1}, "/items must be an object"),
        ({"items": [1]}, "/items/0 must be an object"),
        ({"required": True}, "/required must be a list of names"),
        ({"not": {"$ref": "other.json"}}, "it refers to other.json, and schemas are never fetched"),
        ({"$schema": "draft-3"}, "the dialect draft-3 is not supported"),
        ({"type": "array"}, 'its root must have the type "object"'),
    ],
)
def test_an_unusable_schema_is_refused_with_the_location(schema, message):
    with pytest.raises(UnusableSchema) as caught:
        schemas.as_object(schema)
    assert str(caught.value) == message


@pytest.mark.parametrize(
    ("schema", "properties"),
    [
        ({}, {}),
        ({"properties": {"any": True, "none": False}}, {"any": {}, "none": {"not": {}}}),
        ({"properties": {"type": {"default": {"type": 1}}}}, {"type": {"default": {"type": 1}}}),
        (
            {"properties": {"a": {"type": "null", "required": True}}},
            {"a": {"type": "null", "required": True}},
        ),
    ],
)
def test_a_usable_schema_gets_an_object_root_and_no_boolean_properties(schema, properties):
    assert schemas.as_object(schema) == {"type": "object", "properties": properties}


def test_wrapping_updates_references_but_not_data_or_embedded_schemas():
    def array(base):
        return {
            "type": "array",
            "items": {"anyOf": [{"$ref": base}, {"$ref": f"{base}/components/a"}]},
            "components": {"a": {"properties": {"default": {"$ref": base}}}},
            "default": [{"$ref": "#"}],
            "contains": {"$id": "urn:inner", "items": {"$ref": "#"}},
        }

    schema = {"$schema": DRAFT_7, **array("#")}
    original = copy.deepcopy(schema)
    assert schemas.wrapped(schema) == {
        "$schema": DRAFT_7,
        "type": "object",
        "properties": {"result": array("#/properties/result")},
        "required": ["result"],
    }
    assert schema == original
