"""`pywebmcp demo`: its page, and its server."""

import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from pywebmcp.devtools.builder.errors import BuildError
from pywebmcp.devtools.builder.output import Bundle
from pywebmcp.devtools.cli import main
from pywebmcp.devtools.demo import server
from support.commands import demo
from support.inspector import Inspector


def test_an_automated_browser_gets_the_inspector_only_by_the_button(bundle, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    inspector = Inspector(page)
    with demo() as url:
        page.goto(url)
        assert page.evaluate("__mcpBridge.server.state") == "asleep"
        expect(inspector.panel).to_have_count(0)
        page.get_by_role("button", name="Show the inspector").click()
        inspector.expect_state("Python is serving")

        inspector.call("add_note", text="Feed the <b>cat</b> twice")
        expect(page.locator("#board li").last).to_have_text("Feed the <b>cat</b> twice")

        expect(inspector.call("search_notes")).to_contain_text("Renew the passport before June")
        expect(page.locator("#board .found")).to_have_text("Renew the passport before June")

        expect(inspector.call("remove_note", id="the first")).to_contain_text("integer")
        refused = inspector.call("remove_note", id="99")
        expect(refused).to_contain_text("There is no note 99.")
        expect(refused).not_to_contain_text("board.js")
        expect(inspector.tab("Problems").get_by_role("listitem")).to_have_count(0)
        inspector.expect_state("Python is serving")
    assert errors == []


def test_a_folder_is_served_with_the_bundle_but_without_its_secrets(bundle, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    (tmp_path / ".env").write_text("secret")

    with demo(tmp_path, "--no-inspector") as url:

        def get(path, **headers):
            connection = HTTPConnection(urlsplit(url).netloc)
            connection.request("GET", path, headers=headers)
            with connection.getresponse() as response:
                return response.read() if response.status == 200 else response.status

        assert urlsplit(url).hostname == "127.0.0.1"
        assert get("/") == get("/", Host="localhost:8000") == b"mine"
        assert get("/webmcp/webmcp.js?v=1") == (bundle / "webmcp.js").read_bytes()
        assert get("/webmcp/missing.js") == get("/.env") == get("/%2Eenv") == 404
        assert get("/", Host="elsewhere.example") == 403


def test_a_busy_port_is_an_error_only_if_it_was_requested(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(BuildError, match=f"Port {port} cannot be used"):
            server.listen(tmp_path, Bundle(), port)
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        with server.listen(tmp_path, Bundle(), None) as other:
            assert other.server_port != port


def test_the_command_says_why_it_left_the_default_port(bundle, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(server.Server, "serve_forever", lambda _: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        assert main(["demo", str(tmp_path)]) == 0
    assert f"Port {port} is in use" in capsys.readouterr().err


def test_a_missing_folder_is_named(tmp_path, capsys):
    assert main(["demo", str(tmp_path / "site")]) == 1
    assert "site is not a folder" in capsys.readouterr().err
