"""Reads a function's signature, with its annotations evaluated however they were written."""

import builtins
import collections.abc
import functools
import inspect
import sys
import typing
from collections.abc import Callable, Iterator, Mapping
from types import GenericAlias, NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from ..core.errors import AuthorError

if sys.version_info >= (3, 14):
    from annotationlib import Format

    _signature = functools.partial(inspect.signature, annotation_format=Format.FORWARDREF)
else:
    _signature = inspect.signature

_ITERATORS = (
    collections.abc.Iterator,
    collections.abc.Generator,
    collections.abc.AsyncIterable,
    collections.abc.AsyncIterator,
    collections.abc.AsyncGenerator,
)


def underlying(function: Callable[..., Any]) -> Any:
    """Return the object that has the name, docstring and globals of a partial or a wrapped function."""
    function = inspect.unwrap(function)
    return underlying(function.func) if isinstance(function, functools.partial) else function


def signature(label: str, function: Callable[..., Any], scope: Mapping[str, Any]) -> inspect.Signature:
    """Return the signature with real types in it, and `Any` where there is no annotation.

    `scope` holds the local names where the function was declared, which postponed annotations may use.
    """
    inner = underlying(function)
    module = sys.modules.get(getattr(inner, "__module__", None) or "builtins", builtins)
    module_names = getattr(inner, "__globals__", None) or vars(module)
    # An author may import our names under `if TYPE_CHECKING:` alone.
    package = sys.modules["pywebmcp"]
    names = {"pywebmcp": package, **{name: getattr(package, name) for name in package.__all__}}
    names |= {**module_names, **scope}
    names |= {variable.__name__: variable for variable in getattr(inner, "__type_params__", ())}

    def evaluate(annotation: Any, place: str) -> Any:
        if annotation is inspect.Parameter.empty:
            return Any
        holder = SimpleNamespace(__annotations__={"hint": annotation})
        try:
            hint = typing.get_type_hints(holder, module_names, names, include_extras=True)["hint"]
        except (NameError, AttributeError, SyntaxError, TypeError) as error:
            raise AuthorError(
                f"{label}: the annotation of {place} cannot be evaluated: {error}. "
                "Define or import its types above the function, outside `if TYPE_CHECKING:`."
            ) from None
        adapt_typed_dicts(hint)
        return hint

    try:
        written = _signature(_with_bare_partials(function))
    except (ValueError, TypeError) as error:
        raise AuthorError(
            f"{label}: its parameters cannot be read: {error}. Wrap it in a function of your own."
        ) from None
    parameters = [
        parameter.replace(annotation=evaluate(parameter.annotation, f"'{name}'"))
        for name, parameter in written.parameters.items()
    ]
    # A class has the annotation of its `__init__`, which says nothing about the instance.
    result = Any if isinstance(inner, type) else evaluate(written.return_annotation, "its result")
    return written.replace(parameters=parameters, return_annotation=_final_result(result))


def _with_bare_partials(function: Callable[..., Any]) -> Callable[..., Any]:
    """After `update_wrapper`, `inspect` looks past a partial and so misses the arguments that it binds."""

    def has_own_signature(each: object) -> bool:
        return inspect.ismethod(each) or hasattr(each, "__signature__")

    found = inspect.unwrap(
        function, stop=lambda each: isinstance(each, functools.partial) or has_own_signature(each)
    )
    if not isinstance(found, functools.partial) or has_own_signature(found):
        return function
    return functools.partial(_with_bare_partials(found.func), *found.args, **found.keywords)


def _final_result(hint: Any) -> Any:
    """Return the type of a result once it is awaited, and once what it yields is collected."""
    origin, arguments = get_origin(hint) or hint, get_args(hint) or (Any,)
    if origin in (collections.abc.Awaitable, collections.abc.Coroutine):
        return _final_result(arguments[-1])
    return GenericAlias(list, arguments[0]) if origin in _ITERATORS else hint


def metadata(hint: Any) -> list[Any]:
    """Return what `Annotated` attaches to a hint, which may be optional."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return [*metadata(arguments[0]), *arguments[1:]]
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        return [*metadata(arguments[0]), *metadata(arguments[1])]
    return []


def classes(hint: Any, aliases: tuple[Any, ...] = ()) -> Iterator[type]:
    """Yield every class that a hint names, through unions, generics, `Annotated` and aliases."""
    origin, arguments = get_origin(hint), get_args(hint)
    if type(hint).__name__ == "TypeAliasType":
        if hint not in aliases:
            yield from classes(hint.__value__, (*aliases, hint))
    elif origin is Annotated:
        yield from classes(arguments[0], aliases)
    elif origin is None:
        if isinstance(hint, type):
            yield hint
    elif origin is not Literal:
        for part in (origin, *arguments):
            yield from classes(part, aliases)


def adapt_typed_dicts(hint: Any, seen: tuple[type, ...] = ()) -> None:
    """Give pydantic a `typing_extensions` copy of each `typing.TypedDict`, which it refuses before 3.12."""
    if sys.version_info >= (3, 12):
        return
    from typing_extensions import TypedDict

    for cls in classes(hint):
        if cls in seen or not (typing.is_typeddict(cls) or hasattr(cls, "__dataclass_fields__")):
            continue
        try:
            fields = typing.get_type_hints(cls, include_extras=True)
        except NameError:
            continue  # pydantic reports the name.
        for field in fields.values():
            adapt_typed_dicts(field, (*seen, cls))
        if typing.is_typeddict(cls):
            original: Any = cls
            marked = {
                name: (typing.Required if name in original.__required_keys__ else typing.NotRequired)[field]
                if get_origin(field) not in (typing.Required, typing.NotRequired)
                else field
                for name, field in fields.items()
            }
            copy = typing.cast(Any, TypedDict)(cls.__name__, marked)
            copy.__doc__ = cls.__doc__
            original.__get_pydantic_core_schema__ = lambda _, handler, copy=copy: handler(copy)
