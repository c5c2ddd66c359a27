"""Results that come from numpy, pandas, matplotlib and Pillow, and ordinary classes as return types."""

import base64
import io
import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, NoReturn

import mcp_types
import numpy as np
import pandas as pd
import PIL.Image
import pytest
from matplotlib.figure import Figure
from pydantic import BaseModel, field_serializer

from pywebmcp import resource, tool
from pywebmcp.core.errors import AuthorError, ExecutionError


@dataclass(frozen=True)
class Summary:
    count: int
    values: list[float]


class Report(BaseModel, arbitrary_types_allowed=True):
    table: pd.DataFrame
    extra: Any = None
    total: np.ndarray

    @field_serializer("total")
    def add_up(self, total):
        return total.sum()


class Person:
    name: str
    age: int = 3
    _secret: str = "hidden"

    def __init__(self, name):
        self.name = name


class Opaque:
    def __str__(self):
        return "opaque"


@pytest.fixture
def give(declared):
    def call(hint, value, **options):
        def give():
            return value

        give.__annotations__["return"] = hint
        tool(**options)(give)
        return declared.call("give")

    return call


def opened(data):
    return PIL.Image.open(io.BytesIO(base64.b64decode(data)), formats=["png"])


SALES = pd.DataFrame({"city": ["a", "b", "a"], "n": [1, 2, 3]})
DAY = "2024-01-02T00:00:00"


@pytest.mark.parametrize(
    ("hint", "value", "expected"),
    [
        (float, np.float32(0.1), 0.1),
        (float | None, np.float64("nan"), None),
        (np.int64, np.int64(2**62 + 1), 2**62 + 1),
        (list[int], np.arange(2), [0, 1]),
        (dict, {np.int64(1): (np.True_, pd.NaT, pd.NA, np.str_("a"))}, {"1": [True, None, None, "a"]}),
        (np.ndarray, np.array([[1, np.nan]]), [[1.0, None]]),
        (np.typing.NDArray[np.float32], np.array([[0.1, np.nan]], "f4"), [[0.1, None]]),
        (Any, np.array(5), 5),
        (Any, np.ma.array([1, 2], "f4", mask=[0, 1]), [1.0, None]),
        (Any, np.array([DAY, "NaT"], "M8[ns]"), [DAY, None]),
        (Any, np.array([(1, 2.5)], [("a", "i4"), ("b", "f8")]), [{"a": 1, "b": 2.5}]),
        (pd.DataFrame, SALES[:1], [{"city": "a", "n": 1}]),
        (list, SALES[1:2], [{"index": 1, "city": "b", "n": 2}]),
        (Any, SALES[:0], []),
        (Any, SALES.groupby("city").agg(["sum"]), [{"city": "a", "n.sum": 4}, {"city": "b", "n.sum": 2}]),
        (Any, SALES[:1].set_index("city", drop=False), [{"city.1": "a", "city": "a", "n": 1}]),
        (
            Any,
            pd.DataFrame([[1, 2, 3, 4]], columns=[0, "a", "a", "a.1"]),
            [{"0": 1, "a": 2, "a.2": 3, "a.1": 4}],
        ),
        (Any, pd.Series(pd.to_datetime([DAY, None], utc=True)), [f"{DAY}Z", None]),
        (Any, pd.Series(pd.to_timedelta(["1s", None])), ["PT1S", None]),
        (Any, pd.Series([1, None], dtype="Int64"), [1, None]),
        (Any, pd.Series([0.1, None], dtype="float32"), [0.1, None]),
        (Any, pd.Series(["a", None], dtype="category"), ["a", None]),
        (Any, pd.cut([1], [0, 2]), ["(0, 2]"]),
        (pd.Series, pd.Series([7, 7, 5]).value_counts(), {"7": 2, "5": 1}),
        (Any, pd.Series([1], pd.to_datetime([DAY])), {DAY: 1}),
        (Any, pd.Series([1, 2], ["a", "a"]), [{"index": "a", "value": 1}, {"index": "a", "value": 2}]),
        (list[int], SALES.n[SALES.n > 1], [2, 3]),
        (dict[str, int], SALES.n[:1], {"0": 1}),
        (Summary, Summary(np.int64(1), np.ones(1)), {"count": 1, "values": [1.0]}),
        (
            Report,
            Report(table=SALES[:1], extra=[pd.NaT, np.int8(1)], total=np.arange(3)),
            {"table": [{"city": "a", "n": 1}], "extra": [None, 1], "total": 3},
        ),
        (list[Person], [Person("Ada")], [{"name": "Ada", "age": 3}]),
        (list[Opaque], [Opaque()], ["opaque"]),
    ],
)
def test_data_becomes_json(give, hint, value, expected):
    blocks = give(hint, value)["content"]
    assert (blocks[0]["text"] if blocks else "null") == json.dumps(expected, separators=(",", ":"))


