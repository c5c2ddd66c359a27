"""The README's page does what the README says."""

import re

from playwright.sync_api import expect

from support.commands import demo
from support.inspector import Inspector
from support.site import ROOT

SAVED_FILE = re.compile(r"Save this as `(\S+)`.*?```\w+\n(.*?)```", re.DOTALL)


def test_the_readmes_page_shows_the_inspector_with_both_tools(bundle, tmp_path, page):
    (tmp_path / "site").mkdir()
    for name, content in SAVED_FILE.findall((ROOT / "README.md").read_text("utf-8")):
        (tmp_path / name).write_text(content, "utf-8")

    with demo("site", "--tools", "site/tools.py", cwd=tmp_path) as url:
        page.goto(url)
        inspector = Inspector(page)
        inspector.expect_state("Python is serving")
        expect(inspector.call("get_title")).to_contain_text("My page")
        expect(inspector.call("add", a="1200", b="34")).to_contain_text("1234")
    assert page.evaluate("[document.compatMode, document.characterSet]") == ["CSS1Compat", "UTF-8"]
