"""A bundled package can use the server's jsonschema in a page that runs no server."""

from contextlib import closing

from pywebmcp.devtools.builder.assemble import assemble
from support.site import TESTS, Site
from support.visit import Scenarios, Visit
from support.wheels import asking_for, make_wheel

scenarios = Scenarios(TESTS / "browser/loader/runtime/test_stages.py")


def test_jsonschema_is_downloaded_only_for_a_package_that_depends_on_it(index, tmp_path, page):
    make_wheel(index, "plain")
    make_wheel(index, "checker", requires=["jsonschema"], source="from jsonschema import validate")
    tools = tmp_path / "tools.py"
    tools.write_text(asking_for("plain", "checker"))
    built = assemble([tools])
    built.write(tmp_path / "bundle")

    with closing(Site(tmp_path / "bundle")) as site:
        visit = Visit(page, site).open(tag="")
        visit.call(scenarios.startToolHost, f"/webmcp/{built.find('boot.js')}", built.find("packages.json"))

        def archives_after_importing(name):
            assert visit.call(scenarios.run, f"{asking_for(name)}import {name}") == "ran"
            return {path.rpartition("/")[2] for path in visit.downloads} & {"server.bin", "jsonschema.bin"}

        assert archives_after_importing("plain") == set()
        assert archives_after_importing("checker") == {"jsonschema.bin"}
