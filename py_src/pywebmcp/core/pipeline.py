"""The steps of every call but the browser's own: validate, record, mock, invoke, convert the result."""

import logging
import re
from collections.abc import Callable
from typing import Any

from ..schema.patterns import Search
from . import results
from .call import Call, Caller, Done, Json
from .errors import AuthorError, InvalidArguments, NotFound, ResourceNotFound
from .limits import check_calls_in_flight, decode
from .registry import Entry, Registry
from .templates import check_values
from .testing import Recorder

log = logging.getLogger("pywebmcp.WebModelContext")


def _unknown_tool(name: str, arguments: Any, call: Call) -> None:
    call.finish(NotFound(f"Unknown tool: {name}"))


def _check_arguments(entry: Entry, arguments: Any, parsed: bool, search: Search) -> None:
    """Check them against the schema, unless the entry's own parser will see them."""
    if isinstance(schema := entry.input_schema, AuthorError):
        raise AuthorError(*schema.args)
    if not isinstance(arguments, dict):
        raise InvalidArguments(f'The arguments for "{entry.key}" must be an object.')
    if not parsed and (errors := entry.validation_errors("arguments", schema, arguments, search)):
        raise InvalidArguments(f'Invalid arguments for "{entry.key}": {errors}')


def _converter(subject: str, to_result: Callable[[Any], Json]) -> Callable[[Any], Any]:
    """Return a function that makes an MCP result of an outcome, and lets an exception pass."""

    def convert(outcome: Any) -> Any:
        try:
            return outcome if isinstance(outcome, Exception) else to_result(outcome)
        except AuthorError as error:
            return AuthorError(f'Invalid result from "{subject}": {error}')

    return convert


def _tool_result(entry: Entry | None, value: Any, parsed: bool, search: Search) -> Json:
    if isinstance(value, results.ListenerResponse):
        value, parsed = value.value, False
    wraps = bool(entry and entry.wraps_output)
    result = results.tool_result(value, wraps)
    if entry and (schema := entry.output_schema) and not result.get("isError"):
        if "structuredContent" not in result:
            raise AuthorError("it has an outputSchema, and gave no structuredContent")
        structured = result["structuredContent"]["result"] if wraps else result["structuredContent"]
        if not parsed and (errors := entry.validation_errors("result", schema, structured, search)):
            raise AuthorError(errors)
    return result


class Pipeline:
    """Each method finishes its call with a result or an exception, or raises before the work begins."""

    def __init__(
        self,
        registry: Registry,
        *,
        recorder: Recorder | None = None,
        search: Search = re.search,
        call_unregistered: Callable[[str, Any, Call], None] = _unknown_tool,
        refresh: Callable[[Callable[[], None]], None] = lambda callback: callback(),
    ) -> None:
        """`call_unregistered` takes a call to an unknown name, which the page may still answer.

        `refresh` runs its callback once the list of tools is complete: it waits for tools that are still
        being registered, and reads the external tools again, since they can change unannounced.
        """
        self.registry = registry
        self.refresh = refresh
        self._recorder = recorder or Recorder()
        self._search = search
        self._call_unregistered = call_unregistered
        self.calls: set[Call] = set()
        self.failed_files = ""
        """Which tools files failed, and why. An unknown name may be declared in one of them."""

    def begin(self, caller: Caller, done: Done) -> Call:
        """Return a call that counts towards the limit on calls in flight until it ends."""
        check_calls_in_flight(len(self.calls))

        def end(outcome: Any) -> None:
            self.calls.discard(call)
            done(outcome)

        call = Call(caller, end)
        call.on_cancel(lambda: self.calls.discard(call))
        self.calls.add(call)
        return call

    def find_tool(self, name: str, call: Call, callback: Callable[[Entry | None], None]) -> None:
        """Look a tool up for a call. Unless the loader has that name, refresh the list first."""

        def look_up() -> None:
            if call.running:
                call.start(lambda: callback(self.registry.get("tool", name)))

        if self.registry.is_registered(name):
            look_up()
        else:
            self.refresh(look_up)

    def execute(self, entry: Entry | None, name: str, arguments: Any, call: Call) -> None:
        """Record, mock and invoke: all that the standard's `executeTool` asks for."""
        log.debug('Calling "%s"', name)
        self._recorder.record(name, arguments)
        if (mock := self._recorder.mocks.get(name)) is not None:
            call.finish(decode(mock, "The mock response"))
        elif entry:
            entry.invoke("execute", arguments, call)
        else:
            self._call_unregistered(name, arguments, call.child(self._explain_unknown))

    def call_tool(self, entry: Entry | None, name: str, arguments: Any, call: Call) -> None:
        # A mock skips the tool's own parsers too, so the JSON Schemas are checked instead.
        is_mocked = name in self._recorder.mocks
        if entry:
            _check_arguments(entry, arguments, entry.parses_input and not is_mocked, self._search)
        parsed = bool(entry and entry.parses_output and not is_mocked)
        convert = _converter(name, lambda value: _tool_result(entry, value, parsed, self._search))
        self.execute(entry, name, arguments, call.child(convert))

    def _explain_unknown(self, outcome: Any) -> Any:
        if isinstance(outcome, NotFound) and self.failed_files:
            outcome.args = (f"{outcome}. {self.failed_files}",)
        return outcome

    def _start(self, work: Callable[[Call], None], call: Call, *, is_known: bool) -> None:
        """Start the work at once for a known name. For any other, refresh the list first."""
        if is_known:
            work(call)
            return
        child = call.child(self._explain_unknown)

        def start() -> None:
            if child.running:
                child.start(lambda: work(child))

        self.refresh(start)

    def read_resource(self, uri: str, call: Call) -> None:
        known = self.registry.resolve(uri)

        def read(call: Call) -> None:
            if not (found := known or self.registry.resolve(uri)):
                raise ResourceNotFound(uri)
            entry, params = found
            check_values(params, entry.descriptor.get("unchecked", ()))
            convert = _converter(uri, lambda value: results.resource_result(value, uri))
            entry.invoke("read", {"uri": uri, "params": params}, call.child(convert))

        self._start(read, call, is_known=known is not None)

    def get_prompt(self, entry: Entry | None, name: str, arguments: Any, call: Call) -> None:
        def get(call: Call) -> None:
            if not (found := entry or self.registry.get("prompt", name)):
                raise NotFound(f"Unknown prompt: {name}")
            _check_arguments(found, arguments, found.parses_input, self._search)
            found.invoke("get", arguments, call.child(_converter(name, results.prompt_result)))

        self._start(get, call, is_known=entry is not None)

    def complete(self, entry: Entry, name: str, value: str, arguments: Json, call: Call) -> None:
        """Finish with suggestions for one argument: the author's, or else what its schema allows."""
        if entry.completes:
            entry.invoke("complete", {"name": name, "value": value, "arguments": arguments}, call)
            return
        schema = entry.input_schema
        allowed = (
            schema.get("properties", {}).get(name, {}).get("enum", []) if isinstance(schema, dict) else []
        )
        call.finish([item for item in allowed if isinstance(item, str) and item.startswith(value)])
