"""Each private API that we use is still there, and is used in one file only."""

import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry

from pywebmcp.devtools.builder.target import download_wheels
from pywebmcp.schema import references
from runtime_build import bytecode
from runtime_build.sources import LOADER, page_sources
from runtime_build.toolchain import node_modules, pinned_wheels, program

CHECKS = Path(__file__).parent / "fixtures/pyodide_internals.mjs"
PLACES = {
    r"\b_api\b|\b_module\b|\.API\b|emscripten_|webloop": {
        "pyodide-internals.js",
        "stack-limit.js",
        "snapshot-internals.js",
        "pyodide_internals.py",
    },
    r"ThreadState|promisingApply": {"stack-limit.js"},
    r"HEAPU32": {"stack-limit.js", "snapshot-internals.js"},
    r"_(load|make)Snapshot|LDSO|wasmTable|HashSecret": {"snapshot-internals.js"},
    r"\b_resolver\b": {"references.py"},
    r"\._response\b": {"for_requests.py"},
}


def source_in(archive, name):
    with zipfile.ZipFile(archive) as files:
        return files.read(name).decode()


@pytest.mark.parametrize("pattern", PLACES)
def test_a_private_name_is_used_only_in_its_place(pattern):
    sources = page_sources() | {str(path): path.read_bytes() for path in LOADER.rglob("*.js")}
    users = {Path(name).name for name, source in sources.items() if re.search(pattern, source.decode())}
    assert users == PLACES[pattern]


@pytest.mark.parametrize(
    ("check", "place"), [("loader", "pyodide-internals.js"), ("stack", "stack-limit.js")]
)
def test_the_loaders_calls_into_pyodide_have_their_effect(check, place):
    command = [program("node"), CHECKS, node_modules() / "pyodide", check]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, f"Update loader/boot/{place} for this Pyodide: {result.stderr[-500:]}"


@pytest.mark.parametrize(
    ("call", "place"),
    [
        ("Module.promisingApply(", "stack-limit.js"),
        ("Module.callPyObjectMaybePromising(", "pyodide-internals.js"),
    ],
)
def test_pyodide_starts_tasks_through_the_functions_that_the_loader_replaces(call, place):
    # Node has no JSPI, so these cannot be run there.
    is_called = call in (node_modules() / "pyodide/pyodide.asm.mjs").read_text("utf-8")
    assert is_called, f"Update loader/boot/{place}: this Pyodide does not call {call})"


def test_pyodide_has_what_python_uses_of_it():
    check = """
import pyodide.ffi, pyodide.webloop as webloop, pyodide_js, time
fix = "Update browser/pyodide_internals.py for this Pyodide: "
assert callable(pyodide_js._api.install), fix + "_api.install"
assert pyodide_js._api.dsodir == "/usr/lib", fix + "_api.dsodir"
assert webloop.run_sync is pyodide.ffi.run_sync, fix + "webloop.run_sync"
waits = []
webloop.can_run_sync, webloop.run_sync = lambda: True, lambda awaitable: waits.append(awaitable.close())
time.sleep(0.001)
assert waits, fix + "time.sleep does not wait with webloop.run_sync"
"""
    bytecode.run_pyodide(check, {})


def test_jsonschema_has_the_resolver_in_this_python_and_in_the_page():
    fix = "Update schema/references.py for this jsonschema"
    [wheel] = [path for path in pinned_wheels() if path.name.startswith("jsonschema-")]
    assert 'alias="_resolver"' in source_in(wheel, "jsonschema/validators.py"), fix
    schema = {"$defs": {"a": {"$id": "urn:a", "$defs": {"b": {"type": "string"}}}}}
    validator = Draft202012Validator(schema, registry=Registry())
    assert hasattr(validator, "_resolver"), fix
    inner = references.enter(validator, schema["$defs"]["a"])
    assert references.follow(inner, "#/$defs/b").schema == {"type": "string"}, fix


def test_the_newest_urllib3_keeps_its_response_where_we_replace_it(tmp_path):
    download_wheels(["urllib3"], tmp_path, "pip could not download urllib3.")
    source = source_in(next(tmp_path.glob("*.whl")), "urllib3/contrib/emscripten/connection.py")
    for code in ("self._response = send_request(", "self._response = send_streaming_request("):
        assert code in source, f"Update browser/http/for_requests.py: this urllib3 has no `{code}`"


def test_urllib_opens_connections_where_we_replace_that():
    source = source_in(node_modules() / "pyodide/python_stdlib.zip", "urllib/request.py")
    for code in ("def do_open(self, http_class, req,", "context=self._context"):
        assert code in source, f"Update browser/http/for_urllib.py: this urllib has no `{code}`"
