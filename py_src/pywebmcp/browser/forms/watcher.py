"""Registers a tool for each form in the document, and keeps it up to date."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import ExitStack

import js

from ...core.call import Call, Json
from ...core.catalogue import Declaration, Registrar
from ...core.errors import AuthorError, ExecutionError
from ...server.environment import FireEvent
from ..console import log_problem
from . import dom
from .custom_elements import CustomElementWarnings
from .fields import read_fields
from .helpers import FormHelpers, subscribed
from .schema import input_schema
from .styles import StyleRestorer
from .submission import Submission


class FormTool:
    """One form and its tool, which is registered unless its name is invalid or taken."""

    def __init__(
        self,
        form: js.HTMLFormElement,
        helpers: FormHelpers,
        registrar: Registrar,
        fire_event: FireEvent,
        styles: StyleRestorer,
        warnings: CustomElementWarnings,
    ) -> None:
        self._form = form
        self._helpers = helpers
        self._registrar = registrar
        self._fire_event = fire_event
        self._styles = styles
        self._warnings = warnings
        self._descriptor: Json = {}
        self._structure: object = None
        self._is_outdated = False
        self._registered: Declaration | None = None
        self._submission: Submission | None = None

    def refresh(self) -> bool:
        """Read the form again. If its tool changed, unregister it and return True."""
        # A page may change its form after every field that is filled, and one reading covers them all.
        self._is_outdated = self._submission is not None and self._submission.is_filling
        if self._is_outdated:
            return False
        self._warnings.report(self._form)
        fields = read_fields(self._form).values()
        descriptor: Json = {
            key: value
            for key in ("name", "title", "description")
            if (value := dom.get_attribute(self._form, f"tool{key}")) is not None
        }
        # A change of structure fails a pending call. Labels and options are left out of it, because
        # they often change while a user fills in a form.
        structure = (
            dict(descriptor),
            dom.get_attribute(self._form, "toolautosubmit") is None,
            [(field.name, field.kind, field.required) for field in fields],
        )
        descriptor["inputSchema"] = input_schema(fields)
        if (descriptor, structure) == (self._descriptor, self._structure):
            return False
        if self._submission and structure != self._structure:
            self._submission.on_form_changed()
        self._descriptor, self._structure = descriptor, structure
        self._unregister()
        return True

    def register(self) -> None:
        declaration = Declaration("tool", self._descriptor, {"execute": self._execute})
        try:
            self._registrar.register(declaration)
        except AuthorError as error:
            log_problem("warn", f'<form toolname="{declaration.key}"> is not a tool. {error}')
        else:
            self._registered = declaration
            self._styles.restore(self._form)

    def close(self) -> None:
        self._is_outdated = False
        if self._submission:
            self._submission.interrupt("The form was removed before it was submitted.")
        self._unregister()

    def _on_filled(self) -> None:
        if self._is_outdated and self.refresh():
            self.register()

    def _unregister(self) -> None:
        if self._registered:
            self._registrar.unregister(self._registered)
            self._registered = None

    def _execute(self, arguments: object, call: Call) -> None:
        try:
            if not self._registered:
                raise ExecutionError("The form is no longer on the page.")
            submission = Submission(
                self._helpers,
                self._fire_event,
                self._form,
                self._registered.key,
                arguments,
                call,
                self._on_filled,
            )
        except ExecutionError as failure:
            call.finish(failure)
            return
        if self._submission:
            self._submission.interrupt("A later call filled the form again before it was submitted.")
        self._submission = submission
        self._styles.restore(self._form)
        submission.start()


def watch(helpers: FormHelpers, registrar: Registrar, fire_event: FireEvent) -> Callable[[], None]:
    """Keep the document's forms registered as tools. Return a function that stops and unregisters them."""
    tools: dict[int, FormTool] = {}
    styles = StyleRestorer(helpers)
    warnings = CustomElementWarnings()

    def update(forms: Iterable[js.HTMLFormElement], removed: Iterable[js.HTMLFormElement]) -> None:
        for form in removed:
            tools.pop(form.js_id).close()
        changed = []
        for form in forms:
            key = form.js_id
            if key not in tools:
                tools[key] = FormTool(form, helpers, registrar, fire_event, styles, warnings)
            if tools[key].refresh():
                changed.append(tools[key])
        # Register only after every changed tool is unregistered, so that forms can swap names.
        for tool in changed:
            tool.register()

    subscription = ExitStack()
    subscription.enter_context(subscribed(helpers.observeForms, update))

    def stop() -> None:
        subscription.close()
        while tools:
            tools.popitem()[1].close()

    return stop
