"""Firefox and WebKit, which Playwright cannot drive in their Debian builds: the page reports to the site."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest

from support.visit import html

TOOLS = """
from pywebmcp import tool

@tool
async def double(n: int) -> int:
    return 2 * n
"""
OFFER = """
<form toolname=form tooldescription=d toolautosubmit
  onsubmit="event.preventDefault(); event.respondWith(this.a.value)"><input name=a></form>
<script>
  const inputSchema = { type: "object", properties: { text: { type: "string", pattern: "^\\\\p{L}+$" } } };
  mc.registerTool(tool("shout", ({ text }) => text.toUpperCase(), { inputSchema }));
</script>"""
DRIVE = """<script>
  async function use(client) {
    const refused = await client.callTool({ name: "shout", arguments: { text: "1" } });
    return [
      (await client.names()).sort().join(), await client.text("shout", { text: "é" }), refused.isError,
      await client.text("double", { n: 4 }), await client.text("form", { a: "filled" }),
    ];
  }
  async function drive() {
    const asleep = __mcpBridge.server.state, tab = await use(await connect({ kind: "modern" }));
    return { asleep, tab, iframe: await use(await connect({ iframe: await frame("CHILD") })) };
  }
  drive().catch(String).then((report) => fetch("/report", { method: "POST", body: JSON.stringify(report) }));
</script>"""


def firefox(home):
    # With no names resolved, it cannot call home.
    (home / "user.js").write_text('user_pref("network.dns.disabled", true);')
    return ["firefox-esr", "--headless", "--no-remote", "--profile", home]


def webkit(home):
    (program,) = Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")
    return ["xvfb-run", "--auto-servernum", program]


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_both_kinds_of_tool_and_a_form_serve_on_both_transports(site, tmp_path, engine):
    site.add("/tools.py", TOOLS)
    attributes = f'data-webmcp-python="tools.py" data-webmcp-allowed-origins="{site.origin}"'
    site.add("/child.html", html(OFFER, attributes=attributes))
    drive = DRIVE.replace("CHILD", f"{site.other}/child.html")
    url = site.add("/", html(OFFER + drive, attributes=attributes, libs=["clients"]))
    reports = site.inbox("/report")
    environment = {**os.environ, "HOME": str(tmp_path)}
    with subprocess.Popen([*engine(tmp_path), url], env=environment, start_new_session=True) as process:
        try:
            report = reports.get()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
    used = ["double,form,shout", "É", True, "8", "filled"]
    assert report == {"asleep": "asleep", "tab": used, "iframe": used}
