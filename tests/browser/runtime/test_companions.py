"""MCP-B's React hooks and relay embed, unchanged."""

import pytest

from support.site import ROOT


@pytest.mark.parametrize("hooks", ["bare", "older", "newer"])
def test_react_hooks_register_once_under_strict_mode(visit, hooks):
    assert visit.open(libs=["clients", "react-hooks"]).run(
        """
        const root = mount(given), client = await connect();
        const lists = async () => [
          await client.names(), names((await client.listPrompts()).prompts), names((await client.listResources()).resources),
        ].flat();
        const seen = [await lists(), await client.text("greet", { who: "Ann" })];
        root.unmount();
        return [...seen, await lists()];
        """,
        hooks,
    ) == [["greet"] if hooks == "bare" else ["greet", "ask", "notes"], "Hello, Ann", []]
    assert [line for line in visit.console if not line.startswith(("info", "log"))] == []


def test_the_relay_embed_lists_calls_and_follows_changes(visit, site):
    embed = ROOT / "node_modules/@mcp-b/webmcp-local-relay/dist/browser/embed.js"
    site.add("/relay/embed.js", embed.read_text(encoding="utf-8"))
    # The real widget scans loopback ports. This one only passes on what the embed says.
    site.add("/relay/widget.html", '<script src="' + site.origin + '/lib/helpers.js"></script>')
    visit.open('<script>mc.registerTool(tool("t"))</script><script src="/relay/embed.js"></script>')
    widget = visit.page.wait_for_selector("iframe", state="attached").content_frame()
    widget.wait_for_function("window.gate")
    assert widget.evaluate("""async () => {
        const next = (type) => new Promise((resolve) => addEventListener("message", ({ data }) => data.type === type && resolve(data)));
        const ask = (kind, more) => {
          parent.postMessage({ type: `webmcp.tools.${kind}.request`, requestId: kind, ...more }, "*");
          return next(`webmcp.tools.${kind}.response`);
        };
        const seen = [names((await ask("list")).tools), (await ask("invoke", { toolName: "t", args: {} })).result.content];
        parent.mc.registerTool(tool("u"));
        return [...seen, names((await next("webmcp.tools.changed")).tools)];
    }""") == [["t"], [{"type": "text", "text": "t"}], ["t", "u"]]
