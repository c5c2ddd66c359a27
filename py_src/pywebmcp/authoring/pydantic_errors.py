"""Formats pydantic's errors for an agent: each field, the rule that it broke, and its value."""

import reprlib

from pydantic_core import ErrorDetails, ValidationError

_MAX_ERRORS = 10
_WITHOUT_VALUE = {
    "missing": "is required",
    "missing_argument": "is required",
    "missing_keyword_only_argument": "is required",
    "unexpected_keyword_argument": "is not a parameter",
}


def explain(error: ValidationError, root: str) -> str:
    """`root` names the whole value, for a problem that is not in one of its fields."""
    problems = error.errors(include_url=False)
    lines = [_explain_one(problem, root) for problem in problems[:_MAX_ERRORS]]
    if len(problems) > _MAX_ERRORS:
        lines.append(f"and {len(problems) - _MAX_ERRORS} more")
    return "; ".join(lines)


def _explain_one(problem: ErrorDetails, root: str) -> str:
    if problem["type"] == "json_invalid" and not problem["loc"]:
        # We write the JSON ourselves, so nothing else can make pydantic's parser refuse it.
        return f"{root}: too deeply nested, or some text holds half of a surrogate pair"
    field = ".".join(map(str, problem["loc"])) or root
    rule = _WITHOUT_VALUE.get(problem["type"]) or f"{problem['msg']} (got {reprlib.repr(problem['input'])})"
    return f"{field}: {rule}"


def first_sentence(error: Exception) -> str:
    """Return the part of pydantic's error that names the type. The rest is about pydantic's own settings."""
    return str(error).splitlines()[0].partition(". ")[0].rstrip(".") + "."
