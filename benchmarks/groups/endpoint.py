"""Requests to a backend's endpoint, each timed from a client on one open connection."""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from statistics import median

from harness import Bench
from report import Row
from servers import serve

TITLE = "The endpoint under uvicorn, beside what each row names"
FRAMEWORKS = {"django": "Django", "flask": "Flask", "fastapi": "FastAPI"}
VERSION = "2026-07-28"
META = {"io.modelcontextprotocol/protocolVersion": VERSION, "io.modelcontextprotocol/clientCapabilities": {}}
ARGUMENTS = {"f0": "hello"}

Request = Callable[[], None]


def _request(
    connection: HTTPConnection, path: str, value: object, wanted: str, headers: dict[str, str]
) -> Request:
    """Return a function that posts a value, and checks that the reply has the wanted text."""
    body = json.dumps(value).encode()
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream", **headers}

    def send() -> None:
        connection.request("POST", path, body, headers)
        response = connection.getresponse()
        text = response.read().decode()
        if response.status != 200 or wanted not in text:
            raise RuntimeError(f"{path} answered {response.status}, without {wanted}: {text[:500]}")

    return send


def _mcp_request(connection: HTTPConnection, method: str, wanted: str, **params: object) -> Request:
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {**params, "_meta": META}}
    headers = {"MCP-Protocol-Version": VERSION, "Mcp-Method": method}
    if "name" in params:
        headers["Mcp-Name"] = str(params["name"])
    return _request(connection, "/mcp", message, wanted, headers)


def _measure(requests: dict[str, Request], rounds: int, times: int) -> dict[str, list[float]]:
    """The requests take turns. A sample is a round's median, and the first round only warms up."""
    samples: dict[str, list[float]] = {name: [] for name in requests}
    for _ in range(1 + rounds):
        turns = [{name: _time(send) for name, send in requests.items()} for _ in range(times)]
        for name in requests:
            samples[name].append(median(turn[name] for turn in turns))
    return {name: found[1:] for name, found in samples.items()}


def _time(send: Request) -> float:
    start = time.perf_counter()
    send()
    return (time.perf_counter() - start) * 1000


def _connect(stack: ExitStack, name: str, tools: int = 1) -> HTTPConnection:
    origin = stack.enter_context(serve(name, tools=tools))
    return stack.enter_context(closing(HTTPConnection(origin.removeprefix("http://"))))


def _calls(rounds: int) -> list[Row]:
    requests = {}
    with ExitStack() as stack:
        for name in (*FRAMEWORKS, "sdk"):
            connection = _connect(stack, name)
            requests[name] = _mcp_request(
                connection, "tools/call", '"hello"', name="echo", arguments=ARGUMENTS
            )
            if name in FRAMEWORKS:
                requests[f"{name} view"] = _request(connection, "/echo", ARGUMENTS, '"hello"', {})
        samples = _measure(requests, rounds, 200)
    rows = []
    for name, label in FRAMEWORKS.items():
        ours, view = samples[name], samples[f"{name} view"]
        rows.append(Row(f"A call in {label}, beside a plain JSON view", "ms", ours, view, max_ratio=1.5))
        rows.append(
            Row("The same, beside the official SDK's server", "ms", ours, samples["sdk"], max_ratio=1)
        )
    return rows


def _lists(rounds: int, name: str) -> Row:
    with ExitStack() as stack:
        requests = {
            str(count): _mcp_request(_connect(stack, name, count), "tools/list", f'"echo{count - 1}"')
            for count in (500, 50)
        }
        samples = _measure(requests, rounds, 20)
    return Row(f"List 500 tools in {FRAMEWORKS[name]}, beside 50", "ms", *samples.values(), max_ratio=11)


def run(bench: Bench) -> list[Row]:
    return [*_calls(bench.rounds), *(_lists(bench.rounds, name) for name in FRAMEWORKS)]
