from pywebmcp import tool


@tool
def echo(f0: str) -> str:
    """Give the first field back."""
    return f0
