"""Our keywords use the given pattern matcher everywhere, and otherwise behave like jsonschema's own."""

import json
import re
from fnmatch import fnmatchcase

import jsonschema
import pytest

from pywebmcp.schema.schemas import UnusableSchema
from pywebmcp.schema.upgrade import upgrade
from pywebmcp.schema.validator import Validator

DRAFT_4 = "http://json-schema.org/draft-04/schema#"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"
DRAFT_2019 = "https://json-schema.org/draft/2019-09/schema"
DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema"
# The pattern is a glob that `re` cannot compile, so any use of `re` fails the test.
ENDS_IN_X = {"patternProperties": {"*x": {"type": "integer"}}}
CLOSED = {"unevaluatedProperties": False}


def glob(pattern, text):
    return fnmatchcase(text, pattern)


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"pattern": "*x"}, "ax", "a"),
        ({"propertyNames": {"pattern": "*x"}}, {"ax": 1}, {"a": 1}),
        (ENDS_IN_X, {"ax": 1, "b": ""}, {"ax": ""}),
        ({**ENDS_IN_X, "additionalProperties": False}, {"ax": 1}, {"b": 1}),
        ({**ENDS_IN_X, "additionalProperties": {"type": "string"}}, {"ax": 1, "b": ""}, {"b": 1}),
        ({"$ref": "#/components/a", "components": {"a": ENDS_IN_X}, **CLOSED}, {"ax": 1}, {"b": 1}),
        ({"$schema": DRAFT_2019, "anyOf": [ENDS_IN_X], **CLOSED}, {"ax": 1}, {"b": 1}),
        ({"$schema": DRAFT_7, "items": {"$ref": "#"}, "pattern": "*x"}, ["ax"], ["a"]),
        ({"items": {"$schema": DRAFT_7, "items": [{"pattern": "*x"}]}}, [["ax", "a"]], [["a"]]),
        ({"items": {"$schema": DRAFT_4, "pattern": "*x"}}, ["ax"], ["a"]),
        ({"items": {"$schema": DRAFT_2020, "pattern": "*x"}}, ["ax"], ["a"]),
        ({"uniqueItems": True}, [[1], [True], {}, [], {"0": 1}, "0x1", 1], [[1], [True], [1.0]]),
        ({"uniqueItems": True}, [2**53, 2**53 + 1], [{"a": 0, "b": 1}, {"b": 1, "a": -0.0}]),
        ({"$ref": f"{DRAFT_7}/definitions/simpleTypes"}, "null", "text"),
        ({"multipleOf": 0.01}, 19.99, 19.995),
    ],
)
def test_our_keywords_apply_throughout_a_schema(schema, valid, invalid):
    validator = Validator(upgrade(schema)[0], glob)
    assert validator.validation_errors(valid, "value") == ""
    assert "(rule: " in validator.validation_errors(invalid, "value")


def test_other_users_of_jsonschema_keep_its_own_classes():
    Validator({"$schema": DRAFT_2020}, glob)
    assert jsonschema.validators.validator_for({"$schema": DRAFT_2020}) is jsonschema.Draft202012Validator


@pytest.mark.parametrize(
    ("keyword", "limit", "value", "message"),
    [
        ("maxLength", 2, "abc", "'abc' is too long: the maximum is 2, and it has 3"),
        ("minLength", 4, "abc", "'abc' is too short: the minimum is 4, and it has 3"),
        ("maxItems", 0, [1], "[1] is expected to be empty: the maximum is 0, and it has 1"),
        ("minItems", 1, [], "[] should be non-empty: the minimum is 1, and it has 0"),
        ("maxProperties", 1, {"a": 1, "b": 1}, "has too many properties: the maximum is 1, and it has 2"),
        ("minProperties", 2, {}, "does not have enough properties: the minimum is 2, and it has 0"),
        ("maxLength", 500, "a" * 1000, "a' is too long: the maximum is 500, and it has 1000"),
    ],
)
def test_a_size_error_states_the_limit(keyword, limit, value, message):
    errors = Validator({keyword: limit}, glob).validation_errors(value, "value")
    assert errors.endswith(f"{message} (rule: {keyword})")


def test_a_long_value_is_quoted_the_same_with_and_without_references():
    value = {"a": [list(range(200)), {"b": ["c" * 400]}]}
    plain = Validator({"type": "null"}, glob).validation_errors(value, "value")
    referring = Validator({"$ref": "#/$defs/a", "$defs": {"a": {"type": "null"}}}, glob)
    assert referring.validation_errors(value, "value") == plain


def test_a_deep_value_is_not_blamed_on_the_schema():
    value = []
    for _ in range(120):
        value = [value]
    schema = {"allOf": [{"allOf": [{"allOf": [{"allOf": [{"items": {"$ref": "#"}}]}]}]}]}
    assert Validator(schema, glob).validation_errors(value, "value").startswith("value: too deeply nested")
    with pytest.raises(UnusableSchema, match="form a loop"):
        Validator({"$ref": "#"}, glob).validation_errors([], "value")


@pytest.mark.parametrize(
    "file",
    [
        *(
            "pattern",
            "patternProperties",
            "additionalProperties",
            "unevaluatedProperties",
            "unevaluatedItems",
        ),
        *("not", "anyOf", "oneOf", "enum", "uniqueItems", "maxLength", "minItems", "maxProperties"),
    ],
)
def test_results_and_messages_are_jsonschemas(test_data, file):
    groups = json.loads((test_data / f"json-schema-suite/draft2020-12/{file}.json").read_bytes())
    # `re` has no Unicode property escapes. The browser's tests cover those.
    groups = [group for group in groups if "\\p{" not in json.dumps(group["schema"])]
    assert groups
    for group in groups:
        schema = group["schema"]
        for case in group["tests"]:
            described = Validator(schema, re.search).validation_errors(case["data"], "value")
            assert (described == "") == case["valid"], (group["description"], case["description"])
            for error in jsonschema.Draft202012Validator(schema).iter_errors(case["data"]):
                assert jsonschema.exceptions.best_match([error]).message in described


def test_a_property_is_checked_in_each_dynamic_scope_that_reaches_it():
    def variant(name):
        return {"$id": name, "$ref": "box", "$defs": {"item": {"$dynamicAnchor": "item", "type": name}}}

    box = {
        "$id": "box",
        "properties": {"item": {"$dynamicRef": "#item"}},
        "$defs": {"item": {"$dynamicAnchor": "item"}},
    }
    schema = {
        "$id": "https://example.com/root",
        "properties": {"a": variant("string"), "b": variant("integer")},
        "$defs": {"box": box},
    }
    errors = Validator(schema, glob).validation_errors({"a": {"item": "x"}, "b": {"item": "x"}}, "value")
    assert errors == "b.item: 'x' is not of type 'integer' (rule: type)"
