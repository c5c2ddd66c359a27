"""Our keywords use the given pattern matcher everywhere, and otherwise behave like jsonschema's own."""

import json
import re
from fnmatch import fnmatchcase

import jsonschema
import pytest

from pywebmcp.core.validator import Validator

DRAFT_4 = "http://json-schema.org/draft-04/schema#"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"
DRAFT_2019 = "https://json-schema.org/draft/2019-09/schema"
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
        ({"multipleOf": 0.01}, 19.99, 19.995),
    ],
)
def test_our_keywords_apply_throughout_a_schema(schema, valid, invalid):
    validator = Validator(schema, glob)
    assert validator.validation_errors(valid, "value") == ""
    assert "(rule: " in validator.validation_errors(invalid, "value")


def test_other_users_of_jsonschema_keep_its_own_classes():
    Validator({"$schema": DRAFT_7}, glob)
    assert jsonschema.validators.validator_for({"$schema": DRAFT_7}) is jsonschema.Draft7Validator


@pytest.mark.parametrize(
    "file", ["pattern", "patternProperties", "additionalProperties", "unevaluatedProperties", "not"]
)
def test_results_and_messages_are_jsonschemas(test_data, file):
    groups = json.loads((test_data / f"json-schema-suite/draft2020-12/{file}.json").read_bytes())
    # `re` has no Unicode property escapes. The browser's tests cover those.
    groups = [group for group in groups if "\\p{" not in json.dumps(group["schema"])]
    assert groups
    for group in groups:
        # The unused definition selects our `unevaluatedProperties`.
        definitions = {**group["schema"].get("$defs", {}), "unused": {"patternProperties": {}}}
        schema = {**group["schema"], "$defs": definitions}
        for case in group["tests"]:
            described = Validator(schema, re.search).validation_errors(case["data"], "value")
            assert (described == "") == case["valid"], (group["description"], case["description"])
            for error in jsonschema.Draft202012Validator(schema).iter_errors(case["data"]):
                assert jsonschema.exceptions.best_match([error]).message in described
