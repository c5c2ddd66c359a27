import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from pywebmcp.fastapi import Tools


class Agent(TestClient):
    def ask(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.post("/mcp", json=message, headers={"MCP-Protocol-Version": "2025-11-25"}).json()

    def tools(self):
        return {tool["name"]: tool for tool in self.ask("tools/list")["result"]["tools"]}

    def call(self, name, /, **arguments):
        return self.ask("tools/call", name=name, arguments=arguments)["result"]

    def data(self, name, /, **arguments):
        result = self.call(name, **arguments)
        assert not result.get("isError"), result
        return result["structuredContent"]

    def error(self, name, /, **arguments):
        result = self.call(name, **arguments)
        assert result.get("isError"), result
        return result["content"][0]["text"]


@pytest.fixture
def app():
    return FastAPI()


@pytest.fixture
def tools(app):
    tools = Tools(allow=lambda request: True)
    tools.init_app(app)
    return tools


@pytest.fixture
def agent(app):
    return Agent(app)
