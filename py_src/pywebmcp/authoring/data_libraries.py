"""Converts the values of numpy, pandas, matplotlib and Pillow, without importing any of them."""

import copy
import dataclasses
import io
import sys
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic.dataclasses import is_pydantic_dataclass
from pydantic_core import to_json, to_jsonable_python

from .content import Image

_PACKAGES = ("numpy", "pandas", "matplotlib", "PIL")
_PLAIN = frozenset({str, int, float, bool, type(None)})
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16", "I;16B")


def is_library_class(cls: type) -> bool:
    return any(str(base.__module__).partition(".")[0] in _PACKAGES for base in cls.__mro__)


def convert(value: Any) -> Any:
    """Return `value` with these libraries' values replaced at any depth, or itself if it has none.

    This comes before pydantic, which would read a frame as its column names, and NaT as a date.
    """
    return _convert(value) if any(name in sys.modules for name in _PACKAGES) else value


def series_alternatives(value: Any) -> list[Any]:
    """Return what else a series may become, to fit a return type that asks for a list or a dict."""
    if not _is(value, "pandas", "Series"):
        return []
    return [_items(value), _by_label(value)] if value.index.is_unique else [_items(value)]


def _is(value: Any, module: str, *names: str) -> bool:
    return isinstance(value, tuple(getattr(sys.modules.get(module), name, ()) for name in names))


def _convert(value: Any, in_model: bool = False) -> Any:
    """In a model, convert only what pydantic would mistake: a field's own serializer may expect the rest."""
    if type(value) in _PLAIN or isinstance(value, type):
        return value
    if isinstance(value, dict):
        keys = [
            _key(key) if type(key) not in _PLAIN and is_library_class(type(key)) else key for key in value
        ]
        members = [_convert(member, in_model) for member in value.values()]
        same = _all_identical(keys, value) and _all_identical(members, value.values())
        return value if same else dict(zip(keys, members, strict=True))
    if isinstance(value, list | tuple | set | frozenset):
        items = [_convert(item, in_model) for item in value]
        if _all_identical(items, value):
            return value
        base: Any = next(cls for cls in (list, tuple, set, frozenset) if isinstance(value, cls))
        return getattr(value, "_make", base)(items)
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
        is_pydantic = isinstance(value, BaseModel) or is_pydantic_dataclass(type(value))
        return _convert_fields(value, in_model or is_pydantic)
    if not is_library_class(type(value)) or (
        in_model and not (isinstance(value, float) or _is_missing(value))
    ):
        return value
    return _convert_one(value)


def _all_identical(converted: Iterable[Any], original: Iterable[Any]) -> bool:
    return all(new is old for new, old in zip(converted, original, strict=True))


