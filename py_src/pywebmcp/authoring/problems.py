"""TextOnly pydantic's errors for an agent: each field, the rule it broke, and what it held."""

import reprlib

from pydantic_core import ErrorDetails, ValidationError

_MOST = 10
_WITHOUT_VALUE = {
    "missing": "is required",
    "missing_argument": "is required",
    "missing_keyword_only_argument": "is required",
    "unexpected_keyword_argument": "is not a parameter",
}


def explain(error: ValidationError, root: str) -> str:
    """`root` names the whole value, for a problem that is not in one of its fields."""
    problems = error.errors(include_url=False)
    lines = [_explain_one(problem, root) for problem in problems[:_MOST]]
    if len(problems) > _MOST:
        lines.append(f"and {len(problems) - _MOST} more")
    return "; ".join(lines)


def _explain_one(problem: ErrorDetails, root: str) -> str:
    if problem["type"] == "json_invalid" and not problem["loc"]:
        # We write the JSON ourselves, so these are all that pydantic's parser can refuse in it.
        return f"{root}: too deeply nested, or some text holds half of a surrogate pair"
    field = ".".join(map(str, problem["loc"])) or root
    rule = _WITHOUT_VALUE.get(problem["type"]) or f"{problem['msg']} (got {reprlib.repr(problem['input'])})"
    return f"{field}: {rule}"


def first_sentence(error: Exception) -> str:
    """Return the part of pydantic's refusal that names the type: the rest advises on its own settings."""
    return str(error).splitlines()[0].partition(". ")[0].rstrip(".") + "."
