"""The steps of a build that only the page's own interpreter can do. This runs in Pyodide, under Node.

It imports nothing that a page does not, because every module imported here goes into the start-up archive.
"""

import importlib
import importlib.machinery
import importlib.util
import json
import marshal
import os
import sys

LIBRARY = f"/lib/python{sys.version_info.major}.{sys.version_info.minor}"
KEEP_DOCSTRINGS = ("_pyodide/", "pyodide/", "site-packages/pywebmcp/")

# Source is about half the size of bytecode, and these are large and of little use in a page.
KEEP_AS_SOURCE = (
    "_pydatetime.",
    "_pyio.",
    "_pyrepl/",
    "argparse.",
    "bdb.",
    "concurrent/futures/process.",
    "doctest.",
    "ftplib.",
    "http/server.",
    "imaplib.",
    "mailbox.",
    "modulefinder.",
    "multiprocessing/",
    "optparse.",
    "pdb.",
    "pstats.",
    "pydoc.",
    "site-packages/pydantic/mypy.",
    "site-packages/pydantic/v1/",
    "tarfile.",
    "trace.",
    "unittest/",
    "wsgiref/",
    "xml/dom/",
    "xml/sax/",
    "xmlrpc/",
)

# Modules that the standard library imports lazily.
LAZY_IMPORTS = [
    "_ast_unparse",
    "_colorize",
    "_pylong",
    "annotationlib",
    "encodings.ascii",
    "encodings.latin_1",
    "encodings.raw_unicode_escape",
    "encodings.unicode_escape",
    "encodings.utf_16",
    "encodings.utf_16_be",
    "encodings.utf_16_le",
    "encodings.utf_8_sig",
    "traceback",
]

# What tools often need without naming it: pydantic's types, dates, and the package's own late imports.
COMMON_IN_TOOLS = [
    "_strptime",
    "pydantic.networks",
    "pydantic.dataclasses",
    "pywebmcp.page",
    "pywebmcp.authoring.modules",
]

# Pyodide imports these itself, once its JavaScript side is ready.
PYODIDE_MODULES = ("__main__", "_pyodide", "_pyodide_core", "js", "pyodide", "pyodide_js")


def compile_tree(folder: str) -> None:
    """Replace each source file under a folder with its bytecode."""
    # marshal's output can depend on what was compiled before, so the order must not be the file system's.
    for parent, _, names in sorted(os.walk(folder)):
        for path in (f"{parent}/{name}" for name in sorted(names) if name.endswith(".py")):
            name = path.removeprefix(f"{folder}/")
            if name.startswith(KEEP_AS_SOURCE):
                continue
            if _is_frozen(name):
                os.remove(path)
                continue
            optimize = 0 if name.startswith(KEEP_DOCSTRINGS) else 2
            with open(path, "rb") as file:
                code = compile(file.read(), f"{LIBRARY}/{name}", "exec", dont_inherit=True, optimize=optimize)
            with open(f"{path}c", "wb") as output:
                output.write(importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
            os.remove(path)


def _is_frozen(name: str) -> bool:
    """Whether the interpreter has this module frozen inside it, and so never reads the file."""
    spec = importlib.machinery.FrozenImporter.find_spec(name.removesuffix(".py").replace("/", "."))
    return spec is not None and not name.startswith("__")


def trace_imports(folder: str, imports: dict[str, tuple[str, ...]], modules: list[str]) -> None:
    """Load the runtime in a folder's `tree` as a page does, and write what that imports to `imported.json`.

    `imports` comes from core/stages.py. In the report, `order` has all the modules of each stage, and
    `files` has the library files that `modules` need, as `authoring_files` has for a tools file.
    """
    sys.path.append(f"{folder}/tree/site-packages")
    order = {"pyodide": _import_order(set())}

    before = set(sys.modules)
    _import_all(*imports["start"])
    order["start"] = _import_order(before)

    started = set(sys.modules)
    _import_all(*imports["server"])
    order["server"] = _import_order(started)

    _import_all(*modules, *LAZY_IMPORTS)
    files = _library_files()

    # A page may load either stage without the other.
    for name in set(sys.modules) - started:
        parent, _, child = name.rpartition(".")
        module = sys.modules.pop(name)
        if parent in started and getattr(sys.modules[parent], child, None) is module:
            delattr(sys.modules[parent], child)
    _import_all(*imports["authoring"])
    _declare_tool()
    order["authoring"] = _import_order(started)

    _import_all(*COMMON_IN_TOOLS)
    with open(f"{folder}/imported.json", "w") as output:
        json.dump({"order": order, "files": files, "authoring_files": _library_files()}, output)


def _import_all(*names: str) -> None:
    for name in names:
        importlib.import_module(name)


def _declare_tool() -> None:
    """Run what a small tools file does, since pydantic imports much of itself only when it is used."""

    def echo(text: str) -> str:
        """Return the text."""
        return text

    importlib.import_module("pywebmcp").tool(echo)


def _import_order(known: set[str]) -> list[str]:
    """Return the modules imported since `known`, in an order in which each import does little work."""
    order = []
    finished: set[str] = set()
    # Python moves a module to the end of `sys.modules` when it has run, so it follows all that it imports.
    for name, module in list(sys.modules.items()):
        finished.add(name)
        parts = name.split(".")
        is_alias = getattr(getattr(module, "__spec__", None), "name", None) != name
        if name in known or is_alias or parts[0] in PYODIDE_MODULES:
            continue
        # Leave out a module that its package imports: asking for it would run the whole package early.
        if finished.issuperset(".".join(parts[:end]) for end in range(1, len(parts))):
            order.append(name)
    return order


def _library_files() -> list[str]:
    origins = {
        getattr(getattr(module, "__spec__", None), "origin", None) for module in [*sys.modules.values()]
    }
    return sorted(
        origin.removeprefix(f"{LIBRARY}/") for origin in origins if origin and origin.startswith(LIBRARY)
    )
