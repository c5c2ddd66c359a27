"""A tool that navigates while other calls are open."""

from pywebmcp import page, tool


@tool
async def add_row(number: int) -> int:
    """Add a row, and show it."""
    await page.call("write", number)
    page.navigate(f"/rows/{number}")
    return number
