"""`pywebmcp demo`: its page, and its server."""

import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from pywebmcp.host import demo as server
from pywebmcp.host.builder.errors import BuildError
from pywebmcp.host.builder.output import Bundle
from pywebmcp.host.cli import main
from support.commands import demo


def test_the_inspector_starts_python_and_calls_both_kinds_of_tool(bundle, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    with demo() as url:
        page.goto(url)
        expect(page.locator("#state")).to_have_text("Python is asleep")
        page.get_by_role("button", name="Connect").click()

        page.get_by_role("button", name="add_note").click()
        expect(page.locator("#state")).to_have_text("Python is serving")
        page.get_by_label("text").fill("Feed the <b>cat</b> twice")
        page.get_by_role("button", name="Call").click()
        expect(page.locator("#board li").last).to_have_text("Feed the <b>cat</b> twice")

        page.get_by_role("button", name="search_notes").click()
        page.get_by_role("button", name="Call").click()
        expect(page.locator("#board .found")).to_have_text("Renew the passport before June")
        expect(page.locator("#result")).to_have_text('{"result":["Renew the passport before June"]}')

        page.get_by_role("button", name="remove_note").click()
        page.get_by_label("id").fill("the first")
        page.get_by_role("button", name="Call").click()
        expect(page.locator("#result.error")).to_contain_text("integer")
        expect(page.locator("#messages summary", has_text="tools/call")).to_have_count(3)
    assert errors == []


def test_a_folder_is_served_with_the_bundle_but_without_its_secrets(bundle, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    (tmp_path / ".env").write_text("secret")

    with demo(tmp_path) as url:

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


def test_a_missing_folder_is_named(tmp_path, capsys):
    assert main(["demo", str(tmp_path / "site")]) == 1
    assert "site is not a folder" in capsys.readouterr().err