def _convert_fields(value: Any, in_model: bool) -> Any:
    if isinstance(value, BaseModel):
        fields = vars(value)
    else:
        fields = {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    converted = _convert(fields, in_model)
    if converted is fields:
        return value
    duplicate = copy.copy(value)
    for name, member in converted.items():
        object.__setattr__(duplicate, name, member)  # The class may be frozen.
    return duplicate


def _is_missing(value: Any) -> bool:
    if pandas := sys.modules.get("pandas"):  # noqa: SIM102
        if value is pandas.NA or value is pandas.NaT:
            return True
    can_be_nan = isinstance(value, float) or _is(value, "numpy", "floating", "datetime64", "timedelta64")
    return can_be_nan and bool(value != value)


def _convert_one(value: Any) -> Any:
    if _is_missing(value):
        return None
    if _is(value, "numpy", "generic"):
        return _scalar(value)
    if _is(value, "numpy", "ndarray"):
        return _array(value)
    if _is(value, "pandas", "DataFrame"):
        return _rows(value)
    if _is(value, "pandas", "Series"):
        return _series(value)
    if _is(value, "pandas", "Index") or _is(value, "pandas.api.extensions", "ExtensionArray"):
        return _items(value)
    if _is(value, "pandas", "Period", "Interval"):
        return str(value)
    if _is(value, "matplotlib.axes", "Axes"):
        return _convert_one(value.figure)
    if _is(value, "matplotlib.figure", "FigureBase"):
        return _figure(value.figure)
    if _is(value, "PIL.Image", "Image"):
        return _pillow_image(value)
    return value


def _cell(value: Any) -> Any:
    """In an array or a table, Python's own NaN is a missing value too."""
    if type(value) is float:
        return value if value == value else None
    return [_cell(item) for item in value] if type(value) is list else _convert(value)


def _scalar(value: Any) -> Any:
    kind = value.dtype.kind
    if value.dtype.names:
        return {name: _cell(value[name]) for name in value.dtype.names}
    if kind == "f":
        # As a Python float, a float32 of 0.1 would be 0.10000000149011612.
        return float(str(value)) if value.itemsize < 8 else float(value)
    if kind in "Mm" and value.dtype.name.endswith(("[ns]", "[ps]", "[fs]", "[as]")):
        # Python's times end at microseconds, so item() would give a bare number.
        return value.astype(f"{kind}8[us]").item()
    return value if kind == "c" else value.item()


def _array(array: Any) -> Any:
    if array is getattr(sys.modules.get("numpy.ma"), "masked", None):
        return None
    if array.dtype.kind in "biuUO" or array.dtype == float:
        return _cell(array.tolist())
    if array.ndim == 0:
        return _cell(array[()])
    # The rows of a matrix are matrices again.
    return [_cell(item) for item in (array.A if _is(array, "numpy", "matrix") else array)]


def _items(column: Any) -> list[Any]:
    # Iterating over a float32 column would widen its numbers.
    narrow = column.dtype.kind == "f" and getattr(column.dtype, "itemsize", 8) < 8
    return [_cell(item) for item in (getattr(column, "array", column) if narrow else column)]


def _is_default_index(index: Any) -> bool:
    return index.name is None and _is(index, "pandas", "RangeIndex") and (index.start, index.step) == (0, 1)


def _series(series: Any) -> Any:
    if _is_default_index(series.index):
        return _items(series)
    if series.index.is_unique and series.index.nlevels == 1:
        return _by_label(series)
    return _rows(series.to_frame("value" if series.name is None else series.name))


def _by_label(series: Any) -> dict[str, Any]:
    return dict(zip(_unique_names([_key(label) for label in series.index]), _items(series), strict=True))


def _rows(frame: Any) -> list[dict[str, Any]]:
    index = frame.index
    levels = [] if _is_default_index(index) else [index.get_level_values(i) for i in range(index.nlevels)]
    labels = [*frame.columns, *("index" if level.name is None else level.name for level in levels)]
    # Columns keep their names where the index has the same one, but the index comes first in a row.
    names = _unique_names([_key(label) for label in labels])
    names = names[frame.shape[1] :] + names[: frame.shape[1]]
    columns = [_items(column) for column in (*levels, *(column for _, column in frame.items()))]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _key(label: Any) -> str:
    if isinstance(label, tuple):
        return ".".join(filter(None, map(_key, label)))
    plain = to_jsonable_python(_cell(label), fallback=str)
    return plain if isinstance(plain, str) else to_json(plain).decode()


def _unique_names(names: list[str]) -> list[str]:
    """Number the repeats of a name: a, a.1, a.2."""
    taken, counts, result = set(names), dict[str, int](), []
    for name in names:
        unique = name
        while name in counts and unique in taken:
            counts[name] += 1
            unique = f"{name}.{counts[name]}"
        counts.setdefault(name, 0)
        taken.add(unique)
        result.append(unique)
    return result


def _figure(figure: Any) -> Image:
    file = io.BytesIO()
    figure.savefig(file, format="png")
    # pyplot keeps every figure until it is closed, and the next call would draw on this one.
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)
    return Image(data=file.getvalue())


def _pillow_image(image: Any) -> Image:
    if image.mode not in _PNG_MODES:
        has_alpha = image.mode.endswith(("A", "a")) and image.mode != "LAB"
        if image.mode.startswith("I"):
            image = image.convert("I").convert("L" if image.mode == "I" and _fits_byte(image) else "I;16")
        else:
            image = image.convert("LA" if image.mode == "La" else "RGBA" if has_alpha else "RGB")
    file = io.BytesIO()
    image.save(file, format="png")
    return Image(data=file.getvalue())


def _fits_byte(image: Any) -> bool:
    return bool(image.getextrema()[1] < 256)
