"""Later pages start Python from a memory snapshot, and cannot tell."""

import json

import pytest

from support.visit import Visit

TOOLS = """
import datetime, gc, os, random, secrets, sys, time, uuid
from pywebmcp import tool

@tool
def facts() -> dict:
    "Describes the interpreter."
    import csv
    return {
        "restored": gc.get_freeze_count() > 0,
        "differs": [random.random(), str(uuid.uuid4()), secrets.token_hex(), hash("a client's" + str(1))],
        "same": [
            getattr(os, "".join(["get", "cwd"]))(), dict(os.environ), sys.path, sys.executable, csv.__name__,
            time.timezone, time.tzname, str(datetime.datetime.fromtimestamp(1e9).astimezone()),
        ],
    }

@tool
def wait(seconds: float) -> str:
    "Blocks, which needs the stack to be switched."
    import asyncio
    return asyncio.run(asyncio.sleep(seconds, "waited"))
"""
CALL = "return navigator.modelContext.callTool({name: given[0], arguments: given[1]})"
IS_NOTED = "() => 'pywebmcp:snapshot' in localStorage"


def address_of(site, name):
    [path] = site.bundle.glob(f"runtime/*/{name}")
    return f"/webmcp/{path.relative_to(site.bundle).as_posix()}", path.read_bytes()


@pytest.fixture
def visit(browser, site):
    """The host lets files be cached, as far as the page can tell. The snapshot is requested each time."""
    site.add(*address_of(site, "probe.wasm"), {"Cache-Control": "max-age=3600"})
    site.add(*address_of(site, "snapshot.bin"), {"Cache-Control": "no-store"})
    site.add("/tools.py", TOOLS)
    with browser.new_context(timezone_id="Asia/Kolkata", locale="de-DE") as context:
        yield Visit(context.new_page(), site)


def facts_of_new_page(visit, thread="page"):
    visit.open(attributes=f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}"')
    return json.loads(visit.run(CALL, ["facts", {}])["content"][0]["text"])


def test_the_first_call_fetches_the_snapshot_and_later_pages_start_from_it(visit, site):
    snapshot, _ = address_of(site, "snapshot.bin")
    visit.open(state="awake")
    assert snapshot not in site.requests
    first = facts_of_new_page(visit)
    visit.page.wait_for_function(IS_NOTED)

    pages = [first]
    for thread in ("page", "worker"):
        pages.append(facts_of_new_page(visit, thread))
        assert visit.run(CALL, ["wait", {"seconds": "0.001"}])["content"][0]["text"] == "waited"
        assert visit.run(CALL, ["wait", {"seconds": "soon"}])["isError"]
    assert [page["restored"] for page in pages] == [False, True, True]
    assert [page["same"] for page in pages] == [first["same"]] * 3
    for values in zip(*(page["differs"] for page in pages), strict=True):
        assert len(set(values)) == 3
    assert not [line for line in visit.console if line.startswith(("error", "uncaught"))]


@pytest.mark.parametrize("status", [200, 404])
def test_a_damaged_or_missing_snapshot_means_an_ordinary_start(visit, site, status):
    snapshot, content = address_of(site, "snapshot.bin")
    # Only the hash shows this change, which is to the time in gzip's header.
    site.add(snapshot, content[:4] + b"\1" + content[5:], status=status)
    boot = address_of(site, "boot.js")[0].removeprefix("/webmcp/")
    visit.open().run("localStorage['pywebmcp:snapshot'] = given", boot)
    assert not facts_of_new_page(visit)["restored"]
    visit.page.wait_for_function(f"() => !({IS_NOTED})()")
    assert not [line for line in visit.console if line.startswith("uncaught")]


def test_leaving_while_the_snapshot_is_checked_does_not_forget_it(visit, site):
    visit.open(state="awake")
    site.add(address_of(site, "extension.bin")[0], lambda request: site.closed.wait())
    visit.run("localStorage['pywebmcp:snapshot'] = 'noted'; mc.registerTool(tool('t'))")
    with visit.page.expect_request("**/extension.bin"):
        visit.run(CALL, ["t", {}])
    assert visit.open().run("return localStorage['pywebmcp:snapshot']") == "noted"
