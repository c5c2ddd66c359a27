"""Makes rules with `:tool-form-active` and `:tool-submit-active` apply in a browser that drops them.

Each sheet's source is parsed again with attribute selectors, which have the same specificity, in place of the
two pseudo-classes. The recovered rules are inserted at their original positions, which keeps the cascade.
"""

from __future__ import annotations

import re
from contextlib import suppress

import js
from pyodide.ffi import JsException

from ...core.tasks import spawn
from ..ffi import to_js
from . import dom
from .helpers import FormHelpers

FORM_ACTIVE = "data-tool-form-active"
SUBMIT_ACTIVE = "data-tool-submit-active"

_PSEUDO_CLASS = re.compile(r":tool-(?:form|submit)-active", re.IGNORECASE)


class StyleRestorer:
    """Restores the dropped rules of each style sheet, once."""

    def __init__(self, helpers: FormHelpers) -> None:
        self._helpers = helpers
        self._seen: js.WeakSet[js.CSSStyleSheet] = js.WeakSet.new()

    def restore(self, form: js.HTMLFormElement) -> None:
        """Restore the rules of every sheet that could style the form, and has not been seen before."""
        for sheet in dom.root_node(form).styleSheets:
            self._visit(sheet)

    def _visit(self, sheet: js.CSSStyleSheet) -> None:
        try:
            rules = sheet.cssRules
        except JsException:
            return  # It is still loading, or comes from another origin without CORS.
        for rule in rules:
            if js.window.CSSImportRule.prototype.isPrototypeOf(rule):
                if rule.styleSheet:
                    self._visit(rule.styleSheet)
            elif not rule.cssText.startswith("@layer"):
                break  # Imports come first.
        if self._seen.has(sheet):
            return
        self._seen.add(sheet)
        if sheet.href:
            spawn(self._restore_linked(sheet, sheet.href))
        else:
            self._restore(sheet, sheet.ownerNode.textContent)

    async def _restore_linked(self, sheet: js.CSSStyleSheet, url: str) -> None:
        # The page's `connect-src` may forbid the request. The form still works, without these rules.
        with suppress(JsException):
            response = await js.window.fetch(url, to_js({"cache": "force-cache"}))
            self._restore(sheet, await response.text())

    def _restore(self, sheet: js.CSSStyleSheet, source: str) -> None:
        if _PSEUDO_CLASS.search(source):
            _insert_dropped_rules(sheet, self._helpers.rewritePseudoClasses(source))


def _insert_dropped_rules(sheet: js.CSSStyleSheet, rewritten_source: str) -> None:
    parsed = js.CSSStyleSheet.new()
    parsed.replaceSync(rewritten_source)
    kept = list(dom.read_all(sheet.cssRules, js.CSSRule, "cssText"))
    # Working backwards, insert each recovered rule before the nearest later rule that the browser kept.
    index = len(kept)
    for text in reversed(list(dom.read_all(parsed.cssRules, js.CSSRule, "cssText"))):
        if FORM_ACTIVE in text or SUBMIT_ACTIVE in text:
            sheet.insertRule(text, index)
        else:
            index = next((at for at in reversed(range(index)) if kept[at] == text), index)
