"""Suggests values for the arguments of a prompt or a resource template."""

import json
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any

from ..core.call import Call, Json
from ..core.catalogue import Handler
from ..core.errors import AuthorError
from . import schemas
from .execution import run
from .function import Function
from .results import InvalidResult, jsonable

Completer = Callable[[str, dict[str, str]], Iterable[Any] | Awaitable[Iterable[Any]]]
"""Takes what has been typed so far and the other arguments, and returns the suggestions."""


def handler(function: Function, completers: Mapping[str, Completer]) -> Handler:
    for name, completer in completers.items():
        if name not in function.properties or not callable(completer):
            raise AuthorError(
                f"{function.label}: complete= maps parameters ({', '.join(function.properties)}) to "
                f"functions, but has {name!r}: {completer!r}."
            )

    def complete(request: Json, call: Call) -> None:
        name, typed = request["name"], request["value"]
        if name in completers:
            others = request.get("arguments") or {}
            label = f"{function.label}: the completer of '{name}'"
            run(label, call, lambda: completers[name](typed, others), suggestions)
        else:
            known = suggestions(schemas.choices(function.properties.get(name, {})))
            call.finish([text for text in known if text.casefold().startswith(typed.casefold())])

    return complete


def suggestions(values: Any) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InvalidResult(f"a {type(values).__name__}. Return a list of suggestions.")
    present = [value for value in jsonable(list(values)) if value is not None]
    return [value if isinstance(value, str) else json.dumps(value) for value in present]
