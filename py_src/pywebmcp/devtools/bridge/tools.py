"""Lists and calls the tools of a tab's current document."""

from collections.abc import Sequence
from dataclasses import dataclass

from pywebmcp.devtools.bridge import client_compat
from pywebmcp.devtools.bridge.tab import Tab
from pywebmcp.devtools.client import messages as client
from pywebmcp.devtools.client import page_json
from pywebmcp.devtools.client.document import Document, Progress
from pywebmcp.devtools.client.messages import Json, NothingAvailable, RequestFailed, RequestInterrupted
from pywebmcp.mcp.jsonrpc import INVALID_PARAMS

Notes = list[str]


@dataclass(frozen=True)
class PageTools:
    tab: Tab
    limits_calls: bool = False
    """Whether `--timeout` applies to calls. An MCP client has its own limit."""

    async def list(self) -> list[Json]:
        """The tools as the page lists them. Raises `NothingAvailable` if there are none."""
        _, tools = await self.tab.list_entries("tools/list", "tools", bool)
        if not tools:
            raise self._no_tools_error()
        return tools

    async def call(self, params: Json, progress: Progress | None = None) -> Json:
        """Calls a tool by its name or its alias, once. The bridge's notes follow the page's content."""
        return with_notes(*await self.call_with_notes(params, progress))

    async def call_with_notes(self, params: Json, progress: Progress | None = None) -> tuple[Json, Notes]:
        """Like `call`, but returns the page's result and the bridge's notes apart."""
        # Listing resolves the alias. It also waits out a navigation, since unlike a call it can be retried.
        document, tools = await self.tab.list_entries(
            "tools/list", "tools", lambda tools: bool(_resolve_name(params["name"], tools))
        )
        before = self.tab.tracker.position()
        try:
            result = await self._request(document, tools, params, progress)
        except RequestInterrupted as error:
            result = client.error_result(str(error))
        async with self.tab.reporting():
            navigation = await self.tab.destination(document, before)
        notes = await take_notes(self.tab)
        if navigation:
            notes.append(navigation.describe())
            if navigation.is_error:
                result = {**result, "isError": True}
        return result, notes

    async def _request(
        self, document: Document, tools: Sequence[Json], params: Json, progress: Progress | None
    ) -> Json:
        name = params["name"]
        real_name = _resolve_name(name, tools)
        try:
            # A page may answer for a name that it does not list.
            params = {**params, "name": real_name or name}
            return await document.request("tools/call", params, progress, is_limited=self.limits_calls)
        except RequestFailed:
            if real_name:
                raise
        if not tools:
            raise self._no_tools_error()
        offered = ", ".join(client_compat.offer([*tools]).real_names)
        raise RequestFailed(INVALID_PARAMS, f"The page has no tool {name!r}. It has: {offered}.")

    def _no_tools_error(self) -> NothingAvailable:
        tracker = self.tab.tracker
        if tracker.is_error_page:
            problem = (
                f"{tracker.url} has no tools: its server answered with status {tracker.status}. "
                "Check the address, and whether you need to sign in (--headed and --profile)."
            )
        else:
            problem = (
                f"{tracker.url} has no tools. Check that it loads webmcp.js and registers some. "
                "If they need a signed-in user, sign in with --headed and --profile."
            )
        return NothingAvailable(self.tab.with_redirect_note(problem))


async def take_notes(tab: Tab) -> Notes:
    """What has happened to the tab since the last result, as one note or none."""
    reports, tab.notes = tab.notes, []
    reports += await tab.side_effects.take_reports()
    return [page_json.well_formed("\n".join(reports))] if reports else []


def with_notes(result: Json, notes: Notes) -> Json:
    """The result with a text block for each note at its end."""
    content = result.get("content", [])
    if not notes or not isinstance(content, list):
        return result
    return {**result, "content": [*content, *({"type": "text", "text": note} for note in notes)]}


def _resolve_name(name: str, tools: Sequence[Json]) -> str | None:
    names = [tool["name"] for tool in tools if isinstance(tool.get("name"), str)]
    return (
        name if name in names else next((each for each in names if client_compat.alias(each) == name), None)
    )
