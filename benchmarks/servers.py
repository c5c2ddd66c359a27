"""A site in each framework, with `echo` as a tool at /mcp and as a plain JSON view at /echo."""

import json
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from support.frameworks import server

HAND_WRITTEN = """<script>
document.modelContext.registerTool({
  ...echoTool("echo"),
  async execute(input) {
    const headers = { "Content-Type": "application/json" };
    return (await fetch("/echo", { method: "POST", headers, body: JSON.stringify(input) })).json();
  },
});
</script>"""
INTERFACES = {"django": "wsgi", "flask": "wsgi", "fastapi": "asgi3", "sdk": "asgi3"}

urlpatterns: list[Any] = []


def serve(name: str, *, tools: int = 1, scripts: str = "") -> AbstractContextManager[str]:
    """Run a site under uvicorn, and yield its origin. Its pages start with the HTML in `scripts`."""
    arguments = ["--factory", f"servers:{name}_app", f"--interface={INTERFACES[name]}", "--no-access-log"]
    here = Path(__file__).parent
    env = {**os.environ, "PYTHONPATH": str(here.parent / "tests"), "TOOLS": str(tools), "SCRIPTS": scripts}
    return server("-m", "uvicorn", *arguments, "--port=0", "--timeout-keep-alive=600", cwd=here, env=env)


def echo(f0: str) -> str:
    """Give the first field back."""
    return f0


def _declare(tool: Callable[..., Any]) -> None:
    tool(name="echo")(echo)
    for number in range(1, int(os.environ["TOOLS"])):
        tool(name=f"echo{number}")(echo)


def django_app() -> Any:
    from django.conf import settings
    from django.core.wsgi import get_wsgi_application
    from django.http import JsonResponse
    from django.urls import path

    from pywebmcp.django import Tools

    settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1"])
    tools = Tools(allow=lambda request: True)
    _declare(tools.tool)
    urlpatterns.append(path("mcp", tools.urls))
    urlpatterns.append(
        path("echo", lambda request: JsonResponse({"result": echo(**json.loads(request.body))}))
    )
    return get_wsgi_application()


def flask_app() -> Any:
    from flask import Flask, request

    from pywebmcp.flask import Tools

    app, tools = Flask(__name__), Tools(allow=lambda request: True)
    _declare(tools.tool)
    tools.init_app(app)
    app.post("/echo")(lambda: {"result": echo(**request.get_json())})
    return app


def fastapi_app() -> Any:
    from fastapi import Body, FastAPI, Request
    from fastapi.responses import HTMLResponse

    from pywebmcp.fastapi import Tools

    app, tools = FastAPI(), Tools(allow=lambda request: True)
    _declare(tools.tool)
    tools.init_app(app)

    @app.post("/echo")
    def view(f0: str = Body(embed=True)) -> dict[str, str]:
        return {"result": echo(f0)}

    @app.get("/pages/{runtime}", response_class=HTMLResponse)
    def page(request: Request, runtime: str) -> str:
        tag = tools.script_tag(request) if runtime == "ours" else HAND_WRITTEN
        return f"<!doctype html>{os.environ['SCRIPTS']}{tag}<script>outcome = firstResult(callEcho)</script>"

    return app


def sdk_app() -> Any:
    """The official SDK's server, set up as ours is: with no sessions, and answering in plain JSON."""
    from mcp.server import MCPServer

    sdk = MCPServer("echo", log_level="WARNING")
    _declare(sdk.tool)
    return sdk.streamable_http_app(json_response=True, stateless_http=True)
