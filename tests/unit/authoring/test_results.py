"""Converting what a tool returns to MCP's result."""

import math
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, TypedDict

import mcp_types
import pytest
from pydantic import BaseModel, Field, RootModel, computed_field, field_serializer

from pywebmcp import Audio, EmbeddedResource, Image, ResourceLink, tool
from pywebmcp.core.errors import AuthorError, ExecutionError


class Order(BaseModel):
    order_id: int = Field(alias="orderId")
    net: int = Field(serialization_alias="netPrice")
    secret: str = Field("hidden", exclude=True)

    @computed_field
    @property
    def gross(self) -> int:
        return 2 * self.net


class Stamp(BaseModel):
    day: date

    @field_serializer("day")
    def _year(self, day) -> int:
        return day.year


class Node(BaseModel):
    next: "Node | None" = None


class Reading(BaseModel):
    level: float


@dataclass
class Point:
    x: int


class Totals(TypedDict):
    count: int


class Pair(NamedTuple):
    left: int
    right: str


def returning(declared, hint, value, **options):
    @tool(**options)
    def give() -> hint:
        return value

    return declared.call("give")


def text(value):
    return {"type": "text", "text": value}


ORDER = {"orderId": 1, "netPrice": 5, "gross": 10}


@pytest.mark.parametrize(
    ("hint", "value", "structured"),
    [
        (str, "é", {"result": "é"}),
        (None, None, {"result": None}),
        (float, 1, {"result": 1}),
        (list[int], (1, 2), {"result": [1, 2]}),
        (dict[str, int], {"a": 1}, {"a": 1}),
        (dict[int, date], {1: date(2026, 1, 2)}, {"1": "2026-01-02"}),
        (Point, Point(1), {"x": 1}),
        (Point | None, Point(1), {"result": {"x": 1}}),
        (Totals, {"count": 2}, {"count": 2}),
        (Pair, Pair(1, "a"), {"result": [1, "a"]}),
        (Decimal, Decimal("1.10"), {"result": "1.10"}),
        (RootModel[list[int]], [1], {"result": [1]}),
        (Order, Order(orderId=1, net=5), ORDER),
        (Order, {"order_id": 1, "net": 5}, ORDER),
        (list[Order], [Order(orderId=1, net=5)], {"result": [ORDER]}),
        (Stamp, Stamp(day=date(2026, 1, 2)), {"day": 2026}),
        (Node, Node(next=Node()), {"next": {"next": None}}),
    ],
)
def test_a_result_fits_its_own_output_schema(declared, hint, value, structured):
    assert returning(declared, hint, value)["structuredContent"] == structured


def test_a_pattern_is_checked_here_and_not_promised_in_the_clients_dialect(declared):
    word = Annotated[str, Field(pattern=r"^\w+$")]
    assert returning(declared, word, "é")["structuredContent"] == {"result": "é"}
    assert declared.descriptor("give")["outputSchema"]["properties"] == {"result": {"type": "string"}}
    with pytest.raises(ExecutionError, match="should match pattern"):
        returning(declared, word, "a b")


def test_a_datetime_with_no_zone_is_not_promised_as_one_with_a_zone(declared):
    assert returning(declared, datetime, datetime(2026, 1, 2))["content"] == [text("2026-01-02T00:00:00")]
    assert declared.descriptor("give")["outputSchema"]["properties"] == {"result": {"type": "string"}}


@pytest.mark.parametrize(
    ("value", "content"),
    [
        (None, []),
        ("", [text("")]),
        ({"é": [date(2026, 1, 2)]}, [text('{"é":["2026-01-02"]}')]),
        ([], [text("[]")]),
        (Image(data=b"abc"), [{"type": "image", "data": "YWJj", "mimeType": "image/png"}]),
        (Audio(data=b"abc", format="MP3"), [{"type": "audio", "data": "YWJj", "mimeType": "audio/mpeg"}]),
        (
            ["See", ResourceLink("a://b", "b")],
            [text("See"), {"type": "resource_link", "uri": "a://b", "name": "b"}],
        ),
        (
            EmbeddedResource("a://b", "hi"),
            [{"type": "resource", "resource": {"uri": "a://b", "mimeType": "text/plain", "text": "hi"}}],
        ),
        ([mcp_types.TextContent(text="hi")], [text("hi")]),
        (mcp_types.CallToolResult(content=[mcp_types.TextContent(text="hi")]), [text("hi")]),
    ],
)
def test_with_no_return_type_a_result_is_content_alone(declared, value, content):
    result = returning(declared, Any, value)
    assert result["content"] == content
    assert "structuredContent" not in result


@pytest.mark.parametrize("hint", [Image, Image | None, list[str | Image], list, dict[str, Any] | Image])
def test_an_image_is_sent_as_an_image_under_any_return_type_that_allows_it(declared, hint, tmp_path):
    (tmp_path / "a.JPG").write_bytes(b"abc")
    image = Image(tmp_path / "a.JPG")
    result = returning(declared, hint, [image] if "list" in str(hint) else image)
    assert result["content"] == [{"type": "image", "data": "YWJj", "mimeType": "image/jpeg"}]


def test_structured_output_can_be_turned_off_or_demanded(declared):
    assert returning(declared, Point, Point(1), structured_output=False) == {"content": [text('{"x":1}')]}
    with pytest.raises(AuthorError, match="needs a return annotation that describes data"):
        returning(declared, Image, None, structured_output=True)


@pytest.mark.parametrize(
    ("hint", "value", "message"),
    [
        (float, math.nan, "NaN at result, which JSON cannot hold"),
        (list[float], [1, -math.inf], "-Infinity at result.1, which"),
        (Reading, Reading(level=math.nan), "NaN at result.level, which"),
        (Any, {"mean": math.nan}, "NaN at result.mean, which"),
        (int, "many", "does not fit its return type: result: Input should be a valid integer"),
        (Totals, {}, "does not fit its return type: count: is required"),
        (Reading, Reading.model_construct(level="high"), "cannot be written as its return type"),
        (bytes, b"\xff", "bytes that are not text. Wrap them in Image"),
        (Any, b"\xff", "bytes that are not text. Wrap them in Image"),
        (Any, object(), "a value of type object, which cannot be written as JSON"),
        (dict[str, Any], {"a": object()}, "a value of type object, which cannot be written as JSON"),
    ],
)
def test_a_result_that_cannot_be_sent_is_explained(declared, caplog, hint, value, message):
    with pytest.raises(ExecutionError, match=f"^Tool 'give' returned .*{message}"):
        returning(declared, hint, value)
    assert message in caplog.text


def test_nan_where_the_type_allows_null_is_valid_json(declared):
    assert returning(declared, dict[str, Any], {"mean": math.nan})["structuredContent"] == {"mean": None}
