"""One call to a form: fill it, have it submitted, and return the page's response."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Literal

import js
from pyodide.ffi import JsException, JsProxy

from ...core.call import Call
from ...core.errors import ExecutionError
from ...server.environment import FireEvent
from ..ffi import later
from . import dom, filling
from .fields import is_submit_button, read_field_again, read_fields, submit_button, validation_errors
from .helpers import FormHelpers, Responses, subscribed
from .styles import FORM_ACTIVE, SUBMIT_ACTIVE


class Submission:
    """Fills the form, waits for the user to submit it unless it has `toolautosubmit`, and ends the call."""

    def __init__(
        self,
        helpers: FormHelpers,
        fire_event: FireEvent,
        form: js.HTMLFormElement,
        name: str,
        arguments: object,
        call: Call,
        on_filled: Callable[[], None],
    ) -> None:
        """Raise `ExecutionError`, with the form untouched, if the call cannot go ahead.

        `on_filled` is called when filling ends, however it does.
        """
        if not isinstance(arguments, dict):
            raise ExecutionError("A form takes an object, with a key for each field to fill.")
        fields = read_fields(form)
        for key, value in arguments.items():
            filling.plan_writes(fields, key, value)
        self._auto_submit = dom.get_attribute(form, "toolautosubmit") is not None
        if not self._auto_submit and not submit_button(form):
            raise ExecutionError(
                "The form has no enabled submit button for the person to press. "
                "It needs one, or the toolautosubmit attribute."
            )
        self._helpers = helpers
        self._fire_event = fire_event
        self._form = form
        self._name = name
        self._arguments = arguments
        self._fields = fields
        self._call = call
        self._on_filled = on_filled
        self.is_filling = False
        self._cleanup = ExitStack()
        self._submitted: asyncio.Future[tuple[js.Event, Responses]] = asyncio.Future()
        self._waiting = False

    def start(self) -> None:
        self.is_filling = True
        self._task = asyncio.ensure_future(self._run())
        self._call.on_cancel(self._on_cancel)

    def interrupt(self, reason: str) -> None:
        """Fail the call, unless the form has been submitted: then only the page knows the outcome."""
        if not self._submitted.done():
            self._finish(ExecutionError(reason))

    def on_form_changed(self) -> None:
        """Fail a call that awaits submission. One that is still filling may have caused the change."""
        if self._waiting:
            self.interrupt("The form changed before it was submitted. List the tools again.")

    def _finish(self, outcome: str | Exception | None) -> None:
        self._release()
        self._call.finish(outcome)

    def _on_cancel(self) -> None:
        self._release()
        later(0, partial(self._fire_event, "toolcancel", self._name))

    def _release(self) -> None:
        self._waiting = False
        self._task.cancel()
        self._cleanup.close()
        self._end_filling()

    def _end_filling(self) -> None:
        if self.is_filling:
            self.is_filling = False
            self._on_filled()

    async def _run(self) -> None:
        try:
            await self._fill()
            self._end_filling()
            self._activate()
            self._finish(await self._outcome())
        except Exception as error:
            self._finish(error)

    async def _fill(self) -> None:
        for name, value in self._arguments.items():
            # The page renders between two controls, as it does for a user, and may replace them.
            fields = read_field_again(self._form, self._fields[name])
            for write in filling.plan_writes(fields, name, value):
                write()
                await asyncio.sleep(0)

    def _activate(self) -> None:
        form, button = self._form, submit_button(self._form)
        self._listen()
        for element, marker in ((form, FORM_ACTIVE), (button, SUBMIT_ACTIVE)):
            if element:
                dom.set_attribute(element, marker, "")
                self._cleanup.callback(dom.remove_attribute, element, marker)
        self._waiting = True
        if self._auto_submit:
            dom.request_submit(form, button)
            self.interrupt("The browser did not let the form be submitted.")
        elif button:
            button.focus()
        self._fire_event("toolactivated", self._name)

    async def _outcome(self) -> str | None:
        event, responses = await self._submitted
        if not event.defaultPrevented:
            return None
        if not responses.length:
            raise ExecutionError(
                "The form was submitted, but the page gave no answer: its submit handler called "
                "preventDefault() and not respondWith(). Check whether it took effect before trying again."
            )
        (settled,) = await responses.pop()
        if settled.status == "rejected":
            raise ExecutionError(
                f"The form was submitted, and the page answered with an error: {_rejection_text(settled)}"
            )
        return _response_text(settled)

    def _listen(self) -> None:
        root = dom.root_node(self._form)
        outermost = js.window if root == js.window.document else root
        for event_type, listener in (
            ("submit", self._on_submit),
            ("click", self._on_click),
            ("reset", self._on_reset),
        ):
            self._cleanup.enter_context(dom.listening(outermost, event_type, listener, capture=True))
        # `submit()` fires no event, and `requestSubmit()` on an invalid form fires only `invalid`,
        # which `checkValidity()` fires too.
        self._after_call("submit", lambda: self._finish(None))
        self._after_call("requestSubmit", self._report_invalid)

    def _after_call(self, method: Literal["submit", "requestSubmit"], action: Callable[[], None]) -> None:
        def listener(form: js.HTMLFormElement) -> None:
            if form == self._form:
                action()

        self._cleanup.enter_context(subscribed(partial(self._helpers.afterFormCall, method), listener))

    def _on_submit(self, event: js.Event) -> None:
        if event.target == self._form and event.isTrusted and not self._submitted.done():
            responses = self._helpers.markAgentSubmission(event)
            self._submitted.set_result((event, responses))
            # Listeners added now run after the page's own, on whichever node propagation stops.
            path = list(event.composedPath())
            for node in path:
                listener = partial(self._after_listeners, node == path[-1])
                self._cleanup.enter_context(dom.listening(node, "submit", listener, capture=False))

    def _after_listeners(self, outermost: bool, event: js.Event) -> None:
        """End the call in the event's own task. By the next one, a fast navigation may have begun."""
        if (
            event == self._submitted.result()[0]
            and (outermost or event.cancelBubble)
            and not event.defaultPrevented
        ):
            self._call.finish(None)

    def _on_click(self, event: js.Event) -> None:
        # Enter in a field clicks the button too.
        element_prototype = js.window.Element.prototype
        for target in event.composedPath():
            if element_prototype.isPrototypeOf(target) and is_submit_button(target, self._form):
                _unless_prevented(event, self._report_invalid)

    def _on_reset(self, event: js.Event) -> None:
        if event.target == self._form and event.isTrusted:
            _unless_prevented(event, lambda: self.interrupt("The form was reset before it was submitted."))

    def _report_invalid(self) -> None:
        if self._waiting and (problems := validation_errors(self._form)):
            self.interrupt(" ".join(["The form was not submitted.", *problems]))


def _unless_prevented(event: js.Event, action: Callable[[], None]) -> None:
    """Run the action once the event has been dispatched and has had its default effect."""
    later(0, lambda: None if event.defaultPrevented else action())


def _as_text(value: object) -> str:
    """Serialise a JavaScript value as `executeTool` does."""
    is_object = isinstance(value, JsProxy) and value.typeof == "object"
    return str(js.JSON.stringify(value) if is_object else js.String(value))


def _response_text(settled: js.PromiseSettledResult) -> str:
    try:
        return _as_text(settled.value)
    except JsException as error:
        raise ExecutionError(f"The form was submitted, but the page's answer is not JSON: {error}") from None


def _rejection_text(settled: js.PromiseSettledResult) -> str:
    return str(getattr(settled.reason, "message", None) or _as_text(settled.reason))
