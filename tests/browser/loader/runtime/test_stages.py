"""Each stage downloads and imports what it needs, and nothing of the others."""

import pytest

from support.visit import Scenarios

scenarios = Scenarios(__file__)

DECLARE = """
import sys
before = set(sys.modules)
from pywebmcp import tool

@tool
def add(a: int, b: int = 1) -> int:
    "Adds."
    return a + b

assert set(sys.modules) == before, set(sys.modules) - before
"""
# Python would load a library that this text named.
NO_SERVER = """
unwanted = ("pywebmcp.server", "pywebmcp.mcp", "pywebmcp.browser.forms", "json" + "schema")
assert not [name for name in sys.modules if name.startswith(unwanted)]
"""


def archives(visit):
    paths = [path for path in visit.downloads if path.endswith(".bin")]
    assert len(paths) == len(set(paths))
    return {path.rpartition("/")[2].removesuffix(".bin") for path in paths} & {
        "server",
        "jsonschema",
        "authoring",
        "installer",
        "stdlib",
    }


def test_a_tool_host_needs_no_server_and_can_still_import_any_library(visit, bundle):
    [boot] = bundle.glob("runtime/*/boot.js")
    visit.open(tag="").call(scenarios.startToolHost, f"/webmcp/{boot.relative_to(bundle).as_posix()}")
    assert visit.call(scenarios.run, DECLARE) == "ran"
    assert visit.call(scenarios.run, NO_SERVER) == "ran"
    assert visit.call(scenarios.run, "import attrs, rpds, uuid") == "ran"
    assert archives(visit) == {"authoring"}

    validate = "import jsonschema; assert not jsonschema.Draft7Validator({'type': 'string'}).is_valid(1)"
    assert visit.call(scenarios.run, validate) == "ran"
    assert archives(visit) == {"authoring", "jsonschema"}

    visit.call(scenarios.load, "server", "server", "authoring")
    assert visit.call(scenarios.run, "assert 'pywebmcp.mcp.session' in sys.modules") == "ran"
    assert archives(visit) == {"authoring", "jsonschema", "server"}
    assert visit.console == []


@pytest.mark.parametrize("thread", ["page", "worker"])
@pytest.mark.parametrize("load", ["import tomllib", "tomllib = __import__('toml' + 'lib')"])
def test_the_rest_of_the_standard_library_arrives_when_a_function_imports_it(visit, thread, load):
    visit.open(
        attributes=f'data-webmcp-thread="{thread}"', before="<script>delete WebAssembly.Suspending</script>"
    )
    visit.run("await WebMCP.runPython(given)", DECLARE)
    assert not any(path.endswith("/stdlib.bin") for path in visit.downloads)
    source = f"def read():\n    {load}\n    return tomllib.loads('a = 1')\nassert read() == dict(a=1)"
    visit.run("await WebMCP.runPython(given)", source)
    visit.run('await WebMCP.runPython(\'import xml.dom.minidom; "é".encode("cp850")\')')
    assert sum(path.endswith("/stdlib.bin") for path in visit.downloads) == 1


def test_a_server_needs_no_authoring(visit):
    visit.open(state="awake")
    assert archives(visit) == {"jsonschema", "server"}
