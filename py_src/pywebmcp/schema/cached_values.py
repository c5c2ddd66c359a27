"""Arrays and objects that remember what validation derives from them.

A recursive schema visits a value once for each branch, and an error at any level quotes all that is below it.
Without these caches, the first takes exponential time and the second quadratic time.
"""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

_MAX_TEXT_LENGTH = 300


def shorten(text: str) -> str:
    """Keep both ends of a long text. Shortening its parts first does not change the result."""
    half = _MAX_TEXT_LENGTH // 2
    return text if len(text) <= _MAX_TEXT_LENGTH else f"{text[:half]} … {text[-half:]}"


class CachedValue:
    """It must not change after it is made."""

    @cached_property
    def errors(self) -> dict[Hashable, list[Any]]:
        """Its validation errors under each subschema that it has been checked against."""
        return {}

    @cached_property
    def key(self) -> Hashable:
        return _container_key(self)

    @cached_property
    def _text(self) -> str:
        return shorten(super().__repr__())

    def __repr__(self) -> str:
        return self._text


class CachedObject(CachedValue, dict[str, Any]):
    validator: Any = None
    """If it is the schema of a property, the validator that was made for it."""


class CachedArray(CachedValue, list[Any]):
    @cached_property
    def item_keys(self) -> frozenset[Hashable]:
        return frozenset(map(equality_key, self))

    @cached_property
    def schemas_by_const(self) -> dict[Hashable, list[Any]]:
        """Its items by the key of their `const`. It is empty unless they are all schemas that have one."""
        index: dict[Hashable, list[Any]] = {}
        if all(isinstance(item, dict) and "const" in item for item in self):
            for item in self:
                index.setdefault(equality_key(item["const"]), []).append(item)
        return index


def cached_copy(value: Any) -> Any:
    if isinstance(value, dict):
        return CachedObject({name: cached_copy(member) for name, member in value.items()})
    if isinstance(value, list):
        return CachedArray([cached_copy(item) for item in value])
    return value


def equality_key(value: Any) -> Hashable:
    """Return a key that two values share if JSON Schema calls them equal: 1 and 1.0, but not 1 and `true`."""
    if isinstance(value, str | bool | None):
        return value
    if isinstance(value, int | float):
        # As bytes, because numbers with equal hashes are easy to come by, and would make a set slow.
        is_whole = isinstance(value, int) or value.is_integer()
        return (hex(int(value)) if is_whole else repr(value)).encode()
    return value.key if isinstance(value, CachedValue) else _container_key(value)


def _container_key(value: Any) -> Hashable:
    is_object = isinstance(value, dict)
    members = value.items() if is_object else enumerate(value)
    # Unlike a tuple, a frozenset computes its hash only once.
    return is_object, frozenset([(name, equality_key(member)) for name, member in members])
