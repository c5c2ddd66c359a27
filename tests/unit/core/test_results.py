"""Telling an MCP result from data that has a list named `content`."""

import pytest

from pywebmcp.core.errors import AuthorError
from pywebmcp.core.results import tool_result


@pytest.mark.parametrize(
    "data",
    [
        {"content": [{"id": 7}], "totalPages": 1},
        {"content": [{"id": 7}]},
        {"content": ["a", "b"]},
        {"content": [], "totalPages": 0},
        {"content": [{"id": 7, "type": "book"}], "totalPages": 1},
    ],
)
def test_a_page_of_rows_is_data(data):
    assert tool_result(data)["structuredContent"] == data


@pytest.mark.parametrize("result", [{"content": []}, {"content": [{"type": "text", "text": "a"}], "more": 1}])
def test_a_result_is_kept(result):
    assert tool_result(result) == result


@pytest.mark.parametrize(
    "result",
    [
        {"content": [{"type": "txt", "text": "a"}]},
        {"content": [{"text": "No stock."}], "isError": True},
        {"content": [{"id": 7}, {"type": "text", "text": "a"}]},
    ],
)
def test_a_faulty_result_is_not_taken_for_data(result):
    with pytest.raises(AuthorError, match=r"content\[0\] needs a type"):
        tool_result(result)
