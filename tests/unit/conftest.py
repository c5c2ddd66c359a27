import asyncio

import pytest


@pytest.fixture(scope="module", autouse=True)
def no_running_loop():
    """After a browser test, Playwright's loop counts as running, which `asyncio.run` and Django refuse."""
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    yield
    asyncio._set_running_loop(loop)
