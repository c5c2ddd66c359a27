"""A substitute for `rpds`, which jsonschema needs.

The real wheel would add about 109 KB and 110 ms to every start: see docs/performance.md.
It has only what jsonschema and referencing use. Each change copies, which is cheap at the size of a schema.
"""

import sys
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import Any


class HashTrieMap(dict[Any, Any]):
    @classmethod
    def convert(cls, value: Mapping[Any, Any]) -> "HashTrieMap":
        return value if isinstance(value, cls) else cls(value)

    def insert(self, key: Any, value: Any) -> "HashTrieMap":
        return self.update({key: value})

    def remove(self, key: Any) -> "HashTrieMap":
        rest = HashTrieMap(self)
        del rest[key]
        return rest

    def update(self, other: Mapping[Any, Any]) -> "HashTrieMap":  # type: ignore[override]
        merged = HashTrieMap(self)
        dict.update(merged, other)
        return merged

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class HashTrieSet(frozenset[Any]):
    def insert(self, value: Any) -> "HashTrieSet":
        return self.update([value])

    def discard(self, value: Any) -> "HashTrieSet":
        return HashTrieSet(self - {value})

    def update(self, other: Iterable[Any]) -> "HashTrieSet":
        return HashTrieSet(self.union(other))


class List(tuple[Any, ...]):
    def push_front(self, value: Any) -> "List":
        return List((value, *self))


def install() -> None:
    """Make `import rpds` return this module, unless the interpreter has the real one."""
    if "rpds" not in sys.modules and find_spec("rpds") is None:
        sys.modules["rpds"] = sys.modules[__name__]
