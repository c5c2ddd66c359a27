"""The README's page does what the README says."""

from playwright.sync_api import expect

from support.commands import demo
from support.inspector import Inspector, appear_as_a_person
from support.readme import save_readme_files


def test_the_readmes_page_shows_the_inspector_with_both_tools(bundle, tmp_path, page):
    save_readme_files(tmp_path)
    assert "inspector" not in (tmp_path / "site/index.html").read_text()
    appear_as_a_person(page)

    with demo("site", cwd=tmp_path) as url:
        page.goto(url)
        inspector = Inspector(page)
        inspector.expect_state("Python is serving")
        expect(inspector.call("get_title")).to_contain_text("My page")
        expect(inspector.call("add", a="1200", b="34")).to_contain_text("1234")
    assert page.evaluate("[document.compatMode, document.characterSet]") == ["CSS1Compat", "UTF-8"]
