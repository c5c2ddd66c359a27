"""Runs the MCP servers through which agents drive a browser, and uses a page's tools as an agent would."""

import json
import re
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from .site import ROOT


def from_readme(key):
    """Return a member of the README's JSON examples, so that the tests run what it tells a user to."""
    blocks = re.findall(r"```json\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    return next(json.loads(block)[key] for block in blocks if f'"{key}"' in block)


class Agent:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def use(self, name, arguments):
        """Call one of the server's tools, and return its text."""
        result = self.portal.call(self.client.call_tool, name, arguments)
        text = "\n".join(block.text for block in result.content)
        assert not result.is_error, text
        return text


class PlaywrightMcp(Agent):
    @staticmethod
    def command(chromium, folder):
        browser = from_readme("browser")
        browser["launchOptions"] |= {"executablePath": chromium, "chromiumSandbox": False}
        # By default it pauses after each call, in case the page is still changing.
        config = {"browser": browser, "timeouts": {"settle": 0}}
        (folder / "playwright-mcp.json").write_text(json.dumps(config))
        entry = from_readme("mcpServers")["playwright"]
        arguments = ["-m", entry["command"], *entry["args"], "--headless", "--isolated"]
        return StdioServerParameters(command=sys.executable, args=arguments, cwd=folder)

    def navigate(self, url):
        """Return the names of the tools that the agent has once the navigation is answered."""
        self.use("browser_navigate", {"url": url})
        names = (tool.name for tool in self.portal.call(self.client.list_tools).tools)
        return {name.removeprefix("webmcp_") for name in names if name.startswith("webmcp_")}

    def call(self, name, /, **arguments):
        """Return what the agent is shown of a page tool's result."""
        text = self.use(f"webmcp_{name}", arguments).partition("untrusted:\n")[2]
        return json.JSONDecoder().raw_decode(text)[0]


class ChromeDevToolsMcp(Agent):
    @staticmethod
    def command(chromium, folder):
        package, *arguments = from_readme("mcpServers")["chrome-devtools"]["args"]
        name, version = package.split("@")
        assert version == json.loads((ROOT / "package.json").read_text())["devDependencies"][name]
        arguments += [f"--executablePath={chromium}", "--chromeArg=--no-sandbox", "--headless", "--isolated"]
        # These two flags and the variable keep it off the network.
        arguments += ["--no-usage-statistics", "--no-performance-crux"]
        return StdioServerParameters(
            command=str(ROOT / "node_modules/.bin" / name),
            args=arguments,
            env={"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"},
            cwd=folder,
        )

    def navigate(self, url):
        text = self.use("navigate_page", {"pageId": 1, "url": url})
        return set(re.findall(r'^name="(.*?)"', text, re.MULTILINE))

    def call(self, name, /, **arguments):
        text = self.use(
            "execute_webmcp_tool", {"pageId": 1, "toolName": name, "input": json.dumps(arguments)}
        )
        reply = json.JSONDecoder().raw_decode(text)[0]
        assert reply["status"] == "Completed", reply
        return reply["output"]


@contextmanager
def start_agent(kind, chromium, folder):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(kind.command(chromium, folder))) as client,
    ):
        yield kind(portal, client)
