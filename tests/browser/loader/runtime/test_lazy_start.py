"""Python starts only when a client needs it, and no message is lost while it starts."""

import pytest

from support.visit import PAGES, Scenarios, inline_script

scenarios = Scenarios(__file__)


COUNTER = "<output>0</output>" + inline_script(PAGES / "counter.js")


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
