"""Synchronous functions that wait, want a thread, or take a path."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from pywebmcp import Context, page, prompt, resource, tool

stopped = asyncio.Event()


async def shout(text):
    await asyncio.sleep(0)
    return text.upper()


@tool
def run(text: str) -> str:
    return asyncio.run(shout(text))


@resource("loud://{text}")
def loud(text: str) -> str:
    return run(text)


@prompt
def greet(text: str) -> str:
    return run(text)


@page.expose
def exposed(text):
    return run(text)


@tool
def poll(ctx: Context) -> None:
    try:
        ctx.report_progress(1)
        while True:
            time.sleep(60)
    finally:
        stopped.set()


@tool
def has_stopped() -> bool:
    return asyncio.run(stopped.wait())


@tool
def pool() -> int:
    with ThreadPoolExecutor() as executor:
        return executor.submit(int).result()


@resource("file://{+path}", unchecked=["path"])
def file(path: str) -> str:
    return path
