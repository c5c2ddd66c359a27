"""The functions that `@page.expose` offers to the page."""

from collections.abc import Iterable

from .call import Call
from .catalogue import Handler
from .errors import NotFound
from .limits import decode

functions: dict[str, Handler] = {}


def run(name: str, arguments_json: str, call: Call) -> None:
    if name not in functions:
        raise not_exposed(name, functions, "Python", "@page.expose")
    functions[name](decode(arguments_json, "The call"), call)


def not_exposed(name: str, names: Iterable[str], owner: str, how: str) -> NotFound:
    listed = ", ".join(names) or "nothing"
    return NotFound(f'{owner} exposes no function "{name}". It exposes: {listed}. Add it with {how}.')
