"""Explains the error of code in a worker that uses a global which only a page has.

`js` itself stays as it is, since libraries look for `js.document` to learn where they run.
"""

import js

PAGE_GLOBALS = frozenset(
    """
    window document top parent opener frames history screen localStorage sessionStorage alert confirm prompt
    open matchMedia getComputedStyle getSelection scrollTo scrollBy innerWidth innerHeight customElements
    DOMParser MutationObserver Node Element HTMLElement Image Audio WebMCP
    """.split()  # noqa: SIM905
)


def find_advice(error: BaseException) -> str | None:
    name = _missing_global(error)
    if name not in PAGE_GLOBALS:
        return None
    return (
        f"This Python runs in a worker, which has no js.{name}. Reach the page with "
        "`from pywebmcp import page`: page.call runs a function that the page gave to WebMCP.expose."
    )


def _missing_global(error: BaseException) -> str | None:
    if isinstance(error, AttributeError) and js == error.obj:
        return error.name
    if isinstance(error, ImportError) and error.name:
        module, _, member = error.name.partition(".")
        if module == "js":
            return member or getattr(error, "name_from", None)
    return None
