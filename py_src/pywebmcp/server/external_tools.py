"""Follows the tools that the wrapped context or the page's frames have, so that MCP clients get them too."""

import logging
from collections.abc import Callable
from typing import Any

from ..core.call import Call, Callback
from ..core.errors import AuthorError, ExecutionError, LimitExceeded
from ..core.registry import Entry
from ..core.tasks import spawn
from .environment import ExternalTool, ToolSource

log = logging.getLogger("pywebmcp.NativeAdapter")


class ExternalTools:
    def __init__(
        self, source: ToolSource, is_registered: Callable[[str], bool], publish: Callable[[list[Entry]], None]
    ) -> None:
        """`is_registered` says whether the loader has a tool of that name. `publish` gets each new list."""
        log.debug("Using %s", type(source).__name__)
        self._source = source
        self._is_registered = is_registered
        self._publish = publish
        self._tools: dict[str, ExternalTool] = {}
        self._reported_clashes: set[str] = set()
        self._callbacks: list[Callable[[], None]] = []
        self._is_reading = False
        self._is_closed = False

    def refresh(self, callback: Callable[[], None] = lambda: None) -> None:
        """Read the list again, then run the callback. Callers that come during a read share the next one."""
        if self._is_closed or not (self._tools or self._source.may_have_tools):
            callback()
            return
        self._callbacks.append(callback)
        if not self._is_reading:
            self._is_reading = True
            spawn(self._read())

    def close(self) -> None:
        self._is_closed = True

    async def _read(self) -> None:
        while callbacks := self._callbacks:
            self._callbacks = []
            try:
                self._update(await self._source.list_tools())
            except Exception as error:
                # The browser refuses a frame that lacks permission. That frame has only its own tools.
                log.debug("The wrapped context gave no list: %s", error)
            for callback in callbacks:
                callback()
        self._is_reading = False

    def _update(self, listed: list[ExternalTool]) -> None:
        tools: dict[str, ExternalTool] = {}
        entries = []
        # Where a name repeats, this document's tool wins over a frame's.
        for tool in sorted(listed, key=lambda tool: not tool.is_in_this_document):
            if tool.name in tools or self._is_registered(tool.name):
                self._report_clash(tool)
                continue
            try:
                entries.append(self._create_entry(tool))
                tools[tool.name] = tool
            except (AuthorError, LimitExceeded) as error:
                log.debug('Left out "%s": %s', tool.name, error)
        log.debug("The wrapped context and the frames have %d more tools", len(tools))
        self._tools = tools
        if not self._is_closed:
            self._publish(entries)

    def _report_clash(self, tool: ExternalTool) -> None:
        # In this document, it is the copy of one of the loader's own tools.
        if not tool.is_in_this_document and tool.name not in self._reported_clashes:
            self._reported_clashes.add(tool.name)
            log.warning(
                'A frame\'s tool "%s" is not listed to MCP clients, since another tool has its name.',
                tool.name,
            )

    def _create_entry(self, tool: ExternalTool) -> Entry:
        name = tool.name

        # The registry keeps an entry whose descriptor is unchanged, so look up the latest tool of that name.
        def invoke(callback: Callback, arguments: Any, call: Call) -> None:
            if latest := self._tools.get(name):
                latest.call(arguments, call)
            else:
                call.finish(ExecutionError(f'"{name}" was removed.'))

        return Entry("tool", tool.describe(), invoke, source="external")
