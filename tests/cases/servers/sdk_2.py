"""A server that runs on stdio under its real library, and as a tools file."""

from contextlib import asynccontextmanager

from mcp import MCPError
from mcp.server.mcpserver import Context, Image, MCPServer, ResourceSecurity
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.prompts import base
from mcp.types import CallToolResult, Completion, TextContent
from pydantic import BaseModel

entered = []


@asynccontextmanager
async def lifespan(server):
    entered.append(server.name)
    yield {"stock": 3}


mcp = MCPServer("shop", instructions="Count first.", lifespan=lifespan)


class Item(BaseModel):
    name: str


@mcp.tool()
def list_items(count: int = 2) -> list[Item]:
    """List the items."""
    return [Item(name=f"n{number}") for number in range(count)]


@mcp.tool(description="Show a value.", annotations={"readOnlyHint": True})
def show(kind: str):
    if kind == "refuse":
        raise ToolError("Sold out")
    picture = [Image(data=b"png", format="png"), TextContent(type="text", text="hi")]
    return {"none": None, "list": [1, "a"], "dict": {"a": 1}, "picture": picture}[kind]


@mcp.tool()
async def order(ctx: Context) -> str:
    """Ask what to order."""
    answer = await ctx.elicit("What?", Item)
    motto = await ctx.read_resource("shop://shelf/7")
    stock = ctx.request_context.lifespan_context["stock"]
    return f"{answer.data.name} {stock} {entered} {motto[0].content}"


@mcp.resource("shop://shelf/{number}", description="A shelf.")
def shelf(number: int) -> str:
    return f"Shelf {number + 1}"


@mcp.prompt()
def greet(name: str):
    """Greet someone."""
    return [f"Greet {name}", base.AssistantMessage("Hello")]


@mcp.completion()
async def complete(ref, argument, context):
    return Completion(values=[f"{ref.name} {argument.value}"])


def raw() -> CallToolResult:
    """Make the whole result."""
    return CallToolResult(content=[TextContent(type="text", text="No")], isError=True)


mcp.add_tool(raw, name="own_raw")


def refusal():
    return MCPError(4001, "Locked", {"until": 9})


@mcp.tool()
def fail() -> str:
    """Raise a JSON-RPC error."""
    raise refusal()


@mcp.resource("shop://locked/{number}", description="Locked.")
def locked(number: int) -> str:
    raise refusal()


@mcp.resource("shop://closed", description="Closed.")
def closed() -> str:
    raise refusal()


@mcp.prompt()
def refused():
    """Raise a JSON-RPC error."""
    raise refusal()


@mcp.resource("shop://file/{name}", description="A file.", security=ResourceSecurity(exempt_params={"name"}))
def file(name: str) -> str:
    return name


for text in ("first", "second"):
    mcp.tool(name="twice", description=text)(lambda: None)
    mcp.resource("shop://twice/{name}", name="twice", description=text)(lambda name: name)

admin = MCPServer("admin", instructions="Never served.")


@admin.tool()
def wipe() -> None:
    """Belongs to a server that is never mounted."""


if __name__ == "__main__":
    mcp.run()
