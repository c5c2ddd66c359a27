import pyodide_js

from pywebmcp import page, tool


@tool
def echo(f0: str) -> str:
    """Give the first field back."""
    return f0


@page.expose
def wasm_memory() -> int:
    return int(pyodide_js._module.HEAP8.length)
