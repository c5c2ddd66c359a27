"""Runs each tools file as a page does, and sends the build its outcome."""

import ast
import json
import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from types import CodeType
from typing import Any

from pywebmcp.authoring import modules
from pywebmcp.core.catalogue import catalogue
from pywebmcp.core.errors import AuthorError
from pywebmcp.tool_host import libraries

from ..messages import Event, Outcome, ToolsFile
from . import page_stub
from .attempt import attempt
from .background import BackgroundWork
from .declarations import Declarations
from .imports import Imports

# A file's real URL is not known. A declaration that contains this host was made from `__file__`.
HOST = "recording.invalid"


async def main(files_json: str, send_text: Callable[[str], None]) -> None:
    def send(event: Event) -> None:
        send_text(json.dumps(event))

    del os.environ["PYTHONHASHSEED"]
    import_module("pywebmcp.browser.rpds_standin").install()
    # Importing pydantic here keeps it out of the first file's time limit.
    import_module("pywebmcp.authoring.decorators")
    page_stub.install()
    _report_new_lines(send)
    imports, background = Imports(), BackgroundWork()
    declarations = Declarations(imports.require)

    files: list[ToolsFile] = json.loads(files_json)
    for index, file in enumerate(files):
        attempt.begin(f"https://{HOST}/{index}/{file['name']}")
        if file["skip"]:
            imports.begin({**file, "wheels": []})
            imports.end(is_recorded=False)
            continue
        send({"type": "started", "index": index})
        imports.begin(file)
        catalogue.instructions.clear()
        await _run(file)
        await background.finish()
        outcome = _outcome(file, declarations, imports)
        send(outcome)
        has_imported_packages = imports.end(is_recorded=outcome["type"] == "recorded")
        if outcome["type"] == "recorded":
            declarations.keep(index)
        elif has_imported_packages:
            # A package may be what used the page, and would not do so again for the next file to import it.
            # The build starts another interpreter for the remaining files.
            return
        else:
            declarations.undo()


async def _run(file: ToolsFile) -> None:
    try:
        for library in libraries.named_in(file["libraries_text"]):
            libraries.install_adapter(library)
        await modules.run_file(file["source"], attempt.url)
    except AuthorError as error:
        explanation = str(error).removeprefix(attempt.url).partition("\nTraceback")[0]
        place, _, cause = explanation.partition("\n  File ")[0].partition(": ")
        line = int(place.removeprefix(", line ")) if re.fullmatch(r", line \d+", place) else None
        attempt.reject(re.sub(rf"https://{re.escape(HOST)}/\d+/", "", cause), line)
    except BaseException as error:
        attempt.reject(f"its top level raised {type(error).__name__}.", attempt.last_new_line)


def _outcome(file: ToolsFile, declarations: Declarations, imports: Imports) -> Outcome:
    if attempt.problem:
        return attempt.problem
    declared = declarations.declared()
    if any(HOST in each["json"] for each in declared):
        names = (node for node in ast.walk(ast.parse(file["source"])) if isinstance(node, ast.Name))
        line = min((name.lineno for name in names if name.id == "__file__"), default=None)
        attempt.reject("a declaration contains __file__, which is the file's URL in a page.", line)
    return attempt.problem or {
        "type": "recorded",
        "requires": imports.requires(),
        "removed": declarations.removed(),
        "declared": declared,
        "instructions": catalogue.instructions,
    }


def _report_new_lines(send: Callable[[Event], None]) -> None:
    """Tell the build how far the file is, so that it can name the line if the file hangs or crashes."""
    monitoring: Any = vars(sys)["monitoring"]

    def on_line(code: CodeType, line: int) -> object:
        if code.co_filename == attempt.url:
            attempt.last_new_line = line
            send({"type": "line", "line": line})
        # Each line is reported once, so loops run at full speed.
        return monitoring.DISABLE

    monitoring.use_tool_id(monitoring.DEBUGGER_ID, "pywebmcp")
    monitoring.register_callback(monitoring.DEBUGGER_ID, monitoring.events.LINE, on_line)
    monitoring.set_events(monitoring.DEBUGGER_ID, monitoring.events.LINE)
