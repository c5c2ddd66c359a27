"""The JSON Schema Test Suite, through the validator that a page gets."""

import json

import pytest

from support.visit import PAGES

VALIDATE = (PAGES / "validate_cases.py").read_text("utf-8")
DIALECTS = {
    "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
    "draft7": "http://json-schema.org/draft-07/schema#",
}


def cases(folder):
    for file in sorted([*folder.glob("*.json"), *folder.glob("optional/ecmascript-regex.json")]):
        for group in json.loads(file.read_bytes()):
            schema = group["schema"]
            # These need remote schemas, which are never fetched.
            if "localhost:1234" in json.dumps(schema):
                continue
            if isinstance(schema, dict):
                schema = {"$schema": DIALECTS[folder.name], **schema}
            for test in group["tests"]:
                yield f"{file.stem}: {group['description']}: {test['description']}", schema, test


def verdicts_in_page(page, pairs):
    return page.run(
        "window.cases = given[0]; await WebMCP.runPython(given[1]); return JSON.parse(verdicts)",
        [json.dumps(pairs), VALIDATE],
    )


@pytest.mark.parametrize("draft", DIALECTS)
def test_every_required_case_and_ecmascript_patterns(awake, test_data, draft):
    suite = list(cases(test_data / "json-schema-suite" / draft))
    verdicts = verdicts_in_page(awake, [[schema, test["data"]] for _, schema, test in suite])
    assert len(suite) > 890
    print(len(suite), "cases")
    pairs = zip(suite, verdicts, strict=True)
    assert {name: verdict for (name, _, test), verdict in pairs if verdict != test["valid"]} == {}


def test_a_value_at_the_depth_limit_does_not_overflow_the_browsers_stack(awake):
    def nested(depth, leaf):
        return {"not": nested(depth - 1, leaf)} if depth else leaf

    negation = {"type": "object", "properties": {"not": {"$ref": "#"}}, "unevaluatedProperties": False}
    schema = {"anyOf": [{"enum": [None]}, negation]}
    cases = [[schema, nested(100, None)], [schema, nested(100, 1)], [schema, nested(126, 1)]]
    loop = [{"unevaluatedItems": False, "$ref": "#"}, []]
    assert verdicts_in_page(awake, [*cases, loop]) == [True, False, False, "its references form a loop"]
