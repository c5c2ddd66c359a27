"""Makes rules with `:tool-form-active` and `:tool-submit-active` apply in a browser that drops them.

Each sheet's source is read again with attributes, which weigh the same, in place of the two pseudo-classes.
The rules that then parse are inserted where they stood, so the cascade is the author's.
"""

import asyncio
import re
from contextlib import suppress
from typing import Any

import js
from pyodide.ffi import JsException

from .. import ffi
from . import dom

FORM_ACTIVE = "data-tool-form-active"
SUBMIT_ACTIVE = "data-tool-submit-active"

_MENTION = re.compile(r":tool-(?:form|submit)-active", re.IGNORECASE)
_TOKEN = re.compile(
    r"""\\. | /\*.*?\*/ | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | url\([^)"']*\)
    | (?<!:):(tool-(?:form|submit)-active)(?![\w-])""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


def rewrite(source: str) -> str:
    """Replace the pseudo-classes, but not the same words in a string, comment, URL or escaped name."""
    return _TOKEN.sub(lambda token: f"[data-{token[1].lower()}]" if token[1] else token[0], source)


class Styles:
    def __init__(self) -> None:
        self._seen = js.WeakSet.new()
        self._fetches: set[asyncio.Future[None]] = set()

    def restore(self, form: Any) -> None:
        """Restore the rules of every sheet that could style the form, and has not been seen before."""
        for sheet in dom.invoke(form, "getRootNode").styleSheets:
            self._visit(sheet)

    def _visit(self, sheet: Any) -> None:
        try:
            rules = sheet.cssRules
        except JsException:
            return  # It is still loading, or comes from another origin without CORS.
        for rule in rules:
            if js.CSSImportRule.prototype.isPrototypeOf(rule):
                if rule.styleSheet:
                    self._visit(rule.styleSheet)
            elif not rule.cssText.startswith("@layer"):
                break  # Imports come first.
        if self._seen.has(sheet):
            return
        self._seen.add(sheet)
        if sheet.href:
            fetch = asyncio.ensure_future(_restore_linked(sheet))
            self._fetches.add(fetch)
            fetch.add_done_callback(self._fetches.discard)
        else:
            _restore(sheet, sheet.ownerNode.textContent)


async def _restore_linked(sheet: Any) -> None:
    # The page's `connect-src` may forbid the request. The form works all the same.
    with suppress(JsException):
        response = await js.fetch(sheet.href, ffi.to_js({"cache": "force-cache"}))
        _restore(sheet, await response.text())


def _restore(sheet: Any, source: str) -> None:
    if not _MENTION.search(source):
        return
    parsed = js.CSSStyleSheet.new()
    parsed.replaceSync(rewrite(source))
    present = list(dom.pluck(sheet.cssRules, js.CSSRule, "cssText"))
    # From the end, each goes in front of the nearest later rule that the browser kept.
    index = len(present)
    for text in reversed(list(dom.pluck(parsed.cssRules, js.CSSRule, "cssText"))):
        if FORM_ACTIVE in text or SUBMIT_ACTIVE in text:
            sheet.insertRule(text, index)
        else:
            index = next((at for at in reversed(range(index)) if present[at] == text), index)
