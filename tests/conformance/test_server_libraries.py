"""Each server file gives the same lists and results under its real library and under our layer.

The real libraries also serve as a page's backend.
"""

import fcntl
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from support.backends import call, check_real_server, real_server

TESTS = Path(__file__).parents[1]
CALLS = [("list_items", {}), ("list_items", {"count": 0}), ("order", {}), ("own_raw", {}), ("fail", {})]
CALLS += [("show", {"kind": kind}) for kind in ("none", "list", "dict", "picture", "refuse", "crash")]
LISTS = [(f"{kind}/list", {}) for kind in ("tools", "prompts", "resources", "resources/templates")]
REQUESTS = [
    *LISTS,
    *(("tools/call", {"name": name, "arguments": arguments}) for name, arguments in CALLS),
    *(("resources/read", {"uri": f"shop://{path}"}) for path in ("shelf/1", "closed")),
    ("prompts/get", {"name": "refused"}),
    ("prompts/get", {"name": "greet", "arguments": {"name": "you"}}),
    (
        "completion/complete",
        {"ref": {"type": "ref/prompt", "name": "greet"}, "argument": {"name": "name", "value": "y"}},
    ),
]
TEMPLATE_READS = [("resources/read", {"uri": f"shop://{path}"}) for path in ("file/..%2Fup", "locked/1")]
RULES_CALLS = [(name, {}) for name in ("opaque", "twice", "search", "price", "remember", "remember", "peek")]
RULES_CALLS += [("double", {"number": 2}), ("double", {"number": "2"}), ("rearrange", {}), ("search", {})]
RULES_REQUESTS = [
    *LISTS,
    (
        "completion/complete",
        {"ref": {"type": "ref/prompt", "name": "slogan"}, "argument": {"name": "topic", "value": ""}},
    ),
    *(("tools/call", {"name": name, "arguments": arguments}) for name, arguments in RULES_CALLS),
    *LISTS,
]
FILES = {
    "sdk_2": (None, [*REQUESTS, *TEMPLATE_READS]),
    "sdk_1": ("mcp==1.30.0", REQUESTS),
    "fastmcp_4": ("fastmcp==4.2.11", [*REQUESTS, *TEMPLATE_READS]),
    "fastmcp_rules": ("fastmcp==4.2.11", RULES_REQUESTS),
}


def installed(requirement):
    """Return a folder with the library, which cannot be installed beside the SDK that we pin."""
    folder = Path(sys.prefix, "server-libraries", requirement)
    folder.parent.mkdir(exist_ok=True)
    # Both of pytest's workers may want the same library at once.
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            partial = f"{folder}.partial"
            subprocess.run(
                [sys.executable, "-m", "pip", "install", "-qU", "--target", partial, requirement], check=True
            )
            os.rename(partial, folder)
    return str(folder)


def comparable(value, key=None):
    """Leave out the differences that docs/python-api.md lists, and members that have their default."""
    if key in ("inputSchema", "outputSchema"):
        return {name: each.get("type") for name, each in value["properties"].items()}, value.get(
            "required", []
        )
    if key == "completion":
        return value["values"]
    if key == "code":
        return value or -32603
    if key == "fastmcp":
        return {name: each for name, each in value.items() if name != "versions"}
    if key == "text" and re.match(r"Invalid arguments|\d+ validation error", value):
        return "invalid arguments"
    if isinstance(value, list):
        members = [comparable(each) for each in value]
        return sorted(members, key=lambda tool: tool["name"]) if key == "tools" else members
    if isinstance(value, dict):
        return {
            name: comparable(each, name)
            for name, each in value.items()
            if (name, each) not in (("isError", False), ("arguments", []))
        }
    return value


def answers(requests, *arguments, **environment):
    command, pipes = [sys.executable, *arguments], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, env=os.environ | environment, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def request(method, params):
            send(id=method, method=method, params=params)
            while "method" in (message := json.loads(server.stdout.readline())):
                if message["method"] == "elicitation/create":
                    send(id=message["id"], result={"action": "accept", "content": {"name": "tea"}})
            return comparable(message["result"] if "result" in message else message["error"])

        client = {"capabilities": {"elicitation": {}}, "clientInfo": {"name": "test", "version": "1"}}
        instructions = request("initialize", {"protocolVersion": "2025-11-25", **client})["instructions"]
        send(method="notifications/initialized")
        return [instructions, *(request(*each) for each in requests)]


@pytest.mark.parametrize("name", FILES)
def test_lists_and_results_equal_the_real_librarys(name):
    file, (requirement, requests) = TESTS / f"cases/servers/{name}.py", FILES[name]
    ours = answers(requests, "-P", TESTS / "support/stdio_layer.py", file)
    path = installed(requirement) if requirement else ""
    real = answers(requests, file, PYTHONPATH=path, FASTMCP_CHECK_FOR_UPDATES="off")
    assert [(mine, theirs) for mine, theirs in zip(ours, real, strict=True) if mine != theirs] == []


@pytest.mark.parametrize(
    ("library", "flags", "requirement", "revision"),
    [
        ("fastmcp", [], "fastmcp==4.2.11", "2026-07-28"),
        ("sdk_1", [], "mcp==1.30.0", "2025-11-25"),
        ("sdk_1", ["json", "stateless"], "mcp==1.30.0", "2025-11-25"),
    ],
)
def test_a_page_uses_a_real_server_as_its_backend(native_visit, library, flags, requirement, revision):
    with real_server(library, *flags, path=installed(requirement)) as forward:
        check_real_server(native_visit, forward, revision)


def test_a_session_is_renewed_without_repeating_a_call_and_is_ended_by_close(native_visit, site):
    ended = threading.Event()
    path = installed("mcp==1.30.0")
    with real_server("sdk_1", path=path) as first, real_server("sdk_1", path=path) as restarted:

        def after_restart(request):
            restarted(request)
            if request.command == "DELETE":
                ended.set()

        site.add("/mcp", first)
        native_visit.open().run("window.backend = await WebMCP.addBackend('/mcp')")
        site.add("/mcp", after_restart)
        assert "did not run the request" in call(native_visit, "count")["content"][0]["text"]
        assert call(native_visit, "count")["content"][0]["text"] == "1"
        native_visit.run("backend.close()")
        ended.wait()
