"""A real library's server: `over_http.py FD sdk_1|sdk_2|fastmcp [json] [stateless]`."""

import asyncio
import itertools
import socket
import sys
from typing import Annotated

import uvicorn
from pydantic import Field

descriptor, library, *flags = sys.argv[1:]
options = {"json_response": "json" in flags, "stateless_http": "stateless" in flags}
if library == "sdk_1":
    from mcp.server.fastmcp import Context, FastMCP

    server = FastMCP("test", log_level="CRITICAL", **options)
elif library == "sdk_2":
    from mcp.server.mcpserver import Context, MCPServer

    server = MCPServer("test", log_level="CRITICAL")
else:
    from fastmcp import Context, FastMCP

    server = FastMCP("test")
counter = itertools.count(1)


@server.tool()
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


@server.tool()
def greet(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> str:
    return f"Hello,{region}"


@server.tool()
def count() -> int:
    """Count the calls to this tool."""
    return next(counter)


@server.tool()
def fail() -> str:
    """Raise an exception."""
    raise ValueError("no")


@server.tool()
async def wait(context: Context) -> str:
    """Report progress, and never finish."""
    await context.report_progress(1, 2)
    await asyncio.Event().wait()
    return "finished"


if library == "fastmcp":
    app = server.http_app(**options)
else:
    app = server.streamable_http_app(**(options if library == "sdk_2" else {}))
uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([socket.socket(fileno=int(descriptor))])
