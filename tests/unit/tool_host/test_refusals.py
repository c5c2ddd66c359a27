"""A refused declaration is skipped and reported, and the rest of its source stays."""

import pytest

from pywebmcp.core.catalogue import catalogue
from pywebmcp.core.errors import AuthorError

SOURCE = """from pywebmcp import resource, tool
@tool
def before() -> str: return "first"
@tool(name="before")
def starred(*items): return len(items)
@resource
def settings(): return 1
@tool
def taken(): return 1
@tool
def after() -> int: return starred(1, 2) + settings() + taken()
"""
REFUSALS = [
    "line 4: Tool 'before': *items cannot be filled, since arguments come by name. Take a list.",
    'line 6: @resource needs a URI: write @resource("app://settings").',
    'line 8: The tool "taken" is already registered.',
]


def test_a_file_keeps_its_other_tools_and_does_not_run_again(loader, caplog):
    loader.taken.add("taken")
    loader.downloads.files = {"/shop.py": SOURCE, "/later.py": "from shop import after"}
    messages = [f"/shop.py, {refusal}" for refusal in REFUSALS]
    rejection = "AuthorError: " + "\n".join(messages)
    assert loader.run_files(["/shop.py", "/later.py"]) == rejection
    assert loader.run_files(retry_errors=True) == rejection
    assert loader.downloads.fetched == ["/shop.py", "/later.py"]
    assert caplog.messages == messages
    assert loader.call("before")["structuredContent"] == {"result": "first"}
    assert loader.call("after")["structuredContent"] == {"result": 4}


def test_run_python_keeps_its_other_tools(loader, caplog):
    loader.taken.add("taken")
    messages = [f"runPython #1, {refusal}" for refusal in REFUSALS]
    assert loader.request("run_source", source=SOURCE) == "AuthorError: " + "\n".join(messages)
    assert (list(loader.registered), caplog.messages) == (["before", "after"], messages)
    assert loader.run_files() is None


def test_another_exception_takes_back_the_file_which_is_tried_again(loader):
    loader.downloads.files["/shop.py"] = SOURCE + "1 / 0"
    assert "line 12: ZeroDivisionError" in loader.run_files(["/shop.py"])
    assert loader.registered == {}
    loader.downloads.files["/shop.py"] = ""
    assert loader.run_files(retry_errors=True) is None


def test_a_replacement_that_cannot_be_registered_leaves_the_earlier_tool(loader):
    source = "from pywebmcp import tool\ntool('one')(lambda: 1)\ntool('one', meta={'a': object()})(lambda: 2)"
    assert loader.request("run_source", source=source).startswith("AuthorError: runPython #1, line 3: ")
    assert loader.call("one")["content"][0]["text"] == "1"


def test_a_replacement_that_the_loader_refuses_leaves_the_earlier_tool(loader):
    class RefusesOnce(list):
        def __contains__(self, name):
            return bool(self and self.pop())

    loader.request("run_source", source="from pywebmcp import tool\ntool('one')(lambda: 1)")
    loader.taken = RefusesOnce(["one"])
    assert "already registered" in loader.request("run_source", source="tool('one')(lambda: 2)")
    assert loader.call("one")["content"][0]["text"] == "1"


def test_the_decorator_raises_in_a_tool_and_in_a_task_that_outlives_the_source(loader):
    source = """
    import asyncio
    from pywebmcp import tool

    def declare():
        try:
            tool("bad")(lambda *items: 0)
        except Exception as error:
            return type(error).__name__

    async def later():
        return declare()

    task = asyncio.ensure_future(later())

    @tool
    async def both() -> list[str]:
        return [declare(), await task]
    """
    assert loader.request("run_source", source=source) is None
    assert loader.call("both")["structuredContent"] == {"result": ["AuthorError"] * 2}


def test_the_decorator_raises_under_plain_python(loader):
    with pytest.raises(AuthorError, match="cannot be filled"):
        exec(SOURCE, {})
    assert list(catalogue.declarations) == [("tool", "before")]
