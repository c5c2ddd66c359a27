"""Tools for a page that runs its own Pyodide: one declared before install(), and one after."""

import pywebmcp

basket = ["apple"]


@pywebmcp.tool
def add(item: str) -> list[str]:
    basket.append(item)
    return basket


pywebmcp.install()


@pywebmcp.tool
def crash() -> None:
    print(basket[9])
