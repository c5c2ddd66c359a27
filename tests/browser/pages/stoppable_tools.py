"""Tools that count, block, wait and crash."""

import asyncio
import json
import logging
import os

import js

from pywebmcp import Context, page, tool

calls = 0


def get(url: str) -> str:
    request = js.XMLHttpRequest.new()
    request.open("GET", url, False)
    request.send()
    return request.responseText


@tool
def count() -> int:
    global calls
    calls += 1
    print("count", calls)
    return calls


@tool
def spin(ctx: Context) -> None:
    ctx.report_progress(1)
    while True:
        pass


@tool(timeout=0.1)
def spin_briefly() -> None:
    while True:
        pass


@tool(timeout=0.1)
async def wait_briefly() -> None:
    await asyncio.Event().wait()


@tool
async def wait(ctx: Context) -> None:
    await ctx.report_progress(1)
    await asyncio.Event().wait()


@tool
def block(url: str, ctx: Context) -> str:
    """Hold the thread until the site answers."""
    ctx.report_progress(1)
    return get(url)


@tool
async def block_later(url: str, ctx: Context) -> str:
    """The same, where no page can tell whose call holds the thread."""
    await asyncio.sleep(0.01)
    await ctx.report_progress(1)
    return get(url)


@tool(timeout=0.1)
async def spin_when_stopped() -> None:
    try:
        await asyncio.Event().wait()
    finally:
        while True:
            pass


@tool
def report(text: str) -> None:
    print("printed", text)
    logging.getLogger("shop").warning("logged %s", text)
    raise ValueError(f"raised {text}")


@tool
def abort() -> None:
    os.abort()


@tool
def exhaust() -> None:
    raise MemoryError


@page.expose
def order(number: int) -> None:
    get(f"/orders/{number}")


@page.expose
async def wait_until_stopped(name: str) -> None:
    print("waiting", name)
    try:
        await asyncio.Event().wait()
    finally:
        await js.fetch("/stopped", method="POST", body=json.dumps(name))
