"""What Python does before the build takes its memory snapshot, and after a page has restored it."""

import gc
import os
import random
import sys
import time
from importlib import import_module
from importlib.machinery import BuiltinImporter
from importlib.util import module_from_spec

from ..core.stages import STAGES
from . import ffi


def prepare() -> None:
    """Do all the work of a start that is the same in every page. It must keep no JavaScript object."""
    for stage in STAGES.values():
        for name in stage.imports:
            import_module(name)

    def echo(text: str) -> str:
        """Return the text."""
        return text

    # pydantic imports much of itself only when it is used.
    package = import_module("pywebmcp")
    package.tool(echo)
    package.remove_tool("echo")
    # jsonschema builds its validator's class, and its registry of metaschemas, for the first schema.
    schema = {"type": "object", "properties": {"text": {"type": "string"}}}
    validator = import_module("pywebmcp.schema.validator").Validator(schema, ffi.search)
    validator.validation_errors({"text": ""}, "arguments")
    del os.environ["PYTHONHASHSEED"]
    # Pyodide adds this again when it restores the snapshot.
    sys.path.remove("")
    # Each finder remembers the files of its folder.
    sys.path_importer_cache.clear()
    gc.collect()
    gc.freeze()


def resume(language: str) -> None:
    """Replace what Python took from the machine that built the snapshot."""
    random.seed()
    os.environ["LANG"] = f"{language.replace('-', '_')}.UTF-8"
    # This Python has no `time.tzset`, but a new copy of the module reads the time zone again.
    assert time.__spec__
    fresh = module_from_spec(time.__spec__)
    BuiltinImporter.exec_module(fresh)
    for name in ("timezone", "altzone", "daylight", "tzname"):
        setattr(time, name, getattr(fresh, name))
