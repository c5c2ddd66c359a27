"""Which pages get the same shared worker, and which code that worker runs."""

from pywebmcp.devtools.builder.assemble import assemble
from support.visit import Visit

TOOLS = """
from pywebmcp import page

calls = []

@page.expose
def count():
    calls.append(None)
    return f"{version} {len(calls)}"

version = "%s"
"""
COUNT = "return WebMCP.callPython('count')"


def open_page(visit, user="ada", url="/tools.py"):
    return visit.open(
        attributes=f'data-webmcp-python="{url}" data-webmcp-thread=shared data-webmcp-user="{user}"'
    )


def test_state_stays_with_its_user_and_its_files_address(visit, site):
    site.add("/tools.py", TOOLS % "v1")
    assert open_page(visit).run(COUNT) == "v1 1"
    assert open_page(visit).run(COUNT) == "v1 2"
    tab = Visit(visit.page.context.new_page(), site)
    assert open_page(tab, user="Ada").run(COUNT) == "v1 1"
    assert open_page(tab, url="/tools.py?shop=2").run(COUNT) == "v1 1"
    assert visit.run(COUNT) == "v1 3"


def test_a_new_build_of_the_sites_package_gets_a_new_worker(visit, site, tmp_path):
    site.add("/tools.py", f"{TOOLS}from shop import version")
    site.bundle = tmp_path / "bundle"
    for tab, version in [(visit, "v1"), (Visit(visit.page.context.new_page(), site), "v2")]:
        (tmp_path / "shop.py").write_text(f"version = {version!r}")
        assemble(packages=[tmp_path / "shop.py"]).write(site.bundle)
        assert open_page(tab).run(COUNT) == f"{version} 1"


def test_clearing_storage_starts_a_new_worker_for_every_tab(visit, site):
    site.add("/tools.py", TOOLS % "v1")
    tab = Visit(visit.page.context.new_page(), site)
    assert [open_page(each).run(COUNT) for each in (visit, tab)] == ["v1 1", "v1 2"]
    assert visit.run(f"localStorage.clear(); {COUNT}") == "v1 1"
    tab.logged("the site's storage was cleared")

    # With no tab open to notice it.
    tab.page.close()
    visit.open(tag="").run("localStorage.clear()")
    assert open_page(visit).run(COUNT) == "v1 1"


def test_a_worker_runs_the_bytes_that_name_it(visit, site):
    def answer_then_deploy(request):
        site.add("/tools.py", TOOLS % "withdrawn")
        request.send_response(200)
        request.end_headers()
        request.wfile.write(latin_1)

    latin_1 = ("# coding: latin-1" + TOOLS % "caf\xe9").encode("latin-1")
    site.add("/tools.py", answer_then_deploy)
    assert open_page(visit).run(COUNT) == "caf\xe9 1"
    tab = Visit(visit.page.context.new_page(), site)
    assert open_page(tab).run(COUNT) == "withdrawn 1"
    site.add("/tools.py", latin_1)
    assert open_page(tab).run(COUNT) == "caf\xe9 2"
