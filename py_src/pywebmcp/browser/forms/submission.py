"""One call to a form: fill it, have it submitted, and hand back the page's answer."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import js
from pyodide.ffi import JsException, JsProxy

from ...core.call import Call
from ...core.errors import ExecutionError
from .. import ffi
from ..events import fire
from . import dom, filling
from .fields import read_fields, submit_button, submits, violations
from .styles import FORM_ACTIVE, SUBMIT_ACTIVE


class Submission:
    """Goes from filling, through waiting for the person unless the form submits itself, to answering."""

    def __init__(self, loader: Any, form: Any, name: str, arguments: Any, call: Call) -> None:
        """Raise `ExecutionError`, with the form untouched, if the call cannot go ahead."""
        if not isinstance(arguments, dict):
            raise ExecutionError("A form takes an object, with a key for each field to fill.")
        fields = read_fields(form)
        for key, value in arguments.items():
            filling.prepare(fields, key, value)
        self._automatic = dom.attribute(form, "toolautosubmit") is not None
        if not self._automatic and not submit_button(form):
            raise ExecutionError(
                "The form has no enabled submit button for the person to press. "
                "It needs one, or the toolautosubmit attribute."
            )
        self._loader, self._form, self._name, self._arguments, self._call = (
            loader,
            form,
            name,
            arguments,
            call,
        )
        self._undo = ExitStack()
        self._submitted: asyncio.Future[Any] = asyncio.Future()
        self._waiting = False

    def start(self) -> None:
        self._task = asyncio.ensure_future(self._run())
        self._call.on_cancel(self._cancelled)

    def interrupt(self, reason: str) -> None:
        """Fail the call, unless the form has been submitted: then only the page can say how that went."""
        if not self._submitted.done():
            self._end(ExecutionError(reason))

    def redefined(self) -> None:
        """Fail a call that waits. One that is filling may have caused the change itself."""
        if self._waiting:
            self.interrupt("The form changed before it was submitted. List the tools again.")

    def _end(self, outcome: Any) -> None:
        self._release()
        self._call.finish(outcome)

    def _cancelled(self) -> None:
        self._release()
        ffi.later(0, partial(fire, self._loader, "toolcancel", self._name))

    def _release(self) -> None:
        self._waiting = False
        self._task.cancel()
        self._undo.close()

    async def _run(self) -> None:
        try:
            await self._fill()
            self._activate()
            self._end(await self._outcome())
        except Exception as error:
            self._end(error)

    async def _fill(self) -> None:
        for name, value in self._arguments.items():
            # The page renders between two controls, as it does for a person, and may replace them.
            for write in filling.prepare(read_fields(self._form), name, value):
                write()
                await asyncio.sleep(0)

    def _activate(self) -> None:
        form, button = self._form, submit_button(self._form)
        self._listen()
        for element, marker in ((form, FORM_ACTIVE), (button, SUBMIT_ACTIVE)):
            if element:
                dom.invoke(element, "setAttribute", marker, "")
                self._undo.callback(dom.invoke, element, "removeAttribute", marker)
        self._waiting = True
        if self._automatic:
            dom.invoke(form, "requestSubmit", button)
            self.interrupt("The browser did not let the form be submitted.")
        elif button:
            button.focus()
        fire(self._loader, "toolactivated", self._name)

    async def _outcome(self) -> str | None:
        event, answers = await self._submitted
        if not event.defaultPrevented:
            return None
        if not answers.length:
            raise ExecutionError(
                "The form was submitted, but the page gave no answer: its submit handler called "
                "preventDefault() and not respondWith(). Check whether it took effect before trying again."
            )
        (settled,) = await answers.pop()
        if settled.status == "rejected":
            raise ExecutionError(
                f"The form was submitted, and the page answered with an error: {_reason(settled)}"
            )
        return _value(settled)

    def _listen(self) -> None:
        root = dom.invoke(self._form, "getRootNode")
        outermost = js.window if root == js.document else root
        for event_type, listener in (
            ("submit", self._on_submit),
            ("click", self._on_click),
            ("reset", self._on_reset),
        ):
            self._undo.enter_context(dom.listening(outermost, event_type, listener))
        # `submit()` fires no event, and `requestSubmit()` on an invalid form only those of `checkValidity()`.
        for name, action in (("submit", lambda: self._end(None)), ("requestSubmit", self._report_invalid)):
            self._undo.enter_context(
                dom.after_method("HTMLFormElement", name, partial(self._on_method, action))
            )

    def _on_method(self, action: Callable[[], None], form: Any, _result: Any) -> None:
        if form == self._form:
            action()

    def _on_submit(self, event: Any) -> None:
        if event.target == self._form and event.isTrusted and not self._submitted.done():
            answers = js.Array.new()
            self._loader.claimed.set(event, answers)
            self._submitted.set_result((event, answers))
            # Added now, these run after the page's own listeners, wherever the event stops.
            path = event.composedPath()
            for node in path:
                listener = partial(self._after_listeners, node == path[-1])
                self._undo.enter_context(dom.listening(node, "submit", listener, capture=False))

    def _after_listeners(self, outermost: bool, event: Any) -> None:
        """Answer in the event's own task. In the next one, a quick navigation would overtake the answer."""
        if (
            event == self._submitted.result()[0]
            and (outermost or event.cancelBubble)
            and not event.defaultPrevented
        ):
            self._call.finish(None)

    def _on_click(self, event: Any) -> None:
        # Enter in a field clicks the button too.
        for target in event.composedPath():
            if js.Element.prototype.isPrototypeOf(target) and submits(target, self._form):
                _unless_prevented(event, self._report_invalid)

    def _on_reset(self, event: Any) -> None:
        if event.target == self._form and event.isTrusted:
            _unless_prevented(event, lambda: self.interrupt("The form was reset before it was submitted."))

    def _report_invalid(self) -> None:
        if self._waiting and (problems := violations(self._form)):
            self.interrupt(" ".join(["The form was not submitted.", *problems]))


def _unless_prevented(event: Any, action: Callable[[], None]) -> None:
    """Act once the event has been dispatched and has had its default effect."""
    ffi.later(0, lambda: None if event.defaultPrevented else action())


def _as_text(value: Any) -> str:
    """Write a JavaScript value as `executeTool` gives it."""
    is_object = isinstance(value, JsProxy) and value.typeof == "object"
    return str(js.JSON.stringify(value) if is_object else js.String(value))


def _value(settled: Any) -> str:
    try:
        return _as_text(settled.value)
    except JsException as error:
        raise ExecutionError(f"The form was submitted, but the page's answer is not JSON: {error}") from None


def _reason(settled: Any) -> str:
    return str(getattr(settled.reason, "message", None) or _as_text(settled.reason))
