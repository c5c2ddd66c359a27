"""`pywebmcp list` and `pywebmcp call`: a page's tools for people and for scripts."""

import asyncio
import json
import logging
import re
import shutil
import sys
import textwrap
from dataclasses import replace
from importlib.resources import files
from itertools import zip_longest
from typing import Any

from playwright.async_api import Error as PlaywrightError

from pywebmcp.devtools.bridge import client_compat
from pywebmcp.devtools.bridge.page_diagnostics import LogPrinter
from pywebmcp.devtools.bridge.settings import Settings
from pywebmcp.devtools.bridge.tab import Tab, open_tab
from pywebmcp.devtools.bridge.terminal import escape_controls, escape_unencodable_output
from pywebmcp.devtools.bridge.tools import PageTools
from pywebmcp.devtools.client.document import Agent
from pywebmcp.devtools.client.messages import Json

log = logging.getLogger("pywebmcp")


class _WarningCounter(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1


async def list_tools(settings: Settings, *, as_json: bool, strict: bool) -> int:
    escape_unencodable_output()
    script = files(__package__).joinpath("registration_errors.js").read_text(encoding="utf-8")
    warnings = _WarningCounter()
    log.addHandler(warnings)
    try:
        async with open_tab(replace(settings, init_script=script), Agent()) as tab:
            tools = await PageTools(tab).list()
            if strict:
                await _run_tools_files(tab, settings.timeout)
        width = shutil.get_terminal_size((100, 24)).columns
        print(_json({"tools": tools}) if as_json else table(tools, width), flush=True)
        for note in tab.notes:
            print(escape_controls(note), file=sys.stderr)
        for warning in client_compat.offer(tools).warnings:
            log.warning("%s", warning)
    finally:
        log.removeHandler(warnings)
    return int(strict and warnings.count > 0)


async def _run_tools_files(tab: Tab, timeout: float) -> None:
    document = await tab.document()
    try:
        await asyncio.wait_for(document.run_tools_files(), timeout)
    except TimeoutError:
        log.warning("The page's Python did not start in %g s. If it needs longer, raise --timeout.", timeout)
    except PlaywrightError as error:
        log.warning("The page's Python failed: %s", error.message.partition(": ")[2].partition("\n")[0])


async def call_tool(settings: Settings, name: str, arguments: Json, *, as_json: bool) -> int:
    escape_unencodable_output()
    async with open_tab(replace(settings, shows_output=True), LogPrinter()) as tab:
        tools = PageTools(tab, limits_calls=True)
        result, notes = await tools.call_with_notes({"name": name, "arguments": arguments})
    failed = bool(result.get("isError"))
    if as_json:
        print(_json(result), flush=True)
    else:
        stream = sys.stderr if failed else sys.stdout
        text = describe(result)
        print(escape_controls(text) if stream.isatty() else text, file=stream, flush=True)
    for note in notes:
        print(escape_controls(note), file=sys.stderr)
    return int(failed)


def table(tools: list[Json], width: int) -> str:
    """One row for each tool, with its arguments one under the other and its description wrapped."""
    rows = [("TOOL", ["ARGUMENTS"], "DESCRIPTION")]
    for tool in tools:
        arguments = [_one_line(each) for each in _arguments(tool.get("inputSchema"))]
        rows.append(
            (_one_line(tool.get("name")), arguments or ["-"], _one_line(tool.get("description") or ""))
        )
    name_width = max(len(name) for name, _, _ in rows)
    arguments_width = max(len(each) for _, arguments, _ in rows for each in arguments)
    lines = []
    for name, arguments, description in rows:
        wrapped = textwrap.wrap(description, max(width - name_width - arguments_width - 4, 30))
        for left, middle, right in zip_longest([name], arguments, wrapped, fillvalue=""):
            lines.append(f"{left:{name_width}}  {middle:{arguments_width}}  {right}".rstrip())
    return "\n".join(lines)


def describe(result: Json) -> str:
    """A result's text, with a line in place of each block that is not text."""
    lines = []
    for block in result.get("content", []):
        match block:
            case {"text": str(text)} | {"resource": {"text": str(text)}}:
                lines.append(text)
            case (
                {"type": kind, "uri": detail}
                | {"type": kind, "mimeType": detail}
                | {"type": kind, "resource": {"uri": detail}}
            ):
                lines.append(f"[{kind} {detail}: --json shows it]")
    if not lines and "structuredContent" in result:
        return _json(result["structuredContent"])
    return "\n".join(lines)


def _arguments(schema: Any) -> list[str]:
    match schema:
        case {"properties": dict(properties)}:
            required = schema["required"] if isinstance(schema.get("required"), list) else []
            return [
                f"{key}{'' if key in required else '?'}: {_type_name(each)}"
                for key, each in properties.items()
            ]
    return []


def _type_name(schema: Any) -> str:
    match schema:
        case {"enum": list(values)} if len(choices := "|".join(map(json.dumps, values))) <= 30:
            return choices
        case {"type": "array", "items": items}:
            inner = _type_name(items)
            return f"({inner})[]" if "|" in inner else f"{inner}[]"
        case {"type": str(name)}:
            return name
        case {"type": list(names)}:
            return "|".join(map(str, names))
        case {"anyOf": list(options)} | {"oneOf": list(options)}:
            return "|".join(dict.fromkeys(map(_type_name, options)))
        case {"$ref": str(target)}:
            return target.rpartition("/")[2]
    return "any"


def _one_line(value: Any) -> str:
    return escape_controls(re.sub(r"\s+", " ", str(value)).strip())


def _json(value: Any) -> str:
    return json.dumps(value, indent=2)
