"""The bridge as a process: what it opens, what it leaves behind, and how it fails to start."""

import json
import shutil
import signal
import subprocess

import psutil
import pytest
from mcp import MCPError

from support.bridge import BROWSER, COMMAND, NAVIGATION_TOOLS, bridge_to, html

HELLO = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("ending", ["stdin", signal.SIGINT])
def test_only_protocol_is_written_no_port_is_opened_and_no_browser_is_left(site, ending):
    url = site.add(
        "/noisy", html('console.log("noise"); tool("wait", () => new Promise(() => {})); throw "oops";')
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "bridge", url, *BROWSER], text=True, **pipes) as bridge:
        for message in [
            {"id": 1, "method": "initialize", "params": HELLO},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "wait"}},
            {"id": 3, "method": "tools/list"},
        ]:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=bridge.stdin, flush=True)
        assert json.loads(bridge.stdout.readline())["result"]["protocolVersion"] == "2024-11-05"
        assert json.loads(bridge.stdout.readline())["result"]["tools"][0]["name"] == "wait"

        family = [psutil.Process(bridge.pid), *psutil.Process(bridge.pid).children(recursive=True)]
        ours = {process.pid for process in family}
        assert len(family) > 3
        assert [c for c in psutil.net_connections("tcp") if c.pid in ours and c.status == "LISTEN"] == []

        if ending != "stdin":
            bridge.send_signal(ending)
            bridge.wait()
        rest, errors = bridge.communicate()
    assert bridge.returncode == (0 if ending == "stdin" else -ending)
    assert all(json.loads(line)["jsonrpc"] == "2.0" for line in rest.splitlines())
    assert errors == "pywebmcp: warning: The page threw oops\n"
    while any(map(is_running, family)):
        psutil.wait_procs(family, timeout=0.05)


def test_the_exit_status_is_1_after_the_browser_has_failed(site):
    line = [COMMAND, "bridge", site.origin, "--browser", shutil.which("false")]
    with subprocess.Popen(line, text=True, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as bridge:
        assert bridge.stderr.readline().startswith("pywebmcp: error:")
        bridge.communicate()
    assert bridge.returncode == 1


def test_a_page_that_could_not_be_reached_is_tried_again(site):
    url = site.add("/later", lambda request: None)
    with bridge_to(url) as bridge:
        with pytest.raises(MCPError, match=r"cannot be reached \(net::ERR_EMPTY_RESPONSE\)\. Check"):
            bridge.tools()
        assert "cannot be reached" in bridge.failure("hello")
        site.add("/later", html('tool("hello", () => "hi");'))
        assert bridge.call("hello") == "hi"


def test_a_page_or_a_browser_that_freezes_gives_an_answer_and_is_tried_again(site):
    url = site.add("/frozen", html("onmessage = () => { while (true); };"))
    with bridge_to(url, "--timeout", "8") as bridge:
        assert "The page has been frozen for 8 s" in bridge.failure("hello")
        site.add("/frozen", html('tool("hello", () => "hi");'))
        stopped = bridge.signal("--remote-debugging-pipe", signal.SIGSTOP)
        try:
            assert bridge.call("hello") == "hi"
        finally:
            for process in filter(is_running, stopped):
                process.resume()
        assert "The browser opened no tab, so it is started again" in bridge.stderr


def test_fixed_tools_list_and_call_the_tools_of_every_page(site):
    second = site.add("/second", html('tool("b", () => "B");'))
    with bridge_to(site.add("/first", html(NAVIGATION_TOOLS)), "--fixed-tools", mode="auto") as bridge:
        assert list(bridge.tools()) == ["list_page_tools", "call_page_tool"]
        assert [tool["name"] for tool in json.loads(bridge.call("list_page_tools"))["tools"]] == [
            "go",
            "leave",
        ]
        assert "takes" in bridge.failure("call_page_tool", name="go", url=second)
        assert "not JSON" in bridge.failure("call_page_tool", name="go", arguments="{url}")
        with bridge.listening(prompts_list_changed=True):
            assert bridge.call("call_page_tool", name="go", arguments=json.dumps({"url": second})) == "going"
            bridge.wait_for("notifications/prompts/list_changed")
        assert json.loads(bridge.call("list_page_tools"))["url"] == second
        assert bridge.call("call_page_tool", name="b") == "B"
