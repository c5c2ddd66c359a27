"""The JSON Schema Test Suite, through the validator that a page gets."""

import json

import pytest

RUN = """
import json, js
from pywebmcp.browser.ffi import search
from pywebmcp.core import schemas
from pywebmcp.core.validator import Validator

def judge(schema, data):
    try:
        schemas.check(schema)
        return not Validator(schema, search).validation_errors(data, "data")
    except Exception as error:
        return str(error)

js.verdicts = json.dumps([judge(*case) for case in json.loads(js.cases)])
"""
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


@pytest.mark.parametrize("draft", DIALECTS)
def test_every_required_case_and_ecmascript_patterns(awake, test_data, draft):
    suite = list(cases(test_data / "json-schema-suite" / draft))
    verdicts = awake.run(
        "window.cases = given[0]; await WebMCP.runPython(given[1]); return JSON.parse(verdicts)",
        [json.dumps([[schema, test["data"]] for _, schema, test in suite]), RUN],
    )
    assert len(suite) > 890
    print(len(suite), "cases")
    pairs = zip(suite, verdicts, strict=True)
    assert {name: verdict for (name, _, test), verdict in pairs if verdict != test["valid"]} == {}
