"""A page that runs Pyodide itself, directly or through PyScript, offers tools from that interpreter."""

import hashlib
import json
import mimetypes

import pytest

from pywebmcp.devtools.testing.fixture import ToolFailed
from runtime_build.toolchain import pinned_wheels
from support.site import ROOT
from support.visit import PAGES
from support.wheels import asking_for, make_wheel

TOOLS = (PAGES / "basket_tools.py").read_text("utf-8")
PAGE = """<!doctype html>
<script src="/webmcp/webmcp.js" data-webmcp-boot="host" data-webmcp-python="/late.py"></script>
<script>
navigator.modelContext.registerTool({
  name: "double", description: "Double.", execute: ({n}) => String(2 * n),
  inputSchema: {type: "object", properties: {n: {type: "integer"}}},
});
</script>
"""
LATE = """import js, pywebmcp
listed = await js.document.modelContext.getTools()
pywebmcp.tool("late")(lambda: str(len(listed)))
"""
WRITES = """import js, pathlib, pyodide.ffi
write = lambda name="page.txt": pathlib.Path(name).write_text("a")
js.writeForPage = pyodide.ffi.create_proxy(write)
"""
CALL_LATE = "navigator.modelContext.callTool({name: 'late'}).then((result) => result.content[0].text, String)"
OWN_PYODIDE = """<script type="module">
import { loadPyodide } from "/pyodide/pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage("micropip");
await pyodide.pyimport("micropip").install(location.origin + "WHEEL");
pyodide.runPython(`TOOLS`);
window.basket = () => pyodide.globals.get("basket").toJs();
</script>"""
PYSCRIPT = """<script type="module" src="/pyscript/core.js"></script>
<script type="py" config='{"interpreter": "/pyodide/pyodide.mjs", "packages": ["WHEEL"]}'>TOOLS
import js
from pyscript.ffi import create_proxy, to_js
js.window.basket = create_proxy(lambda: to_js(basket))
</script>"""


def serve(site, folder, paths):
    for path in paths:
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        site.add(f"/{folder}/{path.name}", path.read_bytes(), {"Content-Type": kind})


@pytest.fixture
def wheel(site, tmp_path):
    """Serve npm's Pyodide, which has no packages, as a distribution that has the few we need."""
    pyodide = ROOT / "node_modules/pyodide"
    pinned = [path for path in pinned_wheels() if not path.name.startswith("mcp_types")]
    packages = [*pinned, make_wheel(tmp_path, "six")]
    serve(site, "pyodide", [*pyodide.glob("p*.*"), *packages])
    serve(site, "pyscript", (ROOT / "node_modules/@pyscript/core/dist").glob("*.js"))
    lock = json.loads((pyodide / "pyodide-lock.json").read_text())
    wheels = {path.name.partition("-")[0].replace("_", "-"): path for path in packages}
    lock["packages"] = {
        name: lock["packages"][name]
        | {
            "file_name": path.name,
            "version": path.name.split("-")[1],
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "depends": [
                other for other in lock["packages"][name]["depends"] if other.replace("_", "-") in wheels
            ],
        }
        for name, path in wheels.items()
    }
    site.add("/pyodide/pyodide-lock.json", json.dumps(lock))
    return f"/webmcp/{next(site.bundle.rglob('pywebmcp-*.whl')).relative_to(site.bundle).as_posix()}"


@pytest.mark.parametrize("host", [OWN_PYODIDE, PYSCRIPT], ids=["own", "pyscript"])
def test_tools_share_the_pages_interpreter(page, webmcp, site, wheel, host):
    page.goto(site.add("/", PAGE + host.replace("WHEEL", wheel).replace("TOOLS", TOOLS)))
    assert set(webmcp.tools()) == {"double", "add", "crash"}
    assert webmcp.call("add", item="pear").data == {"result": ["apple", "pear"]}
    assert page.evaluate("basket()") == ["apple", "pear"]
    assert webmcp.call("double", n=2).text == "4"
    with pytest.raises(ToolFailed, match="integer"):
        webmcp.call("double", n="two")
    with pytest.raises(ToolFailed) as raised:
        webmcp.call("crash")
    assert "in crash" in raised.value.traceback

    page.evaluate("WebMCP.expose('keep', (value) => void (window.kept = value))")
    page.evaluate(
        "source => WebMCP.runPython(source)", "from pywebmcp import page\nawait page.call('keep', 7)"
    )
    assert page.evaluate("kept") == 7

    page.evaluate("WebMCP.runPython('import pywebmcp; pywebmcp.remove_tool(\"crash\")')")
    assert set(webmcp.tools()) == {"double", "add"}

    run = "source => WebMCP.runPython(source).then(() => 'ran', String)"
    assert page.evaluate(run, asking_for("six") + "import six") == "ran"
    assert "data-webmcp-index" in page.evaluate(run, asking_for("unlocked"))

    # Neither that installation nor the page's own code is warned of a lost write.
    assert page.evaluate(run, WRITES) == "ran"
    page.evaluate("writeForPage()")
    assert page.evaluate(run, "write('tool.txt')") == "ran"
    (warning,) = [text for text in page.evaluate("__pywebmcp.problems") if "page.storage" in text]
    assert "tool.txt" in warning

    assert "late.py: the server answered 404" in page.evaluate(CALL_LATE)
    site.add("/late.py", LATE)
    assert page.evaluate(CALL_LATE) == "2"
    fetched = {path.rpartition("/")[2] for path in site.requests if path.startswith("/webmcp/")}
    assert fetched == {"webmcp.js", "runtime.js", wheel.rpartition("/")[2]}

    for source in ("import os; os.abort()", "pass"):
        failure = page.evaluate("source => WebMCP.runPython(source).catch(String)", source)
        assert "The page's own Python is gone, because it crashed" in failure
