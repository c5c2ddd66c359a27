"""The state of each tools file. It does no I/O: files.py does the work, and reports each step here."""

from collections.abc import Collection, Iterable
from typing import Literal

from ..protocol.messages import FileFailure, FileFailureKind

State = Literal["queued", "downloading", "running", "overdue", "done", "failed"]

_TRANSITIONS: dict[State, tuple[State, ...]] = {
    "queued": ("downloading",),
    "downloading": ("running", "failed"),
    "running": ("done", "failed", "overdue"),
    "overdue": ("done", "failed"),
    "failed": ("queued",),
    "done": (),
}

NOT_BEGUN: tuple[FileFailureKind, ...] = ("download", "waiting")
"""None of the file's code has run, so trying again repeats no effect."""


class FileStates:
    def __init__(self) -> None:
        self.states: dict[str, State] = {}
        """By URL, in the order in which the files run."""
        self._failures: dict[str, FileFailure] = {}

    @property
    def failures(self) -> list[FileFailure]:
        """A file that is being tried again keeps its failure until it has a new outcome."""
        return [self._failures[url] for url in self.states if url in self._failures]

    @property
    def running_url(self) -> str | None:
        """The file whose code the later ones wait for. They do not wait for one that is overdue."""
        return self._first("running")

    def unfinished(self, before: str | None = None) -> list[str]:
        """Return the files that may yet declare something, or only those that come before one."""
        urls = list(self.states)
        earlier = urls[: urls.index(before)] if before else urls
        return [url for url in earlier if self.states[url] != "done" and not self._has_failed(url, ["error"])]

    def queue(self, urls: Iterable[str], retry: Collection[FileFailureKind]) -> None:
        """Queue the files that are new, and those that failed in one of these ways."""
        for url in urls:
            self.states.setdefault(url, "queued")
        for url in self.states:
            if self._has_failed(url, retry):
                self.move(url, "queued")

    def take_next(self) -> str | None:
        """Return the file to download now, if one is queued."""
        if url := self._first("queued"):
            self.move(url, "downloading")
        return url

    def move(self, url: str, state: State, failure: FileFailure | None = None) -> None:
        """A file that is done has a failure only if some of its declarations were refused."""
        if state not in _TRANSITIONS[self.states[url]]:
            raise RuntimeError(f"{url} cannot go from {self.states[url]} to {state}.")
        self.states[url] = state
        if failure:
            self._failures[url] = failure
        elif state == "done":
            self._failures.pop(url, None)

    def _first(self, state: State) -> str | None:
        return next((url for url, each in self.states.items() if each == state), None)

    def _has_failed(self, url: str, kinds: Collection[FileFailureKind]) -> bool:
        return self.states[url] == "failed" and self._failures[url]["kind"] in kinds
