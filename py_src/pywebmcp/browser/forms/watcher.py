"""Keeps the tools on offer in step with the forms in the document."""

from collections.abc import Callable
from typing import Any, Protocol

import js

from ...core.call import Call, Json
from ...core.catalogue import Declaration
from ...core.errors import AuthorError, ExecutionError
from . import changes, dom
from .fields import read_fields
from .schema import input_schema
from .styles import Styles
from .submission import Submission

_SOURCES = "form[toolname], fieldset, label, input, select, textarea, [form]"


class Host(Protocol):
    loader: Any
    """The stand-in, with what loader/forms.js exports."""

    def offer(self, declaration: Declaration) -> None:
        """Register it, or raise `AuthorError`."""

    def withdraw(self, declaration: Declaration) -> None: ...


class FormTool:
    """One form, and the tool that it is for as long as its name can be had."""

    def __init__(self, host: Host, styles: Styles, form: Any) -> None:
        self._host, self._styles, self._form = host, styles, form
        self._meta: Json = {}
        self._shape: object = None
        self._markup: str | None = None
        self._offered: Declaration | None = None
        self._submission: Submission | None = None

    def reread(self, markup: str) -> bool:
        """Read the form if the markup is new. If its definition is too, withdraw the old one and say so."""
        if markup == self._markup:
            return False
        self._markup = markup
        fields = read_fields(self._form).values()
        meta: Json = {
            key: value
            for key in ("name", "title", "description")
            if (value := dom.attribute(self._form, f"tool{key}")) is not None
        }
        # Labels and options come and go as a person works on a form, so they are no part of its shape.
        shape = (
            dict(meta),
            dom.attribute(self._form, "toolautosubmit") is None,
            [(field.name, field.kind, field.required) for field in fields],
        )
        meta["inputSchema"] = input_schema(fields)
        if (meta, shape) == (self._meta, self._shape):
            return False
        if self._submission and shape != self._shape:
            self._submission.redefined()
        self._meta, self._shape = meta, shape
        self._withdraw()
        return True

    def offer(self) -> None:
        declaration = Declaration("tool", self._meta, {"execute": self._execute})
        try:
            self._host.offer(declaration)
        except AuthorError as error:
            js.console.warn(f'pywebmcp: <form toolname="{declaration.key}"> is not a tool. {error}')
        else:
            self._offered = declaration
            self._styles.restore(self._form)

    def close(self) -> None:
        if self._submission:
            self._submission.interrupt("The form was removed before it was submitted.")
        self._withdraw()

    def _withdraw(self) -> None:
        if self._offered:
            self._host.withdraw(self._offered)
            self._offered = None

    def _execute(self, arguments: Any, call: Call) -> None:
        try:
            if not self._offered:
                raise ExecutionError("The form is no longer on the page.")
            submission = Submission(self._host.loader, self._form, self._offered.key, arguments, call)
        except ExecutionError as failure:
            call.finish(failure)
            return
        if self._submission:
            self._submission.interrupt("A later call filled the form again before it was submitted.")
        self._submission = submission
        self._styles.restore(self._form)
        submission.start()


def watch(host: Host) -> Callable[[], None]:
    """Offer the document's forms as tools from now on, and return what ends that."""
    tools: dict[int, FormTool] = {}
    styles = Styles()

    def update(elements: Any) -> None:
        forms = {form.js_id: form for form in elements}
        for key in [key for key in tools if key not in forms]:
            tools.pop(key).close()
        markups: dict[int, str] = {}
        changed = []
        for key, form in forms.items():
            root = dom.invoke(form, "getRootNode")
            if root.js_id not in markups:
                markups[root.js_id] = _markup(root)
            if key not in tools:
                tools[key] = FormTool(host, styles, form)
            if tools[key].reread(markups[root.js_id]):
                changed.append(tools[key])
        # Every old name is free before a new one is asked for, so forms can trade names.
        for tool in changed:
            tool.offer()

    unwatch = changes.follow(host.loader, update)

    def stop() -> None:
        unwatch()
        update(())

    return stop


def _markup(root: Any) -> str:
    """All that the forms of a tree are read from. Comparing it costs far less than reading them."""
    return str(dom.pluck(root.querySelectorAll(_SOURCES), js.Element, "outerHTML").join(""))
