"""The way of every call but the browser's own: validate, record, mock, invoke, shape the result."""

import logging
import re
from collections.abc import Callable
from typing import Any

from . import results
from .call import Call, Caller, Done, Json
from .errors import AuthorError, InvalidArguments, LimitExceeded, NotFound, ResourceNotFound
from .limits import MAX_CALLS, decode
from .patterns import Search
from .registry import Entry, Registry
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
    if not parsed and (faults := entry.validation_errors("arguments", schema, arguments, search)):
        raise InvalidArguments(f'Invalid arguments for "{entry.key}": {faults}')


def _shaping(subject: str, shape: Callable[[Any], Json]) -> Callable[[Any], Any]:
    def convert(outcome: Any) -> Any:
        try:
            return outcome if isinstance(outcome, Exception) else shape(outcome)
        except AuthorError as error:
            return AuthorError(f'Invalid result from "{subject}": {error}')

    return convert


def _tool_result(entry: Entry | None, value: Any, parsed: bool, search: Search) -> Json:
    wraps = bool(entry and entry.wraps_output)
    result = results.tool_result(value, wraps)
    if entry and (schema := entry.output_schema) and not result.get("isError"):
        if "structuredContent" not in result:
            raise AuthorError("it has an outputSchema, and gave no structuredContent")
        structured = result["structuredContent"]["result"] if wraps else result["structuredContent"]
        if not parsed and (faults := entry.validation_errors("result", schema, structured, search)):
            raise AuthorError(faults)
    return result


class Pipeline:
    """Each way in finishes its call with a result or an exception, or raises before the work begins."""

    def __init__(self, registry: Registry, search: Search = re.search) -> None:
        self._search = search
        self.registry = registry
        self.recorder = Recorder()
        self.unlisted: Callable[[str, Any, Call], None] = _unknown_tool
        """Takes a call to a name that is not registered, which the page may still answer."""
        self.refresh: Callable[[Callable[[], None]], None] = lambda then: then()
        """Waits for tools that are still coming, and reads again those whose changes may go unannounced."""
        self.calls: set[Call] = set()

    def begin(self, caller: Caller, done: Done) -> Call:
        """Give a call that holds one of the places for calls in flight until it ends."""
        if len(self.calls) >= MAX_CALLS:
            raise LimitExceeded(f"{MAX_CALLS} calls are in flight, which is the limit.")

        def end(outcome: Any) -> None:
            self.calls.discard(call)
            done(outcome)

        call = Call(caller, end)
        call.on_cancel(lambda: self.calls.discard(call))
        self.calls.add(call)
        return call

    def with_tool(self, name: str, call: Call, then: Callable[[Entry | None], None]) -> None:
        """Look a tool up, asking the context below if it is not ours."""

        def look() -> None:
            if call.running:
                call.start(lambda: then(self.registry.get("tool", name)))

        if self.registry.owns(name):
            look()
        else:
            self.refresh(look)

    def execute(self, entry: Entry | None, name: str, arguments: Any, call: Call) -> None:
        """Record, mock and invoke: all that the standard's `executeTool` asks for."""
        log.debug('Calling "%s"', name)
        self.recorder.record(name, arguments)
        if (mock := self.recorder.mocks.get(name)) is not None:
            call.finish(decode(mock, "The mock response"))
        elif entry:
            entry.invoke("execute", arguments, call)
        else:
            self.unlisted(name, arguments, call)

    def call_tool(self, entry: Entry | None, name: str, arguments: Any, call: Call) -> None:
        # A mock stands in for the tool's own parsers too, so then the JSON Schemas do their work.
        real = name not in self.recorder.mocks
        if entry:
            _check_arguments(entry, arguments, real and entry.parses_input, self._search)
        parsed = bool(entry and real and entry.parses_output)
        shape = _shaping(name, lambda value: _tool_result(entry, value, parsed, self._search))
        self.execute(entry, name, arguments, call.child(shape))

    def read_resource(self, uri: str, call: Call) -> None:
        if not (found := self.registry.resolve(uri)):
            raise ResourceNotFound(uri)
        entry, params = found
        shape = _shaping(uri, lambda value: results.resource_result(value, uri))
        entry.invoke("read", {"uri": uri, "params": params}, call.child(shape))

    def get_prompt(self, entry: Entry | None, name: str, arguments: Any, call: Call) -> None:
        if not entry:
            raise NotFound(f"Unknown prompt: {name}")
        _check_arguments(entry, arguments, entry.parses_input, self._search)
        entry.invoke("get", arguments, call.child(_shaping(name, results.prompt_result)))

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
