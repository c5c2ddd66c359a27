"""Python starts only when a client needs it, and no message is lost while it starts."""

import pytest

from support.visit import PAGES, Scenarios, Visit, inline_script

scenarios = Scenarios(__file__)


COUNTER = "<output>0</output>" + inline_script(PAGES / "counter.js")
STATE = "return __mcpBridge.server.state"
TOOLS_FILE = """
from pywebmcp import tool

print("the file ran")

@tool
def one() -> int:
    "Returns one."
    return 1
"""


def test_a_page_that_only_registers_listens_and_lists_fetches_one_file(visit):
    listed = visit.open(COUNTER).call(scenarios.registerListenAndList)
    assert listed == [["add", "two"]] * 3 + [["notes"], ["greet"], "asleep"]
    assert visit.downloads == ["/webmcp/webmcp.js"]
    assert visit.console == []


@pytest.mark.parametrize(("kind", "transports"), [("v1", 5), ("v1", 2), ("v2", 5), ("modern", 5)])
def test_an_official_client_lists_calls_and_is_notified_of_changes(visit, kind, transports):
    seen = visit.open(COUNTER, libs=["clients"]).call(
        scenarios.useOfficialClient, {"kind": kind, "transports": transports}
    )
    version = {"v1": None, "v2": "2025-11-25", "modern": "2026-07-28"}[kind]
    assert seen == [["add"], "Now 2", ["add", "late"], True, version]
    assert visit.page.inner_text("output") == "2"
    assert visit.console == []


def test_a_client_that_connects_before_the_script_loads_is_served(visit):
    early = "<script>const connecting = connect()</script>"
    visit.open(COUNTER, before=early, libs=["clients"])
    assert visit.run("return (await connecting).text('add', { by: 5 })") == "Now 5"


def test_messages_sent_before_and_while_python_starts_are_answered_in_order(visit):
    texts, states = visit.open(COUNTER).call(scenarios.callUntilServing)
    assert texts == [f"Now {n}" for n in range(1, len(texts) + 1)]
    assert states == ["asleep", "starting"]


def test_the_standard_calls_records_and_mocks_a_javascript_tool_without_python(visit):
    assert visit.open().call(scenarios.executeAndMock) == [
        ['{"n":1}', '{"n":2}', "mocked", 'UnknownError: The tool "fails" failed: why'],
        [["echo", {"n": 1}], ["echo", {"n": 2}], ["echo", {"n": 3}], ["fails", {}]],
        "asleep",
    ]
    assert [path.rpartition("/")[2] for path in visit.downloads] == ["webmcp.js", "execution.js"]
    assert visit.open().run(STATE) == "asleep"


def test_after_a_call_that_needed_python_the_tabs_next_page_starts_it_at_once(visit):
    assert visit.open().call(scenarios.alternateRoutes) == list(range(6))
    assert visit.open().run(STATE) in ("starting", "serving")
    blocked = "<script>Object.defineProperty(window, 'sessionStorage', { get() { throw Error() } })</script>"
    assert visit.open(before=blocked).run(STATE) == "asleep"
    assert visit.call(scenarios.alternateRoutes) == list(range(6))


def test_after_the_browsers_agent_called_a_python_tool_the_next_page_runs_only_the_files(site, native_page):
    site.add("/tools.py", TOOLS_FILE)
    visit = Visit(native_page, site).open(attributes='data-webmcp-python="/tools.py"')
    visit.call(scenarios.executeWhenListed)
    with native_page.expect_console_message(lambda message: "the file ran" in message.text):
        # With no WebMCP to list the tools for, only the earlier call can make this page run the file.
        hidden = "<script>for (const c of [Document, Navigator]) delete c.prototype.modelContext</script>"
        visit.open(before=hidden, attributes='data-webmcp-python="/tools.py"')
    assert visit.run(STATE) == "asleep"
