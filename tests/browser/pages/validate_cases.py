"""Validates each [schema, data] pair in `window.cases`, and stores the outcomes in `window.verdicts`."""

import json

import js

from pywebmcp.browser.ffi import search
from pywebmcp.schema import schemas, upgrade
from pywebmcp.schema.validator import Validator


def verdict(schema, data):
    try:
        schema, _ = upgrade.upgrade(schema)
        schemas.check(schema)
        return not Validator(schema, search).validation_errors(data, "data")
    except Exception as error:
        return str(error)


js.verdicts = json.dumps([verdict(*case) for case in json.loads(js.cases)])
