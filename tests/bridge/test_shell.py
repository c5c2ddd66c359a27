"""`pywebmcp list` and `pywebmcp call`."""

import json
import os
import subprocess
import sys

import pytest

from pywebmcp.devtools.cli import main
from support.bridge import BROWSER, COMMAND, html


def run(*arguments, **options):
    done = subprocess.run(
        [COMMAND, *arguments[:1], *BROWSER, *arguments[1:]], capture_output=True, text=True, **options
    )
    return done.returncode, done.stdout, done.stderr


def test_list_shows_a_table_and_warns(site):
    script = """
        tool("cart.add", () => "", { description: "Adds\\n\\u001b[2J one.", inputSchema: {
          type: "object", properties: { sku: { type: "string" }, tags: { type: "array" } }, required: ["sku"],
        } });
        tool("cart.add", () => "").catch(() => {});
        fetch("/data").then(() => tool("late", () => ""));
    """
    status, out, errors = run("list", site.add("/shop", html(script)).removeprefix("http://"))
    assert (status, out.splitlines()) == (
        0,
        [
            "TOOL      ARGUMENTS     DESCRIPTION",
            "cart.add  sku: string   Adds \\x1b[2J one.",
            "          tags?: array",
            "late      -             The late tool.",
        ],
    )
    refused, name, schema = errors.splitlines()
    assert 'registerTool("cart.add") was refused' in refused
    assert "'cart.add' has a name that common clients refuse" in name
    assert "inputSchema.properties.tags" in schema


def test_a_profile_keeps_cookies_and_an_error_result_is_a_failure(site, tmp_path):
    script = """
        tool("sign_in", ({ user }) => {
          document.cookie = `user=${encodeURI(user)}; max-age=999`;
          return `Hello ${user}`;
        });
        tool("complain", () => ({ ...say(decodeURI(document.cookie)), isError: true }));
    """
    url, profile = site.add("/account", html(script)), ["--profile", str(tmp_path / "new folder")]
    assert run("call", url, "sign_in", "-", *profile, input='\ufeff{"user": "é"}\r\n') == (0, "Hello é\n", "")
    status, out, _ = run("call", url, "complain", "--json", *profile)
    assert (status, json.loads(out)) == (
        1,
        {"content": [{"type": "text", "text": "user=é"}], "isError": True},
    )


def test_a_strict_list_passes_only_without_warnings_and_survives_a_narrow_encoding(site):
    script = 'tool("tick", () => (alert("Sure?"), "é ✓"), { description: "Says ✓." });'
    url = site.add("/tick", html(script))
    options = {"env": {**os.environ, "PYTHONIOENCODING": "cp1252"}, "encoding": "cp1252"}
    status, out, errors = run("list", url, "--strict", **options)
    assert (status, errors) == (0, "")
    assert r"Says \u2713." in out
    status, out, notes = run("call", url, "tick", **options)
    assert (status, out) == (0, "é \\u2713\n")
    assert "Sure?" in notes


def test_a_strict_list_fails_for_a_broken_tools_file(site):
    site.add("/broken.py", "raise ValueError('no stock')")
    head = '<script src="/webmcp/webmcp.js" data-webmcp-python="/broken.py"></script>'
    script = 'tool("old", () => "", { inputSchema: { properties: { a: { required: true } } } });'
    status, out, errors = run("list", site.add("/broken", html(script, head)), "--strict")
    assert (status, "a: any" in out) == (1, True)
    assert "ValueError: no stock" in errors
    assert 'has "required": true at inputSchema.properties.a' in errors


def test_a_page_with_no_tools_says_why(site):
    status, out, errors = run("list", site.add("/missing", "Not here", status=404), "--json")
    assert (status, out) == (1, "")
    assert "has no tools: its server answered with status 404" in errors


def test_a_missing_browser_is_named_once(site):
    assert run("list", site.origin, "--browser", "/no/such/chrome") == (
        1,
        "",
        "pywebmcp: --browser /no/such/chrome is not a program. Give the path of Chrome or Chromium.\n",
    )


def test_without_the_extra_the_commands_say_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "playwright", None)
    assert main(["list", "localhost:8000"]) == 1
    assert 'pip install ".[bridge]"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ftp://localhost", "tool"], "is not a web address"),
        (["localhost", "tool", "{text: milk}"], "The arguments are not JSON"),
        (["localhost", "tool", '{"n": NaN}'], "NaN is not JSON"),
        (["localhost", "tool", '{"n": 1e999}'], "The arguments are not JSON"),
        (["localhost", "tool", '"milk"'], "The arguments are not an object"),
        (["localhost", "tool", "--timeout", "0"], "is not a time"),
        (["localhost", "tool", "--timeout", "nan"], "is not a time"),
        (["localhost", "tool", "--profile", __file__], "is not a directory"),
        (["localhost", "tool", "--allow-origin", "*"], "has a wildcard"),
    ],
)
def test_bad_input_is_explained_before_a_browser_starts(arguments, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["call", *arguments])
    assert message in capsys.readouterr().err
