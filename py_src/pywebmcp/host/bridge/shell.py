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
from typing import Any

from pywebmcp.host import client
from pywebmcp.host.bridge import client_compat
from pywebmcp.host.bridge.document import Agent
from pywebmcp.host.bridge.tab import Settings, open_tab
from pywebmcp.host.bridge.terminal import harmless
from pywebmcp.host.bridge.tools import PageTools
from pywebmcp.host.client import Json

log = logging.getLogger("pywebmcp")


async def list_tools(settings: Settings, *, as_json: bool) -> int:
    watcher = files(__package__).joinpath("refusals.js").read_text(encoding="utf-8")
    async with open_tab(replace(settings, first_script=watcher), Agent()) as tab:
        tools = await PageTools(tab).list()
    print(_json({"tools": tools}) if as_json else table(tools, shutil.get_terminal_size((100, 24)).columns))
    sys.stdout.flush()
    for warning in client_compat.offer(tools).warnings:
        log.warning("%s", warning)
    return 0


async def call_tool(settings: Settings, name: str, arguments: Json, *, as_json: bool) -> int:
    async with open_tab(settings, Agent()) as tab:
        await tab.document()
        try:
            async with asyncio.timeout(settings.timeout):
                result = await PageTools(tab).call({"name": name, "arguments": arguments})
        except TimeoutError:
            raise client.no_answer(name, settings.timeout, "--timeout") from None
        except client.CutOff as error:
            result = client.error_result(str(error))
    failed = bool(result.get("isError"))
    if as_json:
        print(_json(result))
    else:
        stream = sys.stderr if failed else sys.stdout
        text = describe(result)
        print(harmless(text) if stream.isatty() else text, file=stream)
    return int(failed)


def table(tools: list[Json], width: int) -> str:
    """One row for each tool, with its arguments one under the other and its description wrapped."""
    rows = [("TOOL", ["ARGUMENTS"], "DESCRIPTION")]
    for tool in tools:
        arguments = [_line(each) for each in _arguments(tool.get("inputSchema"))]
        rows.append((_line(tool.get("name")), arguments or ["-"], _line(tool.get("description") or "")))
    first = max(len(name) for name, _, _ in rows)
    second = max(len(each) for _, arguments, _ in rows for each in arguments)
    lines = []
    for name, arguments, description in rows:
        columns = [[name], arguments, textwrap.wrap(description, max(width - first - second - 4, 30))]
        for index in range(max(map(len, columns))):
            a, b, c = (column[index] if index < len(column) else "" for column in columns)
            lines.append(f"{a:{first}}  {b:{second}}  {c}".rstrip())
    return "\n".join(lines)


def describe(result: Json) -> str:
    """A result's text, with a line in place of each block that is not text."""
    lines = []
    for block in result.get("content", []):
        match block:
            case {"text": str(text)} | {"resource": {"text": str(text)}}:
                lines.append(text)
            case (
                {"type": kind, "uri": what}
                | {"type": kind, "mimeType": what}
                | {"type": kind, "resource": {"uri": what}}
            ):
                lines.append(f"[{kind} {what}: --json shows it]")
    if not lines and "structuredContent" in result:
        return _json(result["structuredContent"])
    return "\n".join(lines)


def _arguments(schema: Any) -> list[str]:
    match schema:
        case {"properties": dict(properties)}:
            required = schema["required"] if isinstance(schema.get("required"), list) else []
            return [
                f"{key}{'' if key in required else '?'}: {_type(each)}" for key, each in properties.items()
            ]
    return []


def _type(schema: Any) -> str:
    match schema:
        case {"enum": list(values)} if len(choices := "|".join(map(json.dumps, values))) <= 30:
            return choices
        case {"type": "array", "items": items}:
            inner = _type(items)
            return f"({inner})[]" if "|" in inner else f"{inner}[]"
        case {"type": str(name)}:
            return name
        case {"type": list(names)}:
            return "|".join(map(str, names))
        case {"anyOf": list(options)} | {"oneOf": list(options)}:
            return "|".join(dict.fromkeys(map(_type, options)))
        case {"$ref": str(target)}:
            return target.rpartition("/")[2]
    return "any"


def _line(value: Any) -> str:
    return harmless(re.sub(r"\s+", " ", str(value)).strip())


def _json(value: Any) -> str:
    return json.dumps(value, indent=2)
