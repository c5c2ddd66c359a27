"""Running a tools file as a module."""

import asyncio
import sys
from types import ModuleType

import pytest

from pywebmcp.authoring import modules
from pywebmcp.core.catalogue import catalogue
from pywebmcp.core.errors import AuthorError, SourceFailed

URL = "https://example.com/app/shop_tools.py?v=2"


def tool_source(name, result):
    return f"from pywebmcp import tool\n@tool\ndef {name}() -> str:\n    return {result!r}\n"


@pytest.fixture
def run(declared, monkeypatch):
    monkeypatch.setattr(modules, "_files", {})
    yield lambda source, url=URL: declared.run_async(modules.run_file(source, url))
    for name in modules._files:
        sys.modules.pop(name, None)


def test_a_file_may_await_and_a_later_one_may_import_it(declared, run):
    run("import asyncio\nPRICE = await asyncio.sleep(0, 5)\nif __name__ == '__main__': raise SystemExit")
    run("from shop_tools import PRICE\nimport pywebmcp\npywebmcp.tool('price')(lambda: PRICE)", "/more.py")
    assert declared.call("price")["content"][0]["text"] == "5"


@pytest.mark.parametrize("url", ["/json.py", "/colorsys.py", "/my-tools.py", "/tools/"])
def test_a_files_name_never_hides_a_library(declared, run, url):
    run(
        """from __future__ import annotations
import colorsys, dataclasses, json, pywebmcp
@dataclasses.dataclass
class Colour:
    hsv: str
@pywebmcp.tool
def black() -> Colour:
    return Colour(json.dumps(colorsys.rgb_to_hsv(0, 0, 0)))
""",
        url,
    )
    assert declared.call("black")["structuredContent"] == {"hsv": "[0.0, 0.0, 0]"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a = 1\ndef f(:\n", "line 2: SyntaxError: invalid syntax"),
        ("def f():\n    return missing\nf()", "line 2: NameError: name 'missing'"),
        ("import json\njson.loads('')", "line 2: JSONDecodeError"),
        ("raise SystemExit(3)", "line 1: SystemExit: 3"),
        ("import no_such", "line 1: ModuleNotFoundError: No module named 'no_such'. Name a package in"),
        ("import pywebmcp\npywebmcp.remove_tool('f')", "line 2: No Python tool is declared as 'f'"),
    ],
)
def test_a_broken_file_says_so_by_name_and_line(run, source, message):
    with pytest.raises(AuthorError) as caught:
        run(source)
    assert str(caught.value).startswith(f"{URL}, {message}")
    assert modules.__file__ not in str(caught.value)
    assert "shop_tools" not in sys.modules


def test_a_broken_file_removes_what_it_declared_and_nothing_else(declared, run):
    run(tool_source("kept", "old"))
    broken = (
        tool_source("kept", "new") + tool_source("half", "") + "import asyncio\nawait asyncio.sleep(0)\n1/0"
    )

    async def together():
        return await asyncio.gather(
            modules.run(broken, "a", ModuleType("a")),
            modules.run(tool_source("beside", ""), "b", ModuleType("b")),
            return_exceptions=True,
        )

    assert [type(outcome) for outcome in declared.run_async(together())] == [SourceFailed, type(None)]
    assert {name for _, name in catalogue.declarations} == {"kept", "beside"}
    assert declared.value("kept") == "old"
