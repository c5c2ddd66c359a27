"""One script tag makes a web page an MCP server, with Python behind it."""

import sys


def install() -> None:
    """Serve the page from this interpreter, behind a script tag that has `data-webmcp-boot="host"`."""
    if sys.platform != "emscripten":
        raise RuntimeError(
            "pywebmcp.install() attaches to a web page, so it runs only in Pyodide. "
            "Tools can be imported and called here without it."
        )
    from importlib import import_module

    import_module("pywebmcp.browser.install").install()
