"""Firefox and WebKit, which Playwright cannot drive in their Debian builds: the page reports to the site."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest

from support.visit import html, inline_script

TOOLS = """
import js
from pywebmcp import tool

@tool
async def double(n: int) -> int:
    return 2 * n

@tool
def scope() -> str:
    return js.constructor.name
"""
FORM_AND_TOOL = """
<form toolname=form tooldescription=d toolautosubmit
  onsubmit="event.preventDefault(); event.respondWith(this.a.value)"><input name=a></form>
<script>
  const inputSchema = { type: "object", properties: { text: { type: "string", pattern: "^\\\\p{L}+$" } } };
  mc.registerTool(tool("shout", ({ text }) => text.toUpperCase(), { inputSchema }));
</script>"""
REPORT = inline_script(Path(__file__).with_name("report.js"))


def firefox(home):
    # Without DNS, Firefox cannot contact Mozilla's services.
    (home / "user.js").write_text('user_pref("network.dns.disabled", true);')
    return ["firefox-esr", "--headless", "--no-remote", "--profile", home]


def webkit(home):
    (program,) = Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")
    return ["xvfb-run", "--auto-servernum", program]


SCOPES = {"page": "Window", "worker": "DedicatedWorkerGlobalScope", "shared": "SharedWorkerGlobalScope"}


@pytest.mark.parametrize("thread", SCOPES)
@pytest.mark.parametrize("engine", [firefox, webkit])
def test_both_kinds_of_tool_and_a_form_serve_on_both_transports(site, tmp_path, engine, thread):
    site.add("/tools.py", TOOLS)
    attributes = f'data-webmcp-python="tools.py" data-webmcp-allowed-origins="{site.origin}"'
    attributes += f' data-webmcp-thread="{thread}" data-webmcp-user=ada'
    site.add("/child.html", html(FORM_AND_TOOL, attributes=attributes))
    client = f"<script>window.childUrl = '{site.other}/child.html'</script>{REPORT}"
    url = site.add("/", html(FORM_AND_TOOL + client, attributes=attributes, libs=["clients"]))
    reports = site.inbox("/report")
    environment = {**os.environ, "HOME": str(tmp_path)}
    with subprocess.Popen([*engine(tmp_path), url], env=environment, start_new_session=True) as process:
        try:
            report = reports.get()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
    used = ["double,form,scope,shout", "É", True, "8", "filled", SCOPES[thread]]
    assert report == {"asleep": "asleep", "tab": used, "iframe": used}
