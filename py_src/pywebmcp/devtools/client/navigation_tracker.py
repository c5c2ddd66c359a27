"""Follows the navigations of a tab's main frame, from Playwright's events."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# How Chromium, Firefox and WebKit fail a navigation that leaves the document in place, such as a download.
_ABORTED = re.compile("abort|cancel|interrupted", re.IGNORECASE)


@dataclass(frozen=True)
class Position:
    """How far a tab had come at some moment."""

    requests: int
    commits: int
    url: str


class NavigationTracker:
    def __init__(self, page: Any, on_change: Callable[[], None]) -> None:
        self.requests = 0
        """How many navigations have begun."""
        self.commits = 0
        """How many of them have replaced the document."""
        self.status: int | None = None
        """The HTTP status of the current document."""
        self.network_error: str | None = None
        """Why the current document is the browser's own error page."""
        self.method = "GET"
        """The HTTP method that fetched the current document."""
        self.redirected_from: str | None = None
        """The address that was first asked for, if the server redirected that to the current document."""
        self.gone_cause: str | None = None
        """Says that the tab crashed or was closed, once it has."""
        self._page = page
        self._on_change = on_change
        self._requested_url = ""
        self._pending: Any = None
        self._pending_status: int | None = None
        self._pending_error: str | None = None
        self._pending_may_be_shown = False
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfailed", self._on_request_failed)
        page.on("requestfinished", self._on_request_ended)
        page.on("framenavigated", self._on_frame_navigated)
        page.on("crash", lambda _: self._on_gone("The tab crashed"))
        page.on("close", lambda _: self._on_gone("The tab was closed"))

    @property
    def url(self) -> str:
        """The tab's address. On the browser's error page, it is the one that failed."""
        return self._requested_url if self.network_error else str(self._page.url)

    @property
    def pending_url(self) -> str | None:
        """The address of a navigation that has begun and not ended."""
        return self._pending.url if self._pending else None

    @property
    def is_error_page(self) -> bool:
        return self.network_error is not None or (self.status or 0) >= 400

    def position(self) -> Position:
        return Position(self.requests, self.commits, self.url)

    def _on_gone(self, cause: str) -> None:
        self.gone_cause, self._pending = self.gone_cause or cause, None
        self._on_change()

    def _on_request(self, request: Any) -> None:
        if request.is_navigation_request() and self._is_in_main_frame(request):
            self._pending, self._pending_status, self._pending_error = request, None, None
            self._pending_may_be_shown = False
            self.requests += 1
            self._on_change()

    def _is_in_main_frame(self, request: Any) -> bool:
        try:
            return bool(request.frame == self._page.main_frame)
        except Exception:  # Playwright raises for a request whose frame does not exist yet.
            return False

    def _on_response(self, response: Any) -> None:
        if response.request == self._pending:
            self._pending_status = response.status

    def _on_request_failed(self, request: Any) -> None:
        if request != self._pending:
            return
        if _ABORTED.search(request.failure or ""):
            self._pending = None
        else:
            self._pending_error = request.failure or "unknown error"  # The error page follows.
            self._on_request_ended(request)
        self._on_change()

    def _on_request_ended(self, request: Any) -> None:
        # Playwright does not promise to report a response before the navigation that it leads to.
        if request == self._pending and self._pending_may_be_shown:
            self._commit()
            self._on_change()

    def _on_frame_navigated(self, frame: Any) -> None:
        if frame != self._page.main_frame:
            return
        if self._pending and (self._pending_status is not None or self._pending_error):
            self._commit()
        elif self._pending:
            # Otherwise this event comes from the old document, as for `history.pushState`.
            shown = frame.url.partition("#")[0]
            self._pending_may_be_shown = shown == self._pending.url or shown.startswith("chrome-error:")
        self._on_change()

    def _commit(self) -> None:
        self.status, self.network_error = self._pending_status or None, self._pending_error
        if self._page.url.startswith("chrome-error:"):
            self.network_error = self.network_error or "no page was sent"
        self._requested_url, self.method = self._pending.url, self._pending.method
        self.redirected_from, request = None, self._pending
        while request := request.redirected_from:
            self.redirected_from = request.url
        self._pending = None
        self.commits += 1
