"""Which server of a file is served, and what is refused by name."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import pytest
from mcp_types import InputRequiredResult

from pywebmcp.authoring import modules
from pywebmcp.compat.components import Resource
from pywebmcp.compat.content import File, Image
from pywebmcp.compat.errors import unavailable
from pywebmcp.compat.fastmcp_server import FastMCP
from pywebmcp.compat.sdk_server import MCPServer
from pywebmcp.core.call import Call, Caller
from pywebmcp.core.catalogue import catalogue
from pywebmcp.core.errors import AuthorError, ExecutionError, InvalidArguments


@pytest.fixture(autouse=True)
def empty_catalogue(monkeypatch):
    for name, value in {"declarations": {}, "instructions": [], "registrar": None}.items():
        monkeypatch.setattr(catalogue, name, value)


def wait(coroutine):
    with ThreadPoolExecutor() as thread:  # Playwright may own this thread's event loop.
        return thread.submit(asyncio.run, coroutine).result()


def make(name, *tools, **options):
    server = FastMCP(name, **options)
    for tool in tools or [name]:
        server.tool(lambda: name, name=tool)
    return server


def run(source, **names):
    module = ModuleType("tools")
    vars(module).update(make=make, **names)
    wait(modules.run(source, "tools.py", module))
    return module


def served():
    return sorted(key for _, key in catalogue.declarations)


def call(name):
    async def execute():
        outcome = asyncio.get_running_loop().create_future()
        catalogue.declarations["tool", name].handlers["execute"]({}, Call(Caller(), outcome.set_result))
        return await outcome

    return wait(execute())


def test_an_unexpected_exception_is_logged_with_its_traceback(caplog):
    server = FastMCP("shop", mask_error_details=True)
    server.tool(lambda: 1 / 0, name="divide")
    server.run()
    assert str(call("divide")) == "Error calling tool 'divide'"
    assert "Tool 'divide' failed.\nTraceback" in caplog.text
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(
    ("source", "tools"),
    [
        ("admin = make('admin'); mcp = make('shop')", ["shop"]),
        ("app = make('app'); server = make('server')", ["server"]),
        ("shop = make('shop'); part = make('part'); shop.mount(part, 'a')", ["a_part", "shop"]),
        ("admin = make('admin'); shop = make('shop'); shop.run()", ["shop"]),
        ("make('made_by_an_imported_package')", []),
    ],
)
def test_one_server_is_served(source, tools):
    run(source)
    assert served() == tools


def test_several_servers_need_a_choice():
    with pytest.raises(AuthorError, match=r"several servers: admin, shop\. Assign the one to serve to `mcp`"):
        run("admin = make('admin'); shop = make('shop')")
    assert served() == []


def test_nothing_is_served_before_the_file_has_disabled_it():
    module = run("mcp = make('shop', 'a', 'b'); early = served(); mcp.disable(names={'b'})", served=served)
    assert (module.early, served()) == ([], ["a"])


def test_a_later_file_mounts_an_earlier_files_server():
    shop = run("mcp = make('shop', 'search')").mcp
    part = run("mcp = make('part', 'search', instructions='Part.')").mcp
    run("shop.mount(part, 'part')", shop=shop, part=part)
    assert (served(), catalogue.instructions) == (["part_search", "search"], [])
    assert call("search")["content"][0]["text"] == "shop"


def test_what_a_failed_file_added_does_not_come_back():
    shop = run("mcp = make('shop')").mcp
    with pytest.raises(AuthorError, match="ZeroDivisionError"):
        run("shop.tool(lambda: 1, name='staff'); 1 / 0", shop=shop)
    shop.tool(lambda: 1, name="later")
    assert served() == ["later", "shop"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("mcp = make('shop', include_tags=set())", r"FastMCP\(include_tags=...\) is not available"),
        ("mcp = make('shop', session_state_store=object())", r"session_state_store=...\) is not available"),
        ("mcp = make('shop'); mcp.auth = object()", r"FastMCP\(auth=...\) is not available"),
        ("mcp = make('shop'); mcp.disable(version='1')", r"disable\(version=...\) is not available"),
        ("class Own(FastMCP):\n def list_tools(self): ...", "Overriding Own.list_tools is not available"),
        ("mcp = make('shop', 'a', 'a', on_duplicate='error')", "tool 'a' is already declared"),
        ("mcp = make('shop'); mcp.tool(lambda: 1, name='shop', version=2)", "with and without version="),
        (
            "mcp = FastMCP()\nfor v in ('1', 'beta'): mcp.tool(lambda: 1, name='a', version=v)",
            "cannot order version='beta'",
        ),
    ],
)
def test_what_would_change_a_result_is_refused(source, message):
    with pytest.raises(AuthorError, match=message):
        run(source, FastMCP=FastMCP)
    assert served() == []


@pytest.mark.parametrize(
    "name",
    ["FastMCP.add_middleware", "FastMCP.add_transform", "tool(auth=...)", "Context.disable_components"],
)
def test_no_error_advises_skipping_a_restriction(name):
    assert "sys.platform" not in unavailable(name)
    assert "data-webmcp-backend" in unavailable(name)


@pytest.mark.parametrize("server_class", [FastMCP, MCPServer])
@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda: {"chart": Image(data=b"png")}, "type Image where only JSON can go"),
        (lambda: File(data=b"caf\xe9", format="csv"), "a text File that is not UTF-8"),
        (lambda: InputRequiredResult(request_state="x"), "an InputRequiredResult"),
    ],
)
def test_a_result_that_would_be_garbled_is_an_error(server_class, result, message):
    server = server_class()
    server.tool(name="show")(result)
    server.run()
    outcome = call("show")
    assert isinstance(outcome, ExecutionError)
    assert message in str(outcome)


def test_a_tools_own_read_checks_template_values():
    server = MCPServer()
    server.resource("docs://{name}", name="docs")(lambda name: name)
    assert wait(server.read_resource("docs://intro"))[0].content == "intro"
    with pytest.raises(InvalidArguments, match="leaves its folder"):
        wait(server.read_resource("docs://..%2Fkeys"))


def test_a_parents_resource_security_covers_a_mounted_server():
    parent, child = FastMCP(), FastMCP(resource_security=None)
    child.resource("docs://{name}", name="docs")(lambda name: name)
    assert wait(child.read_resource("docs://..%2Fkeys")).contents[0].content == "../keys"
    parent.mount(child)
    parent.run()
    with pytest.raises(InvalidArguments, match="leaves its folder"):
        wait(parent.read_resource("docs://..%2Fkeys"))


def test_a_resource_subclass_keeps_its_fields_and_tags():
    class Table(Resource):
        tags = frozenset({"staff"})

        async def read(self):
            return self.table

    server = FastMCP()
    server.add_resource(Table(uri="db://wages", table="wages"))
    server.run()
    assert wait(server.read_resource("db://wages")).contents[0].content == "wages"
    server.disable(tags={"staff"})
    assert served() == []
