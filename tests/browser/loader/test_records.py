"""Tools files that the build recorded: listed without Python, and never listed wrongly."""

import gzip
import json

import pytest

from pywebmcp.devtools.builder.assemble import assemble
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.messages import PageError
from pywebmcp.devtools.testing.fixture import WebMCP
from support.site import Site
from support.visit import Scenarios, Visit

scenarios = Scenarios(__file__)

FILES = {
    "names.py": "LOADED = 'loaded'\n",
    "tools.py": '''
import sys

from names import LOADED
from pywebmcp import prompt, resource, tool

@tool(LOADED)
def loaded(modules: list[str]) -> list[str]:
    """Say which of these modules are imported."""
    return [name for name in modules if name in sys.modules]

@resource("app://motto")
def motto() -> str:
    return "Less"

@prompt
def greet(name: str) -> str:
    return f"Greet {name}"
''',
    # The build runs a file under another URL than a page does.
    "moody.py": """
from pywebmcp import tool

IN_PAGE = "127.0.0.1" in globals().get("__fi" + "le__", "")
tool("changed", description=f"In a page: {IN_PAGE}")(lambda: "ran")
tool("only_in_page" if IN_PAGE else "only_in_build")(lambda: "ran")
""",
}
HEAVY = ["pydantic", "jsonschema", "pywebmcp.mcp", "pywebmcp.server"]


@pytest.fixture(scope="module")
def recorded_bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    for name, source in FILES.items():
        (folder / name).write_text(source)
    assemble([folder / name for name in FILES]).write(folder / "bundle")
    return folder / "bundle"


@pytest.fixture
def site(recorded_bundle):
    site = Site(recorded_bundle)
    for name, source in FILES.items():
        site.add(name.replace(".py", ".3f9a.py"), source.replace("\n", "\r\n"))
    yield site
    site.close()


BOTH = 'data-webmcp-python="names.3f9a.py, tools.3f9a.py"'


def downloaded(visit):
    return [path.rpartition("/")[2] for path in visit.downloads]


def test_the_browsers_agent_sees_tools_without_python_and_calls_without_the_server(native_page, site):
    visit = Visit(native_page, site).open(attributes=BOTH)
    visit.call(scenarios.untilListed, "loaded")
    assert sorted(downloaded(visit)) == ["placeholders.js", "records.js", "webmcp.js"]
    files = [site.bundle / path.removeprefix("/webmcp/") for path in visit.downloads]
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) <= 16 * 1024

    visit.call(scenarios.countChanges)
    result = native_page.webmcp.call_tool("loaded", {"modules": HEAVY})
    assert json.loads(result["content"][0]["text"]) == ["pydantic"]
    assert visit.run("await drained(); return changes") == 0
    assert visit.console == []


def test_lists_come_from_the_record_and_the_first_call_runs_the_files(visit):
    visit.open(attributes=BOTH, libs=["clients"])
    assert downloaded(visit) == ["webmcp.js"]
    assert "/tools.3f9a.py" not in visit.site.requests
    assert visit.call(scenarios.listNames) == ["loaded"]
    assert visit.run("return [mc.listResources()[0].uri, mc.listPrompts()[0].name]") == [
        "app://motto",
        "greet",
    ]
    assert sorted(downloaded(visit)) == ["placeholders.js", "records.js", "webmcp.js"]

    assert visit.run("window.client = await connect(); return client.names()") == ["loaded"]
    visit.restart()
    assert visit.run("window.client = await connect(); return client.names()") == ["loaded"]
    assert "authoring.bin" not in downloaded(visit)

    assert visit.run("return (await client.readResource({uri: 'app://motto'})).contents[0].text") == "Less"
    assert visit.run("return client.text('loaded', {modules: ['names']})") == '["names"]'
    assert visit.restart().call(scenarios.listNames) == ["loaded"]
    assert visit.console == []


def test_a_record_does_not_hold_once_a_file_that_it_imports_is_edited(visit, site):
    site.add("names.3f9a.py", "LOADED = 'renamed'\n")
    visit.open(attributes=BOTH)
    assert visit.call(scenarios.listNames) == ["renamed"]
    (line,) = visit.console
    assert line.startswith("info: ")
    assert "no record of names.3f9a.py, tools.3f9a.py" in line
    assert "Run your usual `pywebmcp build` again" in line


def test_real_declarations_replace_those_that_differ(native_page, site):
    visit = Visit(native_page, site).open(attributes='data-webmcp-python="moody.3f9a.py"')
    visit.call(scenarios.untilListed, "only_in_build")
    visit.call(scenarios.countChanges)
    assert native_page.webmcp.call_tool("changed", {})["content"][0]["text"] == "ran"
    visit.call(scenarios.untilListed, "only_in_page")
    listed = visit.run("return (await document.modelContext.getTools()).map((tool) => tool.description)")
    assert listed == ["In a page: True", "only_in_page"]
    assert visit.run("return changes") > 0


def test_a_failed_start_answers_the_call_and_start_runs_every_file(native_page, site):
    boot = "/webmcp/" + next(site.bundle.glob("runtime/*/boot.js")).relative_to(site.bundle).as_posix()
    site.add(boot, b"", status=503)
    visit = Visit(native_page, site).open(attributes=BOTH)
    visit.call(scenarios.untilListed, "loaded")
    text = visit.run("""
        const [tool] = await document.modelContext.getTools();
        return document.modelContext.executeTool(tool, {modules: []});
    """)
    assert "Python could not start" in text
    site.remove(boot)
    visit.run("await WebMCP.start()")
    assert site.requests.count("/tools.3f9a.py") == 2


def test_placeholders_stay_while_a_download_fails_and_the_next_call_retries_it(native_page, site):
    archive = (
        "/webmcp/" + next(site.bundle.glob("runtime/*/authoring.bin")).relative_to(site.bundle).as_posix()
    )
    visit = Visit(native_page, site).open(attributes=f'{BOTH} data-webmcp-thread="worker"')
    visit.call(scenarios.untilListed, "loaded")
    visit.call(scenarios.countChanges)

    def call():
        return native_page.webmcp.call_tool("loaded", {"modules": ["names"]})["content"][0]["text"]

    site.add(archive, b"", status=503)
    assert "Could not load authoring.bin: the server answered 503" in call()
    site.remove(archive)
    site.add("names.3f9a.py", b"", status=503)
    assert "tools.3f9a.py waits for names.3f9a.py, which it imports" in call()
    site.add("names.3f9a.py", FILES["names.py"])
    assert call() == '["names"]'
    assert visit.run("await drained(); return changes") == 0


def test_the_fixture_gives_up_on_a_start_that_a_recorded_tool_began(native_page, site, monkeypatch):
    webmcp = WebMCP(Visit(native_page, site).open(attributes=BOTH).page)
    assert "loaded" in webmcp.tools()
    site.add("names.3f9a.py", "await __import__('asyncio').Future()")
    monkeypatch.setattr(client, "EXTRA_START_SECONDS", 0.3)
    webmcp.timeout = 0.3
    with pytest.raises(PageError, match="Python did not finish starting"):
        webmcp.call("loaded", modules=[])
