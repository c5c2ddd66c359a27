"""`--attach`, always to a Chromium that the test starts, and `--ignore-https-errors`."""

import json
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.request import urlopen

import pytest
from websockets.sync.client import connect

from pywebmcp.devtools.cli import main
from support.bridge import BROWSER, COMMAND, bridge_to, html, page_script


class UsersBrowser:
    """A Chromium that was started for debugging, and the one tab that its user has open."""

    def __init__(self, address, tab):
        self.address = address
        self._tab = tab
        self._ids = count(1)

    def send(self, method, **params):
        self._tab.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))

    def receive(self, is_wanted):
        while not is_wanted(message := json.loads(self._tab.recv(timeout=30))):
            pass
        return message


def open_tabs(address):
    with urlopen(f"http://{address}/json/list") as response:
        return [target for target in json.load(response) if target["type"] == "page"]


@pytest.fixture(scope="module")
def users_browser(site, tmp_path_factory):
    if not BROWSER:
        pytest.skip("This needs the path of a Chromium. Set PYWEBMCP_CHROMIUM.")
    loaded = site.inbox("/loaded")
    script = 'document.cookie = "user=me"; fetch("/loaded", { method: "POST", body: "1" });'
    command = [
        BROWSER[1],
        *("--headless", "--no-sandbox", "--disable-background-networking", "--password-store=basic"),
        *("--remote-debugging-port=0", "--enable-features=WebMCP"),
        f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
        site.add("/mine", html(script)),
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "DevTools listening" in line).split("/")[2]
            threading.Thread(target=process.stderr.read, daemon=True).start()
            loaded.get()
            with connect(open_tabs(address)[0]["webSocketDebuggerUrl"], proxy=None) as tab:
                yield UsersBrowser(address, tab)
        finally:
            process.terminate()


@contextmanager
def https_site(folder):
    """Serves a page with a self-signed certificate, and yields its URL."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (folder / "index.html").write_text(html('tool("hello", () => location.protocol);'))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def test_two_bridges_share_the_users_session_and_leave_their_tab_alone(site, users_browser):
    address = users_browser.address
    users_browser.send("Page.enable")
    users_browser.send("Runtime.evaluate", expression="confirm('Mine?')")
    users_browser.receive(lambda message: message.get("method") == "Page.javascriptDialogOpening")
    script = page_script("side_effects.js") + 'tool("state", () => `${document.cookie} ${document.hidden}`);'
    url = site.add("/shared", html(script))
    with bridge_to(url, "--attach", address) as first:
        with bridge_to(url, "--attach", address.partition(":")[2]) as second:
            assert first.call("state") == second.call("state") == "user=me false"
            assert "The bridge dismissed it" in second.texts("confirm")[1]
        assert first.call("state") == "user=me false"
    while url in (urls := [tab["url"] for tab in open_tabs(address)]):
        pass  # The browser has been told to close the tab, and lists it until its renderer has gone.
    assert urls == [f"{site.origin}/mine"]
    # This returns true only if the user's dialog has stayed open.
    users_browser.send("Page.handleJavaScriptDialog", accept=True)
    reply = users_browser.receive(lambda message: "result" in message.get("result", {}))
    assert reply["result"]["result"]["value"] is True


def test_a_development_certificate_needs_the_flag(users_browser, tmp_path):
    attach = ["--attach", users_browser.address]
    with https_site(tmp_path) as url:

        def call(*options):
            return subprocess.run([COMMAND, "call", url, "hello", *options], capture_output=True, text=True)

        refusal = call(*attach).stderr
        assert "ERR_CERT_AUTHORITY_INVALID" in refusal
        assert "pass --ignore-https-errors" in refusal
        assert call(*attach, "--ignore-https-errors").stdout == "https:\n"
        assert call(*BROWSER, "--ignore-https-errors").stdout == "https:\n"


def test_a_port_with_no_browser_says_how_to_start_one(site):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        command = [COMMAND, "list", site.origin, "--attach", str(unused.getsockname()[1])]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Connection refused). Start Chrome with --remote-debugging-port" in done.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--attach", ""], "is not a browser's debugging address"),
        (["--attach", "99999"], "is not a browser's debugging address"),
        (["--attach", "ws://{own}/devtools/page/1"], "is not a browser's debugging address"),
        (["--attach", "{own}", "--profile", "folder"], "--profile does not go with --attach"),
        (["--attach", "{own}", "--downloads", "folder"], "--downloads does not go with --attach"),
    ],
)
def test_a_wrong_command_line_is_explained(site, capsys, options, message):
    own = site.origin.removeprefix("http://")
    with pytest.raises(SystemExit, match="2"):
        main(["list", site.origin, *(each.format(own=own) for each in options)])
    assert message in capsys.readouterr().err
