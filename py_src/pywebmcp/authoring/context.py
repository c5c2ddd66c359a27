"""`Context`: progress, logging and requests to the client, from inside a running function."""

import asyncio
from collections.abc import Awaitable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypeVar, get_args, overload

from ..core.call import Caller, Json
from ..core.catalogue import catalogue
from . import data_libraries, elicitation, results, schemas
from .content import camel_case, dump_model, without_none

Model = TypeVar("Model")
Level = Literal["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"]


@dataclass(frozen=True)
class AcceptedElicitation(Generic[Model]):
    """The user submitted the form."""

    data: Model
    action: Literal["accept"] = "accept"


@dataclass(frozen=True)
class DeclinedElicitation:
    """The user declined the request."""

    action: Literal["decline"] = "decline"


@dataclass(frozen=True)
class CancelledElicitation:
    """The user closed the form without choosing."""

    action: Literal["cancel"] = "cancel"


class Record(dict[str, Any]):
    """An object that the client sent. `record.stop_reason` is `record.get("stopReason")`, as in the SDK."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _as_records(self.get(camel_case(name)))

    def __bool__(self) -> bool:
        """Always true, because a client declares a capability with an empty object."""
        return True


def _as_records(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_records(member) for member in value]
    return Record(value) if isinstance(value, dict) else value


class _Checkpoint:
    """Returned after a notification is sent. Awaiting it yields to the event loop, and so to cancellation."""

    def __await__(self) -> Generator[Any, None, None]:
        return asyncio.sleep(0).__await__()


class Context:
    """The request that a function is serving. Annotate a parameter with it, under any name.

    In tests, `Context()` discards progress and logs, and its requests to the client raise `ClientError`.
    """

    def __init__(self, _caller: Caller | None = None) -> None:
        self._caller = _caller or Caller()

    def __class_getitem__(cls, parameters: Any) -> type[Self]:
        """Accept and ignore the type parameters of the SDK's `Context`."""
        return cls

    @property
    def session(self) -> Self:
        """The context itself, because the SDK has `create_message` and `list_roots` on `ctx.session`."""
        return self

    @property
    def client_capabilities(self) -> Record:
        return Record(self._caller.capabilities())

    def report_progress(
        self, progress: float, total: float | None = None, message: str | None = None
    ) -> Awaitable[None]:
        """Send a progress notification. Like the log methods, this works whether or not it is awaited."""
        self._caller.progress(data_libraries.convert(progress), data_libraries.convert(total), message)
        return _Checkpoint()

    def log(self, level: Level, data: Any, *, logger_name: str | None = None) -> Awaitable[None]:
        if level not in get_args(Level):
            raise ValueError(f"{level!r} is not a log level. Use one of: {', '.join(get_args(Level))}.")
        self._caller.log(level, results.loggable(data), logger_name)
        return _Checkpoint()

    def debug(self, data: Any, *, logger_name: str | None = None) -> Awaitable[None]:
        return self.log("debug", data, logger_name=logger_name)

    def info(self, data: Any, *, logger_name: str | None = None) -> Awaitable[None]:
        return self.log("info", data, logger_name=logger_name)

    def warning(self, data: Any, *, logger_name: str | None = None) -> Awaitable[None]:
        return self.log("warning", data, logger_name=logger_name)

    def error(self, data: Any, *, logger_name: str | None = None) -> Awaitable[None]:
        return self.log("error", data, logger_name=logger_name)

    def notify_resource_updated(self, uri: str) -> Awaitable[None]:
        """Tell the clients that subscribed to `uri` to read it again."""
        catalogue.resource_updated(str(uri))
        return _Checkpoint()

    @overload
    async def elicit(
        self, message: str, schema: type[Model], *, key: str | None = None
    ) -> AcceptedElicitation[Model] | DeclinedElicitation | CancelledElicitation: ...

    @overload
    async def elicit(
        self, message: str, schema: Json, *, key: str | None = None
    ) -> AcceptedElicitation[Json] | DeclinedElicitation | CancelledElicitation: ...

    async def elicit(self, message: str, schema: Any, *, key: str | None = None) -> Any:
        """Have the client show the user a form, made from a model with flat fields or from a JSON Schema."""
        return await self._show_form(message, elicitation.Form(schema), key)

    async def _show_form(self, message: str, form: elicitation.Form, key: str | None) -> Any:
        params = {
            "mode": "form",
            "message": message,
            "requestedSchema": schemas.with_exact_numbers(form.schema),
        }
        answer = await self._request("elicitation/create", params, key)
        if answer.action == "accept":
            return AcceptedElicitation(form.read(answer.get("content") or {}))
        return DeclinedElicitation() if answer.action == "decline" else CancelledElicitation()

    async def create_message(
        self,
        messages: str | Sequence[Any],
        *,
        max_tokens: int,
        system_prompt: str | None = None,
        temperature: float | None = None,
        stop_sequences: Sequence[str] | None = None,
        model_preferences: Any = None,
        include_context: Literal["none", "thisServer", "allServers"] | None = None,
        metadata: Json | None = None,
        key: str | None = None,
    ) -> Record:
        """Request a completion from the client's language model. The text is in `.content.text`."""
        params = without_none(
            messages=results.messages(messages),
            maxTokens=max_tokens,
            systemPrompt=system_prompt,
            temperature=temperature,
            stopSequences=None if stop_sequences is None else list(stop_sequences),
            modelPreferences=dump_model(model_preferences),
            includeContext=include_context,
            metadata=metadata,
        )
        return await self._request("sampling/createMessage", params, key)

    async def list_roots(self, *, key: str | None = None) -> Record:
        """Ask which folders the client works in. Each of `.roots` has `.uri` and `.name`."""
        return await self._request("roots/list", {}, key)

    async def _request(self, method: str, params: Json, key: str | None) -> Record:
        future: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

        def done(outcome: Any) -> None:
            if not future.done():
                future.set_result(outcome)

        cancel_request = self._caller.send_request(method, params, done, key)
        try:
            outcome = await future
        except asyncio.CancelledError:
            # After a timeout the call continues, so the client must be told to close its form.
            if cancel_request:
                cancel_request()
            raise
        if isinstance(outcome, Exception):
            raise outcome
        return Record(outcome)
