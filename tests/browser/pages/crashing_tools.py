import asyncio
import os

from pywebmcp import Context, tool

calls = 0
kept = []


@tool
async def count() -> int:
    """Count the calls since Python started."""
    global calls
    await asyncio.sleep(0)
    calls += 1
    return calls


@tool
async def wait(ctx: Context) -> None:
    """Never end."""
    await ctx.report_progress(1)
    await asyncio.Event().wait()


@tool
def abort() -> None:
    """Abort."""
    os.abort()


@tool
async def leave() -> None:
    """Exit from a task."""
    await asyncio.sleep(0)
    os._exit(3)


@tool
def fill() -> None:
    """Fill the memory, mostly with blocks that are never touched, and then with small strings."""
    try:
        while True:
            kept.append(bytes(2**26))
    except MemoryError:
        while True:
            kept.append(str(len(kept)) * 50)
