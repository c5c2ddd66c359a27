"""Validation costs in proportion to the value. The tests count function calls."""

import re
import sys

import pytest

from pywebmcp.schema.validator import Validator

NODE = {"$ref": "#/$defs/node"}
LEAF = {"properties": {"name": {"type": "string"}}, "required": ["name"], "type": "object"}


class Counted(str):
    """Shows the profiler each comparison and quotation, which would otherwise happen unseen in C."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        return str.__eq__(self, other)

    def __repr__(self):
        return str.__repr__(self)


def operations(schema, value, is_valid):
    validator, count = Validator(schema, re.search), 0

    def record(frame, event, argument):
        nonlocal count
        count += 1

    previous = sys.getprofile()
    sys.setprofile(record)
    try:
        errors = validator.validation_errors(value, "value")
    finally:
        sys.setprofile(previous)
    assert (errors == "") == is_valid, errors
    return count


def objects(size):
    return [{"id": number, "tags": [Counted("a")]} for number in range(size)]


def names(size):
    return [Counted(f"name{number}") for number in range(size)]


def options(size):
    return [{"type": "string", "const": name, "title": name} for name in names(size)]


def chain(depth):
    return [Counted("a"), chain(depth - 1)] if depth else []


WIDE = {
    "unique objects": lambda size: ({"uniqueItems": True}, objects(size), True),
    "a late duplicate": lambda size: ({"uniqueItems": True}, objects(size) + objects(size)[-1:], False),
    "enum": lambda size: ({"items": {"enum": names(size)}}, names(size), True),
    "enum in a failing branch": lambda size: (
        {"items": {"anyOf": [{"enum": names(size)}, {"type": "object"}]}},
        objects(size),
        True,
    ),
    "a select's options": lambda size: ({"items": {"anyOf": options(size)}}, names(size), True),
    "titled options": lambda size: ({"items": {"oneOf": options(size)}}, names(size), True),
    "options in a failing branch": lambda size: (
        {"anyOf": [{"items": {"anyOf": options(size)}}, {"type": "null"}]},
        objects(size),
        False,
    ),
    "contains": lambda size: ({"contains": {"type": "string"}}, objects(size), False),
    "unevaluatedItems": lambda size: ({"unevaluatedItems": {"type": "object"}}, objects(size), True),
    "unevaluatedProperties": lambda size: (
        {"unevaluatedProperties": {"type": "null"}},
        dict.fromkeys(names(size)),
        True,
    ),
    "nested quotations": lambda size: (
        {"anyOf": [{"type": "string"}, {"items": {"$ref": "#"}}]},
        chain(size // 4),
        True,
    ),
    "nested uniqueItems": lambda size: (
        {"uniqueItems": True, "items": {"$ref": "#"}},
        chain(size // 4),
        True,
    ),
}


@pytest.mark.parametrize("case", WIDE)
def test_ten_times_the_value_costs_about_ten_times_as_much(case):
    assert operations(*WIDE[case](240)) <= 12 * operations(*WIDE[case](24))


@pytest.mark.parametrize(("union", "accepted"), [("anyOf", [1, 1.0, "twice", [1]]), ("oneOf", [1, 1.0, [1]])])
def test_looking_up_a_constant_keeps_the_rules_of_its_union(union, accepted):
    branches = [{"const": each} for each in (1, "twice", "twice", [1])] + [{"const": "a", "minLength": 2}]
    validator = Validator({union: branches}, re.search)
    values = [1, 1.0, True, "1", "twice", [1], [True], "a", None]
    assert repr([each for each in values if not validator.validation_errors(each, "value")]) == repr(accepted)


def expression_schema(union, key_first, extra, with_ids):
    def branch(op):
        members = [("op", {"const": op}), ("args", {"items": {"$ref": "urn:root#/$defs/node"}})]
        return {"properties": dict(members if key_first else members[::-1]), "required": ["op"], **extra}

    branches = {op: branch(op) | ({"$id": f"urn:{op}"} if with_ids else {}) for op in ("and", "or", "not")}
    targets = [{"$ref": f"urn:{op}" if with_ids else f"#/$defs/{op}"} for op in branches]
    return {"$id": "urn:root", **NODE, "$defs": {"node": {union: [*targets, LEAF], **extra}, **branches}}


def expression(depth, name):
    node = {"name": name}
    for level in range(depth):
        node = {"args": [node], "op": ("not", "or", "and")[level % 3]}
    return node


@pytest.mark.parametrize("union", ["anyOf", "oneOf"])
@pytest.mark.parametrize("key_first", [True, False])
@pytest.mark.parametrize(
    ("extra", "with_ids"), [({}, False), ({}, True), ({"unevaluatedProperties": False}, False)]
)
def test_twice_the_depth_of_an_expression_costs_about_twice_as_much(union, key_first, extra, with_ids):
    schema = expression_schema(union, key_first, extra, with_ids)
    for name, is_valid in [("a", True), (1, False)]:
        shallow, deep = (operations(schema, expression(depth, name), is_valid) for depth in (4, 8))
        assert deep <= 2.5 * shallow


def test_an_error_that_branches_share_keeps_its_own_path():
    validator = Validator(expression_schema("anyOf", True, {}, False), re.search)
    assert validator.validation_errors(expression(3, 1), "value") == (
        "args.0.args.0.args.0.name: 1 is not of type 'string' (rule: type)"
    )
