"""Where a page gets its packages from, and what it says once a build has removed one."""

from contextlib import closing

import pytest

from pywebmcp.devtools.builder.assemble import assemble
from pywebmcp.devtools.builder.files import write_tree
from pywebmcp.devtools.cli import main
from support.site import ALLOW_ANY_ORIGIN, Site
from support.visit import Visit
from support.wheels import asking_for, make_wheel

STRICT_POLICY = (
    """<meta http-equiv=Content-Security-Policy content="default-src 'self' 'wasm-unsafe-eval'">"""
)


def install(visit, requirement, code=""):
    script = "return WebMCP.runPython(given).then(() => 'ran', String)"
    return visit.run(script, asking_for(requirement) + code)


def publish(site, wheel):
    """Put a wheel in the site's package index, and return its URL."""
    url = site.add(f"/files/{wheel.name}", wheel.read_bytes(), ALLOW_ANY_ORIGIN)
    link = f'<a href="{url}">{wheel.name}</a>'
    site.add(f"/simple/{wheel.name.partition('-')[0]}/", link, ALLOW_ANY_ORIGIN)
    return url


def test_a_page_installs_only_what_the_bundle_holds(index, tmp_path, page):
    make_wheel(index, "top", requires=["dependency"])
    make_wheel(index, "dependency")
    (tmp_path / "tools.py").write_text(asking_for("top==1.0"))
    assemble([tmp_path / "tools.py"]).write(tmp_path / "bundle")

    with closing(Site(tmp_path / "bundle")) as site:
        url = publish(site, make_wheel(tmp_path, "private"))
        elsewhere = []

        def refuse(route):
            elsewhere.append(route.request.url)
            route.abort()

        page.route(lambda url: url.startswith("http") and not url.startswith(site.origin), refuse)
        visit = Visit(page, site).open()
        assert install(visit, "dependency", "import dependency") == "ran"
        assert install(visit, "Top >= 1", "import top") == "ran"
        assert install(visit, "pydantic>=2") == "ran"
        assert install(visit, "private; sys_platform == 'win32'") == "ran"
        for requirement in ("private", "top>=2", f"private @ {url}", url):
            failure = install(visit, requirement)
            assert f"Could not install {requirement}: the bundle does not hold it" in failure
            assert "data-webmcp-index" in failure
        assert not elsewhere
        assert not [path for path in site.requests if "private" in path]


@pytest.mark.parametrize("thread", ["page", "worker"])
def test_a_page_installs_from_the_index_on_its_tag(visit, tmp_path, thread):
    publish(visit.site, make_wheel(tmp_path, "top", requires=["dependency"], source="import dependency"))
    publish(visit.site, make_wheel(tmp_path, "dependency"))
    visit.open(attributes=f'data-webmcp-index="simple/" data-webmcp-thread="{thread}"')
    assert install(visit, "top", "import top") == "ran"
    assert f"Check that {visit.site.origin}/simple/ has it" in install(visit, "missing")


def test_an_open_page_says_to_reload_once_its_package_is_replaced(bundle, tmp_path, page):
    out = tmp_path / "shop/static/webmcp"
    tools = b"import pywebmcp, shop\n@pywebmcp.tool\ndef value() -> str:\n    return shop.VALUE"
    write_tree(tmp_path, {"shop/__init__.py": b"VALUE = 'secret'", "tools.py": tools})
    command = ["build", str(out), "--package", str(tmp_path / "shop")]
    call = "return navigator.modelContextTesting.executeTool('value', '{}').catch(String)"
    assert main([*command, "--tools", str(tmp_path / "tools.py")]) == 0
    [earlier] = out.glob("runtime/*/shop-*.whl")

    with closing(Site(out)) as site:
        site.add("/tools.py", tools)
        visit = Visit(page, site).open(before=STRICT_POLICY, attributes='data-webmcp-python="/tools.py"')
        write_tree(tmp_path, {"shop/__init__.py": b"VALUE = 'public'"})
        assert main(command) == 0
        assert not earlier.exists()
        visit.run("await WebMCP.start().catch(() => {})")
        assert "reload the page" in visit.logged(earlier.name)
        assert "reload the page" in visit.run(call)
        page.reload()
        visit.run("await WebMCP.start()")
        assert "public" in visit.run(call)

    assert main(["build", str(out)]) == 0
    assert not list(out.glob("runtime/*/shop-*.whl"))