@pytest.mark.parametrize(
    ("hint", "value", "message"),
    [
        (Any, {"rows": pd.DataFrame({"a": [1, object()]})}, r"type object, .* at result\.rows\.1\.a\."),
        (dict, {"a": [Summary(1, []), Opaque()]}, r"type Opaque, .* at result\.a\.1\."),
        (Any, {"chart": PIL.Image.new("L", (1, 1))}, r"at result\.chart\. Return it alone"),
        (np.ndarray, np.array([1, np.inf]), r"Infinity at result\.1"),
        (list[float], np.array([1, np.nan]), "1: Input should be a valid number .* allow None"),
    ],
)
def test_what_cannot_be_converted_is_named_by_its_path(give, hint, value, message):
    with pytest.raises(ExecutionError, match=message):
        give(hint, value)


@pytest.mark.parametrize("mode", PIL.Image.MODES)
def test_a_pillow_image_of_any_mode_becomes_a_png(give, mode):
    [block] = give(PIL.Image.Image, PIL.Image.new(mode, (3, 2)))["content"]
    assert opened(block["data"]).size == (3, 2)


def test_a_figure_becomes_a_png_and_is_closed(give):
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    figure, axes = pyplot.subplots(figsize=(2, 1), dpi=50)
    [block] = give(Figure, figure)["content"]
    assert opened(block["data"]).size == (100, 50)
    assert pyplot.get_fignums() == []
    assert give(list, [np.int8(1), axes])["content"] == [{"type": "text", "text": "1"}, block]


def test_resources_are_converted_too(declared):
    @resource("data://sales")
    def sales() -> pd.DataFrame:
        return SALES[:1]

    @resource("data://logo")
    def logo() -> PIL.Image.Image:
        return PIL.Image.new("RGB", (1, 1), "red")

    [table], [image] = declared.read("data://sales"), declared.read("data://logo")
    assert (table["mimeType"], table["text"]) == ("application/json", '[{"city":"a","n":1}]')
    assert (image["mimeType"], opened(image["blob"]).getpixel((0, 0))) == ("image/png", (255, 0, 0))


def test_converting_imports_none_of_the_libraries():
    code = """
import sys
from pywebmcp.authoring.results import ToolOutput
ToolOutput("", dict, None).result({"a": [1]})
print([name for name in ("numpy", "pandas", "matplotlib", "PIL") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_an_ordinary_class_is_described_by_its_annotations(give, declared):
    assert give(Person, Person("Ada"))["structuredContent"] == {"name": "Ada", "age": 3}
    assert declared.descriptor("give")["outputSchema"]["required"] == ["name"]


@pytest.mark.parametrize("hint", [Opaque, Opaque | None, Callable[[], int], memoryview, NoReturn, 5])
def test_a_return_type_with_no_schema_gives_only_text(give, hint):
    assert give(hint, "done") == {"content": [{"type": "text", "text": "done"}]}


def test_structured_output_cannot_be_demanded_of_a_type_with_no_schema(give):
    with pytest.raises(AuthorError, match="its return type has no JSON Schema"):
        give(Opaque, None, structured_output=True)


def test_a_whole_result_may_name_the_type_of_its_structured_content(give, declared):
    result = mcp_types.CallToolResult(content=[], structured_content={"name": "Ada"})
    assert give(Annotated[mcp_types.CallToolResult, Person], result)["structuredContent"] == {"name": "Ada"}
    assert "name" in declared.descriptor("give")["outputSchema"]["properties"]
