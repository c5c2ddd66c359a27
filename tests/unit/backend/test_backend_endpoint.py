"""The endpoint's HTTP: origins, limits and MCP's revisions."""

import asyncio
import json
import subprocess
import sys

import httpx2
import jsonschema
import pytest
from django.core.handlers.asgi import ASGIHandler
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from pywebmcp import ResourceLink
from pywebmcp.backend.endpoint import MAX_BATCH, MAX_BODY_BYTES
from pywebmcp.mcp.revisions import META_PREFIX, MODERN, REVISIONS

CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "count"}}
META = {f"{META_PREFIX}protocolVersion": MODERN.version, f"{META_PREFIX}clientCapabilities": {}}


def counted(site):
    calls = []
    site.tools.tool("count")(lambda: calls.append(1))
    return calls


def test_only_the_same_origin_or_no_browser_runs_a_tool(site):
    calls, own = counted(site), f"http://{site.host}"
    for headers in [
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site", "Origin": own},
        {"Sec_Fetch_Site": ""},
        {"Origin": "null"},
        {"Origin": ""},
        {"Origin": f"{own}:81"},
        {"Origin": f"{own}.example.com"},
    ]:
        assert site.post(CALL, **headers).status == 403, headers
    assert not calls
    for headers in [{}, {"Origin": own}, {"Sec_Fetch_Site": "none"}, {"Sec_Fetch_Site": "same-origin"}]:
        assert site.post(CALL, **headers).headers["Cache-Control"] == "no-store"
    assert len(calls) == 4


def test_a_request_of_the_wrong_form_runs_nothing(site):
    calls = counted(site)
    assert site.post(CALL, method="GET").headers["Allow"] == "POST"
    assert site.post(CALL, method="DELETE").status == 405
    assert site.post(CALL, content_type="text/plain; application/json").status == 415
    assert site.post(CALL, content_type="application/x-www-form-urlencoded").status == 415
    too_large = site.post(json.dumps(CALL).ljust(MAX_BODY_BYTES + 1))
    assert (too_large.status, "2 MiB" in too_large.text) == (413, True)
    for body, code in [
        ("{", -32700),
        (b"\xff", -32700),
        ("[" * 5000, -32600),
        ([], -32600),
        (CALL | {"id": None}, -32600),
        (CALL | {"method": []}, -32600),
        (CALL | {"params": [1]}, -32602),
        ([CALL] * (MAX_BATCH + 1), -32600),
    ]:
        response = site.post(body)
        assert (response.status, response.json["error"]["code"]) == (400, code)
    assert site.post({"jsonrpc": "2.0", "method": "tools/call", "params": CALL["params"]}).status == 202
    assert site.post(CALL, MCP_Protocol_Version="1999-01-01").json["error"]["code"] == -32022
    assert site.request("prompts/list")["error"]["code"] == -32601
    assert not calls
    assert site.post(json.dumps(CALL).ljust(MAX_BODY_BYTES)).status == 200


def test_only_the_revision_with_batches_takes_one(flask_site):
    calls = counted(flask_site)
    batch = [CALL, {"jsonrpc": "2.0", "method": "notifications/initialized"}, CALL | {"id": 2}]
    assert flask_site.post(batch, MCP_Protocol_Version="2025-06-18").status == 400
    assert [answer["id"] for answer in flask_site.post(batch).json] == [1, 2]
    assert len(calls) == 2


@pytest.mark.parametrize("wrong", ["MCP_Protocol_Version", "Mcp_Method", "Mcp_Name"])
def test_the_headers_of_a_modern_request_must_match_its_body(flask_site, wrong):
    calls = counted(flask_site)
    message = CALL | {"params": {"name": "count", "_meta": META}}
    headers = {"MCP_Protocol_Version": MODERN.version, "Mcp_Method": "tools/call", "Mcp_Name": "count"}
    response = flask_site.post(message, **headers | {wrong: "2025-11-25"})
    assert (response.status, response.json["error"]["code"], calls) == (400, -32020, [])
    assert flask_site.post(message, **headers).json["result"]["resultType"] == "complete"


@pytest.mark.parametrize("version", REVISIONS)
def test_every_answer_fits_the_schema_of_its_revision(flask_site, test_data, version):
    @flask_site.tools.tool
    def link():
        return ResourceLink("a://b", "b")

    (path,) = (test_data / "mcp-schema").glob(f"{version}*")
    schema = json.loads((path / "schema.json" if path.is_dir() else path).read_bytes())
    definitions = "$defs" if "$defs" in schema else "definitions"
    validator = jsonschema.validators.validator_for(schema)
    is_modern = version == MODERN.version
    for name, method, params in [
        ("DiscoverResult", "server/discover", {})
        if is_modern
        else ("InitializeResult", "initialize", {"protocolVersion": version}),
        ("ListToolsResult", "tools/list", {}),
        ("CallToolResult", "tools/call", {"name": "link"}),
    ]:
        message = CALL | {"method": method, "params": params | ({"_meta": META} if is_modern else {})}
        reply = flask_site.post(message, MCP_Protocol_Version=version, Mcp_Method=method, Mcp_Name="link")
        validator({**schema, "$ref": f"#/{definitions}/{name}"}).validate(reply.json["result"])
        assert reply.json["result"].get("protocolVersion", version) == version


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_uses_the_endpoint(asgi_site, mode):
    @asgi_site.tools.tool
    async def double(n: int) -> int:
        return 2 * n

    async def use():
        async with (
            httpx2.AsyncClient(transport=httpx2.ASGITransport(ASGIHandler())) as http,
            Client(streamable_http_client("http://localhost/mcp", http_client=http), mode=mode) as client,
        ):
            assert client.protocol_version == (MODERN.version if mode == "auto" else "2025-11-25")
            assert [tool.name for tool in (await client.list_tools()).tools] == ["double"]
            assert (await client.call_tool("double", {"n": 2})).structured_content == {"result": 4}
            assert (await client.call_tool("double", {})).is_error

    asyncio.run(use())


def test_the_adapters_import_no_developer_tools():
    code = "import sys, pywebmcp.django, pywebmcp.flask; print({'mcp', 'playwright', 'pip'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
