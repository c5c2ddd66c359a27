"""Reads an ordinary class, one that pydantic does not know, by its annotated attributes."""

import typing
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, create_model


def fields(cls: type) -> dict[str, Any]:
    return {
        name: hint
        for name, hint in typing.get_type_hints(cls, include_extras=True).items()
        if not name.startswith("_") and (typing.get_origin(hint) or hint) is not ClassVar
    }


def model_of(cls: type) -> type[BaseModel]:
    def default(name: str) -> Any:
        value = getattr(cls, name, ...)
        return ... if hasattr(value, "__get__") else value  # A slot or a property is no default.

    definitions: dict[str, Any] = {name: (hint, default(name)) for name, hint in fields(cls).items()}
    return create_model(cls.__name__, __config__=ConfigDict(from_attributes=True), **definitions)


def attributes(value: Any) -> dict[str, Any]:
    try:
        return {name: getattr(value, name) for name in fields(type(value)) if hasattr(value, name)}
    except NameError:
        return {}
