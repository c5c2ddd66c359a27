"""Pyodide's distribution, and `--pyodide-packages`."""

import functools
import json
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from packaging.specifiers import SpecifierSet

from pywebmcp.devtools.builder.errors import BuildError
from pywebmcp.devtools.builder.files import write_tree
from pywebmcp.devtools.builder.pyodide_packages import PyodidePackages
from pywebmcp.devtools.builder.target import download_wheels
from runtime_build.cache import cached
from support.commands import demo
from support.mirrors import make_shared_library, write_lock
from support.wheels import asking_for, make_wheel

NUMPY = "numpy==2.6.0rc1"


@pytest.fixture
def mirror(tmp_path):
    folder = tmp_path / "mirror"
    folder.mkdir()
    return folder


@pytest.fixture
def mirror_url(mirror):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=mirror)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def numpy_wheel():
    folder = cached("test-wheel", [NUMPY.encode()], lambda new: download_wheels([NUMPY], new, "No numpy."))
    return next(folder.glob("*.whl"))


def test_a_stable_wheel_comes_first_and_the_distribution_second(index, mirror, versions_for, capsys):
    make_wheel(index, "stable", "1.0")
    make_wheel(mirror, "stable", "2.0")
    make_wheel(index, "early", "3.0rc1")
    make_wheel(mirror, "early", "2.0", requires=["only-on-a-desktop"])
    write_lock(mirror, {"early": ["stable"]})
    assert versions_for("early", mirror=mirror) == {"early": "2.0", "stable": "1.0"}
    assert "Warning" not in capsys.readouterr().err


def test_without_the_distribution_a_prerelease_is_the_last_resort(index, versions_for, capsys):
    make_wheel(index, "numpy", "9.0rc1")
    assert versions_for("numpy==9.0rc1") == {"numpy": "9.0rc1"}
    assert "Warning" not in capsys.readouterr().err
    assert versions_for("numpy") == {"numpy": "9.0rc1"}
    warning = capsys.readouterr().err.partition("Warning: numpy 9.0rc1 is a pre-release")[2]
    assert "--pyodide-packages" in warning
    with pytest.raises(BuildError, match=r"needs pandas, .*could not be read.* --pyodide-packages"):
        versions_for("pandas")


def test_a_mirror_is_checked_and_cached(mirror, mirror_url):
    def find(name):
        return PyodidePackages(mirror_url).find(name, SpecifierSet())

    # Without a lock file of its own, a mirror must have the files that the pinned one lists.
    with pytest.raises(BuildError, match=r"it has no pandas-.*--pyodide-packages"):
        find("pandas")
    wheel = make_wheel(mirror, "top", source=f"# {mirror_url} {mirror}")
    content = wheel.read_bytes()
    write_lock(mirror, abi="2024_0")
    with pytest.raises(BuildError, match="is for the ABI 2024_0"):
        find("top")
    (mirror / "pyodide-lock.json").write_text("<html>")
    with pytest.raises(BuildError, match="is not a Pyodide lock file"):
        find("top")
    write_lock(mirror)
    wheel.write_bytes(content + b"changed")
    with pytest.raises(BuildError, match="does not have the SHA-256 hash"):
        find("top")
    wheel.write_bytes(content)
    assert find("top").content == content
    wheel.unlink()
    assert find("top").content == content
    with pytest.raises(BuildError, match="neither a folder nor"):
        PyodidePackages(str(mirror / "missing"))


SHOP = {
    "shop/__init__.py": b"from .prices import prices",
    "shop/prices.json": b"[1, 2]",
    "shop/prices.py": b"""
import json
from importlib.resources import files
from pathlib import Path
from mcp_types import TextContent

def prices():
    text = files("shop").joinpath("prices.json").read_text()
    assert text == Path(__file__).with_suffix(".json").read_text()
    return json.loads(text)
""",
}
TOOLS = """
import linked, numpy, shop
from pywebmcp import tool

@tool
def doubled():
    "Double the prices."
    return numpy.array(shop.prices()) * 2
"""


def test_a_worker_runs_mirrored_and_own_packages(
    numpy_wheel, index, mirror, mirror_url, tmp_path, page, capfd
):
    shutil.copy(numpy_wheel, mirror)
    make_wheel(mirror, "linked", source="import ctypes\nctypes.CDLL('libabove.so')")
    make_shared_library(mirror, "libabove", needs=["libbelow"])
    make_shared_library(mirror, "libbelow")
    write_lock(mirror, {"linked": ["libabove"], "libabove": ["libbelow"]})
    write_tree(tmp_path, SHOP)
    tools = tmp_path / "tools.py"
    tools.write_text(asking_for("numpy", "linked") + TOOLS)
    (tmp_path / "index.html").write_text(
        """<script src="/webmcp/webmcp.js" data-webmcp-python="tools.py"
        data-webmcp-thread="worker"></script>"""
    )
    call = """async () => {
        const [tool] = await document.modelContext.getTools();
        return document.modelContext.executeTool(tool, {});
    }"""
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    with demo(
        tmp_path, "--tools", tools, "--package", tmp_path / "shop", "--pyodide-packages", mirror_url
    ) as url:
        output = capfd.readouterr().err
        assert "Bundled numpy 2.6.0rc1 from Pyodide's distribution" in output
        assert " MB for them" in output
        assert f"Recorded {tools}: tool doubled" in output

        (tmp_path / "shop/prices.json").write_text("[10, 20]")
        # The demo answers once it has built again, which only the test's own time limit bounds.
        page.goto(url, timeout=0)
        assert page.evaluate("async () => (await document.modelContext.getTools()).length") == 1
        assert not [each for each in requests if each.endswith(".whl")]
        assert json.loads(page.evaluate(call))["content"][0]["text"] == "[20,40]"
        page.evaluate("source => WebMCP.runPython(source)", asking_for("Shop>=1", "mcp") + "import shop")
        assert all(each.startswith((url, "blob:")) for each in requests)
