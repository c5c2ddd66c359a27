"""Under each Python, the records of the project's tools files equal what a page declares."""

import json
import os
import pickle
import re
import subprocess
import sys

import pytest

from pywebmcp.devtools.builder.assemble import assemble
from pywebmcp.devtools.builder.dependencies import resolve
from pywebmcp.devtools.builder.finder import Finder
from support.site import ROOT
from support.visit import shared_visit

PYTHONS = {"current": sys.executable, "newest": ROOT / ".venv/newest/bin/python"}
EXAMPLE_FILES = re.search(r'data-webmcp-python="(.*?)"', (ROOT / "examples/sqlite/index.html").read_text())[1]
PATTERNS = [
    "tests/browser/pages/*_tools.py",
    "tests/cases/servers/*.py",
    "benchmarks/pages/*.py",
    "py_src/pywebmcp/devtools/demo/page/tools.py",
]
# One is for a page's own Pyodide, and the other is a command that serves over HTTP.
NOT_TOOLS_FILES = ("basket_tools.py", "over_http.py")
FILES = [
    *(ROOT / "examples/sqlite" / name for name in EXAMPLE_FILES.split(", ")),
    *(
        path
        for pattern in PATTERNS
        for path in sorted(ROOT.glob(pattern))
        if path.name not in NOT_TOOLS_FILES
    ),
]
# What CPython 3.11 does not do as the page's Python does.
VERSION_DIFFERENCES = '''
from typing import Literal, NotRequired, Optional, TypedDict
from mcp.server.mcpserver import MCPServer
from pywebmcp import tool

class Line(TypedDict):
    """A line.

    Of an order.
    """
    sku: str
    count: NotRequired[int]

@tool
def add(line: Line, note: Optional[str] = None, size: Literal["s"] | int | None = 1) -> Line: ...

server = MCPServer("indented")

@server.tool()
def indented() -> str:
    """  First.

    Second.
        Third.
    """
'''
RECORD = """
import json, pickle, sys
from pywebmcp.devtools.builder.recording.process import run_files
files, wheels = pickle.load(sys.stdin.buffer)
print(json.dumps(run_files({path: path.read_bytes() for path in files}, wheels)))
"""
RUN_IN_PAGE = """
import js, json
from pywebmcp.authoring import modules
from pywebmcp.core.catalogue import catalogue
from pywebmcp.core.errors import AuthorError

found = []
for name, source in json.loads(js.sources):
    before, catalogue.instructions = set(catalogue.declarations.values()), []
    try:
        await modules.run_file(source, name)
    except AuthorError as error:
        found.append(str(error))
        continue
    declared = [each for each in catalogue.declarations.values() if each not in before]
    entries = [[each.kind, "complete" in each.handlers, each.descriptor] for each in declared]
    found.append([catalogue.instructions, entries])
js.found = json.dumps(found)
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "shared.py").write_text("todos = []")  # todo_tools.py imports it.
    (folder / "differences.py").write_text(VERSION_DIFFERENCES)
    return [*folder.iterdir(), *FILES]


@pytest.fixture(scope="module")
def finder():
    return Finder()


@pytest.fixture(scope="module")
def in_page(browser, files, finder, tmp_path_factory):
    """What each file declares, from one page that runs them all."""
    folder = tmp_path_factory.mktemp("bundle")
    [with_packages] = [path for path in files if "# /// script" in path.read_text()]
    assemble([with_packages], finder=finder).write(folder)
    sources = [[path.name, path.read_text()] for path in files]
    with shared_visit(browser, folder) as visit:
        visit.open().run("globalThis.sources = given", json.dumps(sources))
        block = re.search(r"(?s)# /// script.*?# ///\n", with_packages.read_text())[0]
        visit.run("await WebMCP.runPython(given)", f"{block}import mcp, requests\n{RUN_IN_PAGE}")
        return json.loads(visit.run("return found"))


@pytest.mark.parametrize("python", PYTHONS.values(), ids=PYTHONS)
def test_records_equal_what_the_page_declares(python, files, finder, in_page):
    if not os.path.exists(python):
        pytest.skip("Run .ci/install-python")
    job = pickle.dumps((files, resolve(files, finder=finder)))
    outcomes = json.loads(subprocess.check_output([python, "-c", RECORD], input=job))
    problems = {}
    for path, outcome, expected in zip(files, outcomes, in_page, strict=True):
        if outcome["type"] != "recorded":
            problems[path.name] = outcome["reason"]
            continue
        declared = [
            [each["kind"], each["completes"], json.loads(each["json"])] for each in outcome["declared"]
        ]
        # As text, since the order of a schema's properties counts.
        assert json.dumps([outcome["instructions"], declared], indent=1) == json.dumps(expected, indent=1), (
            path
        )
    assert problems == {
        "page_tools.py": "its top level uses the page (page.call). Move that into a function."
    }
