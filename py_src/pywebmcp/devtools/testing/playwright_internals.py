"""The only use of Playwright's private API: running asynchronous code against a synchronous `Page`.

The synchronous API wraps asynchronous objects, and runs their event loop in this thread during each call.
"""

from collections.abc import Coroutine
from typing import Any, TypeVar, cast

from playwright import async_api, sync_api

T = TypeVar("T")


def async_page(page: sync_api.Page) -> async_api.Page:
    """The object that `page` wraps. It has the members of the asynchronous `Page` that the client uses."""
    return cast(async_api.Page, page._impl_obj)


def run(page: sync_api.Page, work: Coroutine[Any, Any, T]) -> T:
    """Runs the page's event loop until `work` ends."""
    return cast(T, page._sync(work))
