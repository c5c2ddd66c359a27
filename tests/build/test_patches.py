"""The patches of Pyodide's scripts apply, or else fail the build."""

import re

import pytest

from pywebmcp.devtools.builder.errors import BuildError
from runtime_build.patches import (
    NODE_DETECTION,
    REPLACED_GLOBALS,
    patch_emscripten,
    patch_pyodide,
)
from runtime_build.toolchain import node_modules


@pytest.mark.parametrize("name", REPLACED_GLOBALS)
def test_a_global_that_pyodide_does_not_use_fails_the_build(name):
    uses = "".join(f"use({other});" for other in REPLACED_GLOBALS if other != name)
    # The name is still in the text, but not as a global.
    source = f"{uses} use(object.{name}, '{name}');"
    with pytest.raises(
        BuildError, match=re.escape(f"pyodide.mjs cannot be patched: it does not use `{name}`")
    ):
        patch_pyodide(source.encode())


def test_the_bundle_holds_the_patched_scripts(bundle):
    [pyodide] = bundle.glob("runtime/*/pyodide.js")
    [emscripten] = bundle.glob("runtime/*/pyodide.asm.js")
    assert "host.fetch" in pyodide.read_text()
    assert "host.instantiate" in pyodide.read_text()
    assert "typeof process" not in pyodide.read_text()
    assert NODE_DETECTION not in emscripten.read_text()


def test_a_different_test_for_node_fails_the_build():
    source = (node_modules() / "pyodide/pyodide.asm.mjs").read_bytes()
    changed = source.replace(b"process?.versions", b"process.versions")
    with pytest.raises(BuildError, match=r"pyodide\.asm\.mjs cannot be patched"):
        patch_emscripten(changed)
