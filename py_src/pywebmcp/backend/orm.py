"""Reads from Django's and SQLAlchemy's objects only the fields that a return type declares."""

import dataclasses
import sys
from collections import UserList
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ValidationError

from ..authoring import plain_classes, type_hints
from ..authoring.results import InvalidResult

ADVICE = "Declare a return type with the fields to send: a dataclass, a TypedDict or a pydantic model."
_PLAIN = {str, int, float, bool, type(None)}
_LEAVES = (str, int, float, type(None), bytes, bytearray, memoryview, type)
_MAPPINGS = {dict, Mapping}
_LISTS = {list, tuple, set, frozenset, Sequence, Iterable}


class UndeclaredFields(InvalidResult):
    def __init__(self, cls: type) -> None:
        super().__init__(f"a {cls.__name__}, whose fields may be private. {ADVICE}")


@lru_cache(maxsize=4096)
def is_model(cls: type) -> bool:
    return issubclass(cls, _loaded("django.db.models", "Model")) or hasattr(cls, "_sa_class_manager")


def project(value: Any, classes: tuple[type, ...]) -> Any:
    """Return `value` with a list for each query, and a dict of the declared fields for each ORM object.

    `classes` are those that the return type names at this place, inside any containers. A value that has
    no query and no ORM object is returned itself.
    """
    if isinstance(value, _LEAVES):
        return value
    if isinstance(value, Mapping):
        return _project_members(value, classes) or value
    cls = value.__class__  # Unlike `type`, this sees through a lazy object such as `request.user`.
    if is_model(cls):
        return _read(value, classes)
    if isinstance(value, BaseModel):
        # pydantic writes only what the model declares, so this only checks. That would use an iterator up.
        members = vars(value) | (value.model_extra or {})
        _project_members(
            {key: each for key, each in members.items() if not hasattr(each, "__next__")}, (cls,)
        )
        return value
    if dataclasses.is_dataclass(value):
        members = {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
        return _project_members(members, (cls,)) or value
    if issubclass(
        cls, _loaded("django.db.models", "QuerySet", "Manager") + _loaded("sqlalchemy.orm", "Query")
    ):
        # Django's `values()` with no names makes plain rows of every column.
        has_every_column = getattr(value, "_fields", None) == ()
        if _LISTS.isdisjoint(classes) or (has_every_column and not _fields(*classes)):
            raise UndeclaredFields(cls)
        rows = value if isinstance(value, Iterable) else value.all()
        if has_every_column:
            rows = [{name: row[name] for name in _fields(*classes) if name in row} for row in rows]
        return [project(row, classes) for row in rows]
    if isinstance(value, Sequence | Set | ValuesView | Iterator):
        items = [project(item, classes) for item in value]
        # pydantic takes the UserList that holds a Django form's errors for an empty list.
        if isinstance(value, Iterator | UserList):
            return items
        return value if all(a is b for a, b in zip(items, value, strict=True)) else items
    return str(value) if issubclass(cls, _loaded("django.utils.functional", "Promise")) else value


def _project_members(members: Mapping[Any, Any], classes: tuple[type, ...]) -> dict[Any, Any] | None:
    """Return the members, projected, or `None` if that changes none."""
    if _PLAIN.issuperset(map(type, members.values())):
        return None
    fields = _fields(*classes)
    for_any_key = () if _MAPPINGS.isdisjoint(classes) else classes
    changed = {
        key: projected
        for key, member in members.items()
        if (projected := project(member, fields.get(key, ()) + for_any_key)) is not member
    }
    return {**members, **changed} if changed else None


def _read(row: Any, classes: tuple[type, ...]) -> Any:
    if not (fields := _fields(*classes)):
        raise UndeclaredFields(row.__class__)
    first, *others = (cls for cls in classes if _fields(cls))
    model = first if issubclass(first, BaseModel) and not others else None
    if model and model.model_config.get("from_attributes"):
        # Its aliases and validators may expect the object itself. pydantic cannot read a related manager.
        with suppress(ValidationError):
            return project(model.model_validate(row), classes)
    found = ((name, getattr(row, name, ...)) for name in fields)
    members = {name: project(member, fields[name]) for name, member in found if member is not ...}
    # A tool with no output schema sends this as it is, and the model may exclude or mask a field.
    return model.model_validate(members, by_name=True) if model else members


@lru_cache(maxsize=4096)
def _fields(*classes: type) -> dict[str, tuple[type, ...]]:
    """Return the fields that these classes declare, each with the classes that its type names."""
    fields: dict[str, tuple[type, ...]] = {}
    for cls in classes:
        if is_model(cls):
            continue
        if known := getattr(cls, "__pydantic_fields__", None):
            hints = {name: field.annotation for name, field in known.items()}
        else:
            try:
                hints = plain_classes.fields(cls)
            except NameError:  # A postponed annotation names a local class.
                hints = dict.fromkeys(cls.__annotations__, Any)
        for name, hint in hints.items():
            fields[name] = fields.get(name, ()) + tuple(type_hints.classes(hint))
    return fields


def _loaded(module: str, *names: str) -> tuple[type, ...]:
    """Return these classes if their module is imported. Otherwise nothing is an instance of them."""
    return tuple(getattr(sys.modules[module], name) for name in names) if module in sys.modules else ()
