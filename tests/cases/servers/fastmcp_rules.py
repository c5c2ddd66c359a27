"""FastMCP's rules for what is served: visibility, versions, duplicates, mounts, state and strictness."""

from fastmcp import Context, FastMCP
from fastmcp.tools import tool
from mcp.types import Completion

mcp = FastMCP("shop", instructions="Rules.", on_duplicate="ignore", strict_input_validation=True)
child = FastMCP("child")


def declare(server, name, answer=None, **options):
    server.tool(lambda: answer or name, name=name, description="A tool.", **options)


declare(mcp, "payroll", tags={"staff"})
declare(mcp, "rota", tags={"staff"})
declare(mcp, "by_key")
declare(mcp, "opaque", {"class": int})
declare(mcp, "twice", "first")
declare(mcp, "twice", "second")
declare(mcp, "search", "the parent's")
declare(child, "search", "the child's")
declare(child, "refund", tags={"staff"})
declare(child, "hidden_by_child")
for version in ("2", "10", "11", "1"):
    declare(mcp, "price", f"version {version}", version=version)


@mcp.resource("shop://wages", tags={"staff"})
def wages() -> str:
    return "private"


@mcp.prompt(tags={"staff"})
def review() -> str:
    return "private"


@child.resource("shop://motto", description="A motto.")
async def motto(ctx: Context) -> str:
    return f"{await ctx.get_state('request')} {await ctx.get_state('session')}"


@child.prompt
def slogan(topic: str) -> str:
    """Write a slogan."""
    return topic


@mcp.completion()
def complete(ref, argument, context):
    return Completion(values=[ref.name])


@tool(name="double", description="Double a number.")
def standalone(number: int) -> int:
    return 2 * number


@mcp.tool
async def remember(ctx: Context) -> list[str]:
    """Report the state, then set it."""
    before = [repr(await ctx.get_state(key)) for key in ("request", "session")]
    await ctx.set_state("request", "kept", serializable=False)
    await ctx.set_state("session", (1, 2))
    return [*before, (await ctx.read_resource("shop://motto")).contents[0].content]


@mcp.tool
async def peek(ctx: Context) -> str:
    """Read a disabled resource."""
    try:
        return (await ctx.read_resource("shop://wages")).contents[0].content
    except Exception:
        return "unknown"


@mcp.tool
def rearrange() -> None:
    """Change what is served, while it is served."""
    child.local_provider.remove_tool("search")
    mcp.enable(tags={"staff"}, components={"tool"}, only=True).enable(names={"search"})


mcp.add_tool(standalone)
mcp.mount(child)
child.disable(names={"hidden_by_child"})
mcp.disable(tags={"staff"}).disable(keys={"tool:by_key@", "tool:price@11"})
mcp.enable(names={"rota", "hidden_by_child"})

if __name__ == "__main__":
    mcp.run()
