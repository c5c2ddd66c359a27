"""`--fixed-tools`: two tools that list and call the page's own, for clients that list only once."""

import json

from pywebmcp.devtools.bridge.tools import PageTools
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client.document import Progress
from pywebmcp.devtools.client.messages import Json, RequestFailed, parse_arguments
from pywebmcp.mcp.jsonrpc import INVALID_PARAMS

LIST, CALL = "list_page_tools", "call_page_tool"

TOOLS: list[Json] = [
    {
        "name": LIST,
        "description": (
            "List the tools that the web page offers now, with their input schemas. "
            f"Do this before {CALL}, and again after the page changes."
        ),
        "inputSchema": {"type": "object", "properties": {}},
        "annotations": {"readOnlyHint": True},
    },
    {
        "name": CALL,
        "description": f"Call one of the web page's tools. {LIST} gives their names and schemas.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "name": {"type": "string", "description": "The tool's name."},
                "arguments": {
                    "type": "object",
                    "description": "The tool's arguments, which must fit its input schema.",
                    "additionalProperties": True,
                },
            },
            "required": ["name"],
        },
    },
]


async def call(tools: PageTools, params: Json, progress: Progress | None) -> Json:
    if params["name"] == LIST:
        listing: Json = {"tools": await tools.list(), "url": tools.tab.shown_url(tools.tab.tracker.url)}
        if source := tools.tab.shown_redirect_source():
            listing["redirectedFrom"] = source
        text = json.dumps(listing, ensure_ascii=False)
        return {"content": [{"type": "text", "text": text}], "structuredContent": listing}
    if params["name"] != CALL:
        raise RequestFailed(INVALID_PARAMS, f"There is no tool {params['name']!r}. Use {LIST} and {CALL}.")
    given = params.get("arguments") or {}
    name, arguments = given.get("name"), given.get("arguments") or {}
    if not isinstance(name, str) or given.keys() - {"name", "arguments"}:
        return client.error_result(f'{CALL} takes {{"name": "a tool from {LIST}", "arguments": {{...}}}}.')
    # The model made these mistakes and must see them, so they are results and not JSON-RPC errors.
    try:
        # Models often write a free-form object as JSON text.
        arguments = parse_arguments(arguments if isinstance(arguments, str) else json.dumps(arguments))
        return await tools.call({**params, "name": name, "arguments": arguments}, progress)
    except (ValueError, RequestFailed) as error:
        return client.error_result(str(error))
