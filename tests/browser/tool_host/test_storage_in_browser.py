"""`page.storage` with the browser's own locks and IndexedDB."""

import pytest
from playwright.sync_api import Error as PlaywrightError

from support.visit import PAGES, Visit

SCRIPT = """<script>
  WebMCP.expose("inBlock", () => entered.resolve());
  WebMCP.expose("proceed", () => proceed.promise);
  window.call = (name, args, signal) =>
    mc.callTool({ name, arguments: args }, { signal }).then((result) => result.content[0].text, String);
  window.enter = (args) => {
    Object.assign(window, { entered: deferred(), proceed: deferred(), controller: new AbortController() });
    window.outcome = call("add_and", args, controller.signal);
    return entered.promise;
  };
</script>"""
LOCK = 'pywebmcp-storage ["ada","pantry"]'
OPEN = """const database = await new Promise((resolve) => {
  indexedDB.open("pywebmcp-storage", given).onsuccess = ({ target }) => resolve(target.result);
});"""
KEYS = f"""{OPEN}
const request = database.transaction("records").objectStore("records").getAllKeys();
await new Promise((resolve) => (request.onsuccess = resolve));
database.close();
return request.result"""


def open_tools(page, site, thread="page", user='data-webmcp-user="ada"', version=1):
    site.add("/tools.py", f"{(PAGES / 'storage_tools.py').read_text('utf-8')}# {version}")
    attributes = f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}" {user}'
    return Visit(page, site).open(SCRIPT, attributes=attributes)


def call(visit, name, **args):
    return visit.run("return call(...given)", [name, args])


def enter(visit, item, then):
    visit.run("await enter(given)", {"item": item, "then": then})


def test_tabs_take_turns_and_only_a_block_that_ends_normally_is_saved(context, site):
    first, second = (open_tools(context.new_page(), site, thread) for thread in ("page", "worker"))
    assert call(first, "add", item="tea") == "tea"
    assert call(second, "add", item="rice") == "tea rice"

    enter(first, "salt", "proceed")
    second.run("window.waiting = Promise.all(['oil', 'oil'].map((item) => call('add', { item })))")
    second.run("while ((await navigator.locks.query()).pending.length < 2);")
    assert first.run("proceed.resolve(); return outcome") == "saved"
    assert second.run("return waiting") == ["tea rice salt oil", "tea rice salt oil oil"]

    for visit, then in [(first, "wait"), (second, "wait"), (second, "spin")]:
        enter(visit, "cancelled", then)
        visit.run("controller.abort()")
        assert call(first, "add") == "tea rice salt oil oil"
    second.logged("Python restarted")
    assert call(second, "add") == "tea rice salt oil oil"

    # A holder that has lost the lock cannot overwrite what was saved since.
    enter(first, "late", "proceed")
    second.run("await navigator.locks.request(given, { steal: true }, () => {})", LOCK)
    assert call(second, "add", item="jam") == "tea rice salt oil oil jam"
    assert "saved nothing, because the store was changed" in first.run("proceed.resolve(); return outcome")
    assert call(first, "add") == "tea rice salt oil oil jam"

    # More than one message can hold.
    assert call(first, "resize", size=26_000_000) == "0"
    assert call(second, "resize", size=0) == "26000000"
    assert first.run(KEYS, 1) == [["ada", "pantry"], ["ada", "pantry", "pantry.db", 0]]

    first.run(f"{OPEN} database.close()", 2)
    assert "newer version of this site" in call(first, "add", item="old")


def test_a_shared_worker_saves_nothing_for_a_dead_tab_or_a_stuck_call(context, site):
    first, second = (open_tools(context.new_page(), site, "shared") for _ in range(2))
    assert call(second, "add", item="tea") == "tea"
    enter(first, "lost", "wait")
    with first.page.expect_event("crash"), pytest.raises(PlaywrightError):
        first.page.goto("chrome://crash")
    assert call(second, "add", item="rice") == "tea rice"

    # The stuck worker runs on, since no page can end it.
    enter(second, "stuck", "spin")
    second.run("controller.abort()")
    second.logged("Python restarted")
    assert call(second, "add", item="oil") == "tea rice oil"
    assert not [line for line in second.console if "page.storage" in line]


def test_data_outlasts_a_full_quota_a_reload_and_the_browser(
    browser_type, browser_type_launch_args, site, tmp_path
):
    def launch():
        return browser_type.launch_persistent_context(tmp_path, **browser_type_launch_args)

    with launch() as context:
        visit = open_tools(context.new_page(), site, user="")
        session = context.new_cdp_session(visit.page)
        session.send("Storage.overrideQuotaForOrigin", {"origin": site.origin, "quotaSize": 1_000_000})
        assert call(visit, "add", item="tea") == "tea"
        assert call(visit, "resize", size=5) == "0"
        assert "saved nothing, because the site's storage quota is full" in call(
            visit, "resize", size=3 << 20
        )
        session.send("Storage.overrideQuotaForOrigin", {"origin": site.origin})
        visit.page.reload()
        assert call(visit, "resize", size=6) == "5"
    with launch() as context:
        assert call(open_tools(context.new_page(), site, user="", version=2), "add") == "tea"


@pytest.mark.parametrize(
    ("user", "headers", "cause"),
    [
        (
            "ada",
            {"Content-Security-Policy": "sandbox allow-scripts"},
            "the browser blocks this page's storage",
        ),
        (" ", {}, "data-webmcp-user is empty"),
    ],
)
def test_a_store_that_cannot_open_says_why(page, site, user, headers, cause):
    tag = f'<script src="/webmcp/webmcp.js" data-webmcp-user="{user}"></script>'
    page.goto(site.add("/index.html", tag, headers))
    source = "from pywebmcp import page\nasync with page.storage('s'): pass"
    assert f"did not open, because {cause}" in page.evaluate(
        "(s) => WebMCP.runPython(s).catch(String)", source
    )
