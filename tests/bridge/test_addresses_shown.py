"""What the bridge says of addresses: that it was redirected, and none of their secrets."""

import json
import subprocess

from pywebmcp.core.results import FORM_SENT
from support.bridge import BROWSER, COMMAND, bridge_to, html

SECRETS = "?token=SECRET#access_token=SECRET"
PAGE = html(
    """tool("popup", () => void open("/login?SECRET"));
    tool("go", ({ url }) => void setTimeout(() => location.assign(`${url}?SECRET`)), takes("url"));""",
    "<form method=post action=/order?SECRET toolname=order tooldescription=Order toolautosubmit></form>",
)


def redirect(site, path, to):
    def answer(request):
        request.send_response(302)
        request.send_header("Location", to)
        request.end_headers()

    return site.add(path, answer)


def test_the_model_learns_of_redirects_and_of_no_secret(site):
    page, login = site.add("/app", PAGE), site.add("/login", "<title>Sign in</title>")
    start, order = redirect(site, "/start", "/app?SECRET"), redirect(site, "/order", "/login?next=SECRET")
    site.add("/dropped", lambda request: None)
    said = []
    with bridge_to(start + SECRETS, "--fixed-tools", "--navigation") as bridge:

        def call(tool, /, **arguments):
            said.append("\n".join(bridge.texts(tool, **arguments)))
            return said[-1]

        listing = json.loads(call("list_page_tools"))
        assert (listing["url"], listing["redirectedFrom"]) == (f"{page}?…#…", f"{start}?…")
        assert f"The server redirected {start}?… to {page}?…#…." in call("read_page")
        assert f'a popup at "{login}?…"' in call("call_page_tool", name="popup")
        assert call("call_page_tool", name="order").splitlines()[:3] == [
            FORM_SENT,
            f"The call led to {login}?… (HTTP 200).",
            f"The server redirected it there from {order}?….",
        ]
        assert f"redirected {order}?… to {login}?…. {login}?… has no tools" in call("list_page_tools")
        assert "redirected" not in call("open_page", url="/app")
        assert "cannot be reached" in call("call_page_tool", name="go", arguments={"url": "/dropped"})
        assert "SECRET" not in "".join(said) + bridge.stderr


def test_the_shell_prints_no_secret_of_the_page_or_of_its_tools_file(site):
    url = site.add("/broken", '<script src=/webmcp/webmcp.js data-webmcp-python="/gone.py?SECRET"></script>')
    done = subprocess.run([COMMAND, "list", url + SECRETS, *BROWSER], capture_output=True, text=True)
    assert f"Could not load {site.origin}/gone.py?…: the server answered 404" in done.stderr
    assert "SECRET" not in done.stdout + done.stderr
