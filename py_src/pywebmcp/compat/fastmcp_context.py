"""FastMCP's `Context`, where it differs from the SDK's."""

from collections.abc import Awaitable, Mapping
from dataclasses import dataclass, field
from functools import partialmethod
from secrets import token_hex
from typing import Any
from weakref import WeakKeyDictionary

from pydantic_core import PydanticSerializationError, from_json, to_json

from ..authoring import elicitation
from ..authoring.content import without_none
from ..authoring.context import Level, Record
from ..core import current
from . import context


@dataclass
class _State:
    session_id: str = field(default_factory=lambda: token_hex(16))
    values: dict[tuple[object, str], bytes] = field(default_factory=dict)
    """JSON, by server and key."""


# The pages of a shared worker must not read each other's state.
_states: WeakKeyDictionary[object, _State] = WeakKeyDictionary()


class Context(context.Context):
    @property
    def lifespan_context(self) -> Any:
        return self.request_context.lifespan_context

    @property
    def session_id(self) -> str:
        return self._state.session_id

    @property
    def _state(self) -> _State:
        scope = current.scope()
        return _states.setdefault(scope.page if scope else self.fastmcp, _State())

    async def set_state(self, key: str, value: Any, *, serializable: bool = True) -> None:
        if not serializable:
            self.request_context.state[key] = value
            return
        self.request_context.state.pop(key, None)
        try:
            self._state.values[self.fastmcp, key] = to_json(value)
        except PydanticSerializationError as error:
            raise TypeError(
                f"The value for the state key {key!r} is not serializable. "
                "Pass serializable=False to keep it for this request alone."
            ) from error

    async def get_state(self, key: str) -> Any:
        if key in self.request_context.state:
            return self.request_context.state[key]
        return from_json(self._state.values.get((self.fastmcp, key), b"null"))

    async def delete_state(self, key: str) -> None:
        self.request_context.state.pop(key, None)
        self._state.values.pop((self.fastmcp, key), None)

    def log(  # type: ignore[override]
        self,
        message: str,
        level: Level | None = None,
        logger_name: str | None = None,
        extra: Mapping[str, Any] | None = None,
    ) -> Awaitable[None]:
        return super().log(level or "info", {"msg": message, "extra": extra}, logger_name=logger_name)

    def _log_at(
        self,
        level: Level,
        message: str,
        logger_name: str | None = None,
        extra: Mapping[str, Any] | None = None,
    ) -> Awaitable[None]:
        return self.log(message, level, logger_name, extra)

    debug: Any = partialmethod(_log_at, "debug")
    info: Any = partialmethod(_log_at, "info")
    warning: Any = partialmethod(_log_at, "warning")
    error: Any = partialmethod(_log_at, "error")

    async def elicit(  # type: ignore[override]
        self,
        message: str,
        response_type: Any = None,
        *,
        response_title: str | None = None,
        response_description: str | None = None,
    ) -> Any:
        form = elicitation.Form(response_type)
        if labels := without_none(title=response_title, description=response_description):
            form.schema["properties"]["value"] |= labels
        return await self._show_form(message, form, None)

    async def sample(self, messages: Any, *, max_tokens: int | None = None, **options: Any) -> Record:
        """The answer's text is both `.text` and `.result`."""
        hints = options.get("model_preferences")
        if isinstance(hints, str | list):
            names = [hints] if isinstance(hints, str) else hints
            options["model_preferences"] = {"hints": [{"name": name} for name in names]}
        answer = await self.create_message(messages, max_tokens=max_tokens or 512, **options)
        return Record(answer.content, result=answer.content.text)

    async def list_roots(self) -> Any:  # type: ignore[override]
        return (await super().list_roots()).roots


def get_context() -> Context:
    if context.current_request.get(None) is None:
        raise RuntimeError("get_context() works only while a tool, resource or prompt is running.")
    return Context()


def current_context() -> Any:
    """The default of a `Context` parameter, which its annotation fills anyway."""
