"""What a page lacks is named, and a lifespan that fails is explained."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest

from pywebmcp import compat
from pywebmcp.compat.imports import Finder
from pywebmcp.compat.lifespan import Lifespan, LifespanFailed
from pywebmcp.compat.sdk_server import MCPServer
from pywebmcp.core.errors import AuthorError


def test_cpython_keeps_its_own_libraries():
    compat.install()
    assert not any(isinstance(finder, Finder) for finder in sys.meta_path)


def test_authentication_and_routes_are_named():
    with pytest.raises(AuthorError, match=r"MCPServer\(auth=...\) is not available.*authentication"):
        MCPServer(auth=object())
    with pytest.raises(AttributeError, match=r"MCPServer\.custom_route is not available.*HTTP"):
        MCPServer().custom_route("/health")


def test_a_failing_lifespan_is_entered_once_and_fails_every_call():
    entered = []

    @asynccontextmanager
    async def broken(server):
        entered.append(server)
        raise OSError("private")
        yield

    async def enter_twice():
        lifespan = Lifespan(broken, MCPServer("shop"))
        for _ in range(2):
            with pytest.raises(LifespanFailed, match="server 'shop' failed with OSError, so"):
                await lifespan.enter()

    with ThreadPoolExecutor() as thread:  # Playwright may own this thread's event loop.
        thread.submit(asyncio.run, enter_twice()).result()
    assert len(entered) == 1
