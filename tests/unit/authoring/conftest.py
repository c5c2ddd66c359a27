"""Calls what the decorators declared, and validates every result against MCP and its own schema."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from jsonschema import Draft7Validator, Draft202012Validator
from mcp_types.methods import validate_server_result

from pywebmcp.core.call import Call, Caller
from pywebmcp.core.catalogue import catalogue


class Declared(Caller):
    """The caller of each request. It records notifications and requests, and replies with `answers`."""

    def __init__(self):
        self.notifications = []
        self.requests = []
        self.answers = []

    def progress(self, *report):
        self.notifications.append(report)

    def log(self, *report):
        self.notifications.append(report)

    def capabilities(self):
        return {"elicitation": {}, "roots": {"listChanged": True}}

    def send_request(self, method, params, done, key=None):
        self.requests.append((method, params, key))
        done(self.answers.pop(0))

    def descriptor(self, key, kind="tool"):
        descriptor = json.loads(json.dumps(catalogue.declarations[kind, key].descriptor, allow_nan=False))
        for name in descriptor.keys() & {"inputSchema", "outputSchema", "argsSchema"}:
            assert descriptor[name]["type"] == "object"
            Draft202012Validator.check_schema(descriptor[name])
        return descriptor

    def parameters(self, name):
        return self.descriptor(name)["inputSchema"]["properties"]

    def start(self, kind, key, handler, request, done):
        call = Call(self, done)
        catalogue.declarations[kind, key].handlers[handler](request, call)
        return call

    def run(self, kind, key, handler, request):
        """Return the outcome as JSON carries it, or raise it."""

        async def outcome():
            outcomes = asyncio.Queue()
            self.start(kind, key, handler, request, outcomes.put_nowait)
            return await outcomes.get()

        result = self.run_async(outcome())
        if isinstance(result, Exception):
            raise result
        return json.loads(json.dumps(result, allow_nan=False))

    def run_async(self, coroutine):
        # Playwright's fixtures leave an event loop running in the main thread.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, coroutine).result()

    def call(self, name, /, **arguments):
        result = self.run("tool", name, "execute", arguments)
        validate_server_result("tools/call", "2025-11-25", result)
        if schema := self.descriptor(name).get("outputSchema"):
            # The TypeScript SDK's first version reads every schema as draft 7.
            for validator in (Draft202012Validator, Draft7Validator):
                validator(schema).validate(result["structuredContent"])
        return result

    def value(self, name, /, **arguments):
        return self.call(name, **arguments)["structuredContent"]["result"]

    def read(self, template, uri=None, /, **params):
        result = self.run("resource", template, "read", {"uri": uri or template, "params": params})
        validate_server_result("resources/read", "2025-11-25", result)
        return result["contents"]

    def get(self, name, /, **arguments):
        result = self.run("prompt", name, "get", arguments)
        validate_server_result("prompts/get", "2025-11-25", result)
        return result["messages"]

    def complete(self, kind, key, name, value, /, **arguments):
        return self.run(kind, key, "complete", {"name": name, "value": value, "arguments": arguments})


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    monkeypatch.setattr(catalogue, "declarations", {})
    monkeypatch.setattr(catalogue, "registrar", None)
    return Declared()
