"""The build's memory snapshot, which depends on private parts of the pinned Pyodide."""

import json

import pytest

from runtime_build import bytecode
from runtime_build.snapshot import take_snapshot
from runtime_build.toolchain import node_modules

FIX = "Update loader/boot/snapshot-internals.js for this Pyodide"
EXPORTS = """
LDSO newDSO loadWebAssemblyModule growMemory wasmTable addFunction addRunDependency _PyHash_GetFuncDef
__Py_HashSecret __PyRuntime __PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET __tzset_js _tzname _timezone _daylight
"""


@pytest.fixture(scope="module")
def snapshot():
    [[extension]] = bytecode.archives()["extension"]
    return take_snapshot(extension)


def test_pyodide_has_what_a_restore_uses():
    source = (node_modules() / "pyodide/pyodide.asm.mjs").read_text("utf-8")
    assert [name for name in EXPORTS.split() if f'Module["{name}"]=' not in source] == [], FIX
    assert "()=>jspiSupported}" in source, FIX


def test_every_hash_passes_through_the_function_that_is_replaced(snapshot):
    assert b"__getattribute__" in snapshot.get("hashed/16", b""), FIX


def test_python_keeps_only_javascript_objects_that_every_thread_has(snapshot):
    held = json.loads(snapshot["header"][48:].rstrip(b"\0"))["hiwireKeys"]
    names = {name for entry in held if entry for name in entry.get("path", [])}
    assert names <= {"setTimeout", "clearTimeout", "setInterval", "clearInterval"}, (
        "A module reads from `js` when it is imported, and so sees Node. Move that into a function."
    )
