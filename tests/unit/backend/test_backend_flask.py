"""What only Flask has: its request and session, `abort`, Flask-WTF and the tag."""

import io
import re

import flask
import pytest

from pywebmcp.backend.endpoint import MAX_BODY_BYTES
from pywebmcp.backend.static_files import entry_query
from pywebmcp.core.errors import AuthorError

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


def test_an_async_tool_has_the_request_and_the_session(flask_site):
    @flask_site.tools.tool
    async def visit() -> str:
        flask.session["visits"] = flask.session.get("visits", 0) + 1
        return f"{flask.request.path} {flask.session['visits']}"

    assert [flask_site.call("visit")["content"][0]["text"] for _ in range(2)] == ["/mcp 1", "/mcp 2"]


def test_abort_is_an_error_result(flask_site):
    flask_site.tools.tool("missing")(lambda: flask.abort(404, "No such order."))
    flask_site.tools.tool("redirect")(lambda: flask.abort(flask.redirect("/login")))
    assert flask_site.error("missing") == "404 Not Found: No such order."
    assert flask_site.error("redirect") == "Refused with 302 FOUND."


def test_the_apps_own_views_still_need_their_token(flask_site):
    flask_site.app.post("/form")(lambda: "")
    assert flask_site.post(PING).status == 200
    assert flask_site.client.post("/form").status_code == 400


def test_the_host_is_checked(flask_site):
    assert flask_site.post(PING, Host="rebound.example").status == 200
    flask_site.app.debug = True
    assert flask_site.post(PING, Host="127.0.0.1.rebound.example").status == 403
    assert flask_site.post(PING, Host="[::1]:5000").status == 200
    flask_site.app.config["TRUSTED_HOSTS"] = ["dev.example"]
    assert flask_site.post(PING, Host="rebound.example").status == 400
    assert flask_site.post(PING, Host="dev.example").status == 200


def test_a_body_of_unknown_length_is_read_only_to_the_limit(flask_site):
    body = io.BytesIO(b" " * 2 * MAX_BODY_BYTES)
    chunked = {"wsgi.input": body, "wsgi.input_terminated": True, "HTTP_TRANSFER_ENCODING": "chunked"}
    response = flask_site.client.post("/mcp", content_type="application/json", environ_overrides=chunked)
    assert (response.status_code, body.tell()) == (413, MAX_BODY_BYTES + 1)


def test_the_tag_names_the_endpoint_and_a_runtime_that_is_served(flask_site):
    flask_site.app.config["WEBMCP_ORIGIN_TRIAL"] = "token"
    with flask_site.app.test_request_context(base_url="http://localhost/shop"):
        tag = flask.render_template_string("{{ webmcp(nonce='n') }}")
        with pytest.raises(AuthorError, match="not in the app's static folder"):
            flask.render_template_string("{{ webmcp(python='../conftest.py') }}")
    assert dict(re.findall(r'([\w-]+)="(.*?)"', tag)) == {
        "src": f"/shop/mcp/static/webmcp.js?{entry_query()}",
        "nonce": "n",
        "data-webmcp-backend": "/shop/mcp",
        "data-webmcp-origin-trial": "token",
    }
    script = flask_site.client.get("/mcp/static/webmcp.js", headers={"Accept-Encoding": "gzip"})
    assert (script.mimetype, script.content_encoding) == ("text/javascript", "gzip")
    again = flask_site.client.get("/mcp/static/webmcp.js", headers={"If-None-Match": script.headers["ETag"]})
    assert again.status_code == 304


def test_a_response_is_no_result(flask_site):
    flask_site.tools.tool("json")(lambda: flask.jsonify(total=1))
    flask_site.tools.tool("redirect")(lambda: flask.redirect("/login"))
    assert "HTTP 200 response. A tool returns data" in flask_site.error("json")
    assert "HTTP 302 response" in flask_site.error("redirect")
    flask_site.tools.tool("refuse")(lambda: ({"error": "No."}, 403))
    assert "HTTP 403 response" in flask_site.error("refuse")


def test_init_app_takes_an_app_that_has_no_tools_yet(flask_site):
    for target in (flask.Blueprint("shop", __name__), flask_site.app):
        with pytest.raises(AuthorError, match="takes the app itself, and an app has one set"):
            flask_site.tools.init_app(target, "/other")
