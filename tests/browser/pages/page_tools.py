"""Tools and exposed functions that use the page."""

from pywebmcp import page, tool

try:
    at_top_level = await page.call("echo", "early")  # noqa: F704
except RuntimeError as error:
    at_top_level = str(error)


@page.expose
def top_level():
    return at_top_level


@page.expose
def divide(a, b):
    return a / b


@page.expose
async def relay(name, *args):
    return [repr(args), await page.call(name, *args)]


@page.expose
async def post(url):
    headers = {"X-Token": await page.cookie("token")}
    response = await page.fetch(url, "POST", params={"b": "é"}, json={"n": 1}, headers=headers)
    return [response.status, response.headers.get("X-SEEN"), response.content]


@page.expose
async def name_after_holding():
    await page.call("hold")
    return await page.call("name")


@tool
async def hang():
    """Wait for a response that never comes."""
    page.navigate("#cancelled")
    await page.fetch("/held")


@tool
def leave(url: str) -> str:
    """Go to another page."""
    page.navigate(url)
    return "leaving"
