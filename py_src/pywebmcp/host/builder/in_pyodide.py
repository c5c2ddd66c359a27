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


def trace_imports(folder: str, modules: list[str], report: str) -> None:
    """Import the runtime from a folder, and write the list of library files that it imports to `report`."""
    sys.path.append(f"{folder}/site-packages")
    importlib.import_module("pywebmcp.browser.rpds_standin").install()
    for name in [*modules, "jsonschema", *LAZY_IMPORTS]:
        importlib.import_module(name)
    origins = {
        getattr(getattr(module, "__spec__", None), "origin", None) for module in [*sys.modules.values()]
    }
    files = [
        origin.removeprefix(f"{LIBRARY}/") for origin in origins if origin and origin.startswith(LIBRARY)
    ]
    with open(report, "w") as output:
        json.dump(sorted(files), output)
