"""The server's end of its channel. It holds nothing that the loader could not send again."""

import json
import logging
from collections.abc import Callable
from contextlib import ExitStack
from typing import assert_never

from ..core import options
from ..core.call import Caller
from ..core.catalogue import Kind
from ..core.errors import AuthorError
from ..core.limits import encode
from ..core.pipeline import Pipeline
from ..core.registry import Entry, Registry
from ..core.testing import Recorder
from ..core.version import VERSION
from ..mcp.session import Server, Session, find_client
from ..protocol.messages import (
    ClientRequest,
    Initialize,
    Serve,
    SessionName,
    ToolEventType,
    ToServer,
    TransportName,
)
from .environment import Environment, Send, Transport
from .external_tools import ExternalTools
from .invocations import Invocations
from .page_requests import PageRequests
from .readiness import Readiness
from .replica import Replica
from .saved_sessions import keep_saved
from .transports import WindowTransport, open_window_transports

log = logging.getLogger("pywebmcp.WebModelContext")

NAVIGATED = "The page navigated away before it could answer. The work may or may not have been done."
STOPPED = "cleanupWebModelContext() stopped the server before it could answer."


class PageServer:
    """Lives as long as the page. Transports, forms and external tools last from initialising to cleanup."""

    def __init__(self, send: Send, environment: Environment) -> None:
        self._send = send
        self._environment = environment
        self._changed_kinds: set[Kind] = set()
        self._registry = Registry(on_change=self._changed_kinds.add)
        self._recorder = Recorder()
        self._readiness = Readiness(send, environment.later)
        self._invocations = Invocations(send)
        self._replica = Replica(self._registry, self._invocations)
        self._pipeline = Pipeline(
            self._registry,
            recorder=self._recorder,
            search=environment.search,
            call_unregistered=self._invocations.invoke_unregistered,
            refresh=self._when_list_is_complete,
        )
        self._page_requests = PageRequests(send, self._pipeline, self._replica, self._find_client)
        info = {"name": f"{environment.hostname or 'localhost'}-webmcp", "version": VERSION}
        self._mcp_server = Server(
            self._pipeline, info, environment.later, self._instructions, self._when_instructions_known
        )
        self._inspector = Session(
            self._mcp_server, lambda text: send({"type": "inspector_post", "json": text})
        )
        self._files_instructions: list[str] = []
        self._is_serving = False

        self._on_cleanup = ExitStack()
        self._options: options.Options | None = None
        """`None` unless the API is installed and no other runtime serves the page."""
        self._external_tools: ExternalTools | None = None
        self._transports: list[Transport] = []
        self._window_transports: dict[TransportName, WindowTransport] = {}

    def receive(self, message: ToServer) -> None:
        match message["type"]:
            case "transport_message":
                if transport := self._window_transports.get(message["transport"]):
                    transport.receive(message["json"], message["origin"])
            case "inspector_message":
                self._inspector.receive(message["json"])
            case "result" | "error":
                self._invocations.receive_answer(message)
            case "progress" | "log":
                self._invocations.receive_report(message)
            case (
                "call_tool"
                | "execute_tool"
                | "execute_tool_for_testing"
                | "get_prompt"
                | "read_resource"
                | "client_request"
            ):
                self._page_requests.receive(message)
            case "cancel":
                self._page_requests.cancel(message["id"])
            case "registrations_changed":
                self._replica.apply(message)
                self._announce_changes()
            case "external_tools_changed":
                self._refresh_external_tools(lambda: None)
            case "resource_updated":
                for session in self._sessions():
                    session.subscriptions.resource_updated(message["uri"])
            case "instructions":
                self._files_instructions = message["texts"]
            case "registrations_complete":
                self._pipeline.failed_files = message["failure"]
                self._readiness.registrations_complete(message["waitId"])
            case "wait_started":
                self._readiness.wait_started(message["waitId"])
            case "wait_ended":
                self._readiness.wait_ended(message["waitId"])
            case "set_mock":
                self._recorder.set_mock(message["name"], message.get("json"))
            case "get_tool_calls":
                self._send({"type": "result", "id": message["id"], "json": self._recorder.history()})
            case "clear_tool_calls":
                self._recorder.clear_history()
            case "initialize":
                self._initialize(message)
            case "serve":
                self._serve(message)
            case "pagehide":
                for session in self._sessions():
                    session.interrupt(NAVIGATED)
                self._page_requests.interrupt(NAVIGATED)
            case "cleanup":
                self._cleanup()
            case _:
                assert_never(message)

    def _initialize(self, message: Initialize) -> None:
        sources = json.loads(message["json"])
        merged = options.read(sources.get("window"), sources["attributes"], sources.get("argument"))
        for warning in merged.warnings:
            log.warning("%s", warning)
        for error in merged.errors:
            log.error("%s. No transport starts.", error)
        if merged.errors:
            self._send({"type": "options_refused"})
        if not message["serves"]:
            log.debug("Another runtime serves this page, and is given the Python tools")
            return
        self._options = merged
        source = self._environment.external_tool_source()
        self._external_tools = ExternalTools(
            source, self._registry.is_registered, self._publish_external_tools
        )
        self._on_cleanup.callback(self._external_tools.close)
        self._on_cleanup.callback(self._environment.watch_forms(self._fire_event))
        log.debug("Initialised")
        if self._is_serving:
            self._open_transports(merged, {})
            self._external_tools.refresh()

    def _serve(self, message: Serve) -> None:
        self._is_serving = True
        self._invocations.continue_after(message["lastCallId"])
        if self._options:
            self._open_transports(self._options, json.loads(message["json"]))
        self._refresh_external_tools(lambda: self._send({"type": "result", "id": message["id"]}))

    def _open_transports(self, merged: options.Options, saved: dict[SessionName, str]) -> None:
        if not self._environment.has_custom_transport:
            origin = self._environment.origin
            self._window_transports = open_window_transports(self._mcp_server, self._send, merged, origin)
            self._transports = list(self._window_transports.values())
            for name, transport in self._window_transports.items():
                keep_saved(name, transport, self._send, saved.get(name))
        elif not merged.errors:
            try:
                self._transports = [self._environment.open_custom_transport(self._mcp_server)]
            except AuthorError as error:
                log.error("%s", error)
            else:
                keep_saved("custom", self._transports[0], self._send, saved.get("custom"))

    def _cleanup(self) -> None:
        transports, self._transports, self._window_transports = self._transports, [], {}
        for transport in transports:
            transport.close(STOPPED)
        self._inspector.interrupt(STOPPED)
        self._on_cleanup.close()
        self._options = self._external_tools = None
        self._registry.set_external([])
        self._changed_kinds.clear()
        self._recorder.clear_history()
        log.debug("Cleaned up")

    def _instructions(self) -> str:
        from_attribute = self._options.instructions if self._options else ""
        return from_attribute or "\n\n".join(dict.fromkeys(self._files_instructions))

    def _when_instructions_known(self, callback: Callable[[], None]) -> None:
        if self._options and self._options.instructions:
            callback()
        else:
            self._readiness.after_loader(callback)

    def _sessions(self) -> list[Session]:
        return [*self._transport_sessions(), self._inspector]

    def _transport_sessions(self) -> list[Session]:
        return [transport.session for transport in self._transports]

    def _find_client(self, request: ClientRequest) -> Caller:
        if request["callId"] is not None:
            return self._invocations.caller(request["callId"])
        callers = [call.caller for call in self._pipeline.calls]
        # Opening the inspector must not make a request to the page's one real client ambiguous.
        sessions = [session for session in self._transport_sessions() if session.client.initialized]
        return find_client(request["method"], callers, sessions or [self._inspector])

    def _fire_event(self, event: ToolEventType, tool_name: str) -> None:
        self._send({"type": "tool_event", "event": event, "toolName": tool_name})

    def _when_list_is_complete(self, callback: Callable[[], None]) -> None:
        self._readiness.when_ready(lambda: self._refresh_external_tools(callback))

    def _refresh_external_tools(self, callback: Callable[[], None]) -> None:
        if self._external_tools:
            self._external_tools.refresh(callback)
        else:
            callback()

    def _publish_external_tools(self, entries: list[Entry]) -> None:
        if self._registry.set_external(entries):
            descriptors = [entry.descriptor for entry in entries]
            self._send({"type": "external_tools", "json": encode(descriptors, "The list of tools")})
            self._announce_changes()

    def _announce_changes(self) -> None:
        while self._changed_kinds:
            kind = self._changed_kinds.pop()
            for session in self._sessions():
                session.subscriptions.list_changed(kind)
