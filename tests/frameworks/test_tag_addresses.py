"""A storage that signs its addresses, as Amazon S3's does."""

from pywebmcp.backend.tag import script_tag


def test_a_failed_start_is_tried_again_with_the_query_unchanged(visit):
    requests = []
    visit.page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
    visit.page.route("**/pyodide.js?*", lambda route: route.abort())
    visit.open(tag=script_tag({}, "/webmcp/{}?signature=1".format, find_static=None))
    assert "pyodide.js?signature=1" in visit.run("return WebMCP.start().catch((error) => error.message)")
    visit.page.unroute("**/pyodide.js?*")
    visit.run("await WebMCP.start()")
    assert {url.partition("?")[2] for url in requests if "/webmcp/" in url} == {"signature=1"}
