"""Runs each tools file as a page does, and sends the build its outcome."""

import faulthandler
import io
import json
import os
import re
import sys
import zipfile
from importlib import import_module

from pywebmcp.authoring import modules
from pywebmcp.core.advice import advice_for
from pywebmcp.core.catalogue import catalogue
from pywebmcp.core.errors import AuthorError, SourceFailed
from pywebmcp.tool_host import libraries

from ...syntax import compile_for_page
from ..messages import HOST, Job, Outcome, ToolsFile
from . import page_stub
from .attempt import attempt
from .causes import local_cause
from .confinement import confine
from .declarations import Declarations
from .imports import Imports
from .loop import Loop


def main(job: Job) -> None:
    for name, content in job["wheels"].items():
        zipfile.ZipFile(io.BytesIO(content)).extractall(f".wheels/{name}")
    sys.path.append(os.path.abspath(".wheels/mcp-types"))
    # Importing pydantic here keeps it out of the first file's time limit.
    import_module("pywebmcp.authoring.decorators")
    vars(modules)["compile"] = compile_for_page
    loop, imports = Loop(), Imports(job["installed"])
    declarations = Declarations(imports.require)
    page_stub.install()
    installed = [f"{folder}/{name}{end}" for name, folder in job["installed"].items() for end in ("", ".py")]
    confine([*sys.path, *installed])

    build = os.fdopen(os.dup(1), "w", buffering=1)
    faulthandler.enable(build)
    for standard_stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard_stream)
    for index, file in enumerate(job["files"]):
        attempt.url, attempt.problem = f"https://{HOST}/{index}/{file['name']}", None
        imports.begin(file)
        if file["skip"]:
            imports.end(is_recorded=False)
            continue
        print(f"file {index}:", file=build)
        faulthandler.dump_traceback_later(job["time_limit"], exit=True, file=build)
        catalogue.instructions.clear()
        loop.run_until_complete(_run(file, job))
        for line in loop.work_left():
            attempt.reject("its top level leaves a task or a timer running. Start it in a function.", line)
        outcome = _outcome(file, declarations, imports)
        print(f"file {index}:{json.dumps(outcome)}", file=build)
        has_imported_packages = imports.end(is_recorded=outcome["type"] == "recorded")
        if outcome["type"] == "recorded":
            declarations.keep(index)
        elif has_imported_packages or loop.work_left():
            # A package may be what used the page, and would not do so again for the next file to import it.
            # The build starts another process for the remaining files.
            return
        else:
            declarations.undo()


async def _run(file: ToolsFile, job: Job) -> None:
    try:
        for library in libraries.named_in(file["libraries_text"]):
            libraries.install_adapter(library)
        await modules.run_file(file["source"], attempt.url)
    except AuthorError as error:
        explanation = str(error).removeprefix(attempt.url).partition("\nTraceback")[0]
        place, _, reason = explanation.partition("\n  File ")[0].partition(": ")
        reason = re.sub(rf"https://?{re.escape(HOST)}/\d+/", "", reason)
        if error.__context__ and (hint := advice_for(error.__context__)):
            reason += f"\n  {hint}"
        line = int(place.removeprefix(", line ")) if re.fullmatch(r", line \d+", place) else None
        if attempt.problem:
            attempt.problem["line"] = attempt.problem["line"] or line
        elif not (isinstance(error, SourceFailed) and error.__context__):
            attempt.reject(reason, line)
        elif cause := local_cause(
            error.__context__, file["source"], file["native_modules"], job["page_pydantic"]
        ):
            attempt.reject(f"{reason}\n  {cause}", line)
        else:
            attempt.problem = {"type": "failed", "reason": reason, "line": line}


def _outcome(file: ToolsFile, declarations: Declarations, imports: Imports) -> Outcome:
    declared = declarations.declared()
    if HOST in json.dumps([declared, catalogue.instructions]):
        lines = (number for number, text in enumerate(file["source"].split("\n"), 1) if "__file__" in text)
        attempt.reject(
            "a declaration contains __file__ or a folder, which differ in a page.", next(lines, None)
        )
    return attempt.problem or {
        "type": "recorded",
        "requires": imports.requires(),
        "removed": declarations.removed(),
        "declared": declared,
        "instructions": catalogue.instructions,
    }
