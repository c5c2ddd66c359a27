"""Bundles and minifies JavaScript, with the same result wherever the package and the cache are."""

import json
import string
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pywebmcp.devtools.builder.files import read_tree, write_tree

from .cache import cached
from .toolchain import node_modules, program, run

# esbuild obeys the nearest package.json and tsconfig.json above its input, which may be the user's own.
# It therefore gets a copy of the input beside this package.json, and an empty TypeScript configuration.
_PACKAGE_JSON = {"package.json": b'{"type": "module", "browser": {}}'}
_FIXED_OPTIONS = ("--minify", "--tsconfig-raw={}")

# Properties that only the bundle's own scripts use. Every script gets the same short name for each.
# One that Python, a page, another frame or stored data sees must not be here.
INTERNAL_PROPERTIES = """
    abortController agentSubmissions askClient backends callFrame callHistory changeListeners
    completeRegistrations createRegistration createTransport deliver descendantFrames dispatchToolCall
    eventInterfaces exposed externalToolCount externalTools hasAllowedOrigins hasToolCallListener hasTools
    iframeChannel inputType installation isCalledByFile isFromFile isStandard loadModule loadRecords
    loadRuntime mocks needsToolHost nextTask onCallEnd openCalls pageInterpreter parsers pendingWaits
    queueToolsChanged registerPythonTools registrations resolveAddress runCallback shadows
    standardDescriptor startsEagerly tabChannel takeServerCalls thisFrame toListedTool toolsOf
    untilServing usesPagePyodide ValidationError wrapped
""".split()  # noqa: SIM905
_SHORT_NAMES = dict(
    zip(INTERNAL_PROPERTIES, [*string.ascii_letters, *(f"_{n}" for n in range(99))], strict=False)
)


def esbuild(sources: Mapping[str, bytes], entry: str, *options: str) -> bytes:
    """Return the minified script that esbuild makes from `entry`, which is one of the sources."""
    command = [program("node"), str(node_modules() / "esbuild/bin/esbuild"), entry, *_FIXED_OPTIONS, *options]

    def make(output: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            write_tree(Path(folder), {**sources, **_PACKAGE_JSON})
            (output / "out.js").write_bytes(run(command, "esbuild failed.", cwd=Path(folder)))

    inputs = [json.dumps([command, list(sources)]).encode(), *sources.values()]
    return (cached("esbuild", inputs, make) / "out.js").read_bytes()


def bundle_script(folder: Path, entry: str, format: Literal["esm", "iife"], **constants: object) -> bytes:
    """Return `entry` and all that it imports from a folder as one script, with the constants filled in."""
    options = ["--bundle", f"--format={format}", "--target=es2022", "--inject:./native-promise.js"]
    # An imported style sheet is its text.
    options.append("--loader:.css=text")
    options += [f"--define:{name}={json.dumps(value)}" for name, value in constants.items()]
    options += [f"--mangle-props=^({'|'.join(INTERNAL_PROPERTIES)})$", "--mangle-cache=names.json"]
    if format == "iife":
        # The sources are modules, which are always strict. A classic script must ask for it.
        options.append('--banner:js="use strict";')
    return esbuild(read_tree(folder) | {"names.json": json.dumps(_SHORT_NAMES).encode()}, entry, *options)


def terser(script: bytes) -> bytes:
    """Return a script a few per cent smaller than esbuild leaves it."""
    program_file = node_modules() / "terser/bin/terser"

    def minify(folder: Path) -> None:
        (folder / "in.js").write_bytes(script)
        options = ["--ecma=2022", "--compress=passes=3,hoist_funs", "--mangle", "--output=out.js"]
        run([program("node"), str(program_file), "in.js", *options], "terser failed.", cwd=folder)

    return (cached("terser", [bytes(program_file), script], minify) / "out.js").read_bytes()
