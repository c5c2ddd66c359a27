"""The forms of same-origin frames, each read by its own frame's Python."""

from support.visit import Scenarios

scenarios = Scenarios(__file__)


def form(name):
    return f"""<style>:tool-form-active {{ order: 1 }}</style>
      <form toolname={name} tooldescription=d toolautosubmit
        onsubmit="event.preventDefault(); event.respondWith('got ' + q.value)">
      <input name=q><button></button></form>"""


def test_a_frames_form_is_listed_called_and_followed(visit, webmcp):
    visit.open(f"<iframe src={visit.add(form('form0'))}></iframe><iframe src={visit.add()}></iframe>")
    assert list(webmcp.tools()) == ["form0"]
    assert webmcp.call("form0", q="over MCP").text == "got over MCP"
    assert visit.call(scenarios.callFromEveryFrame) == [
        [f"got {caller}", "toolcall", "input", "toolactivated"] for caller in ("top", "sibling", "owner")
    ]
    visit.call(scenarios.renameInFrame)
    assert webmcp.call("renamed", q="x").text == "got x"

    assert visit.call(scenarios.startCall, "renamed") == "1"
    visit.run("document.querySelector('iframe').remove()")
    assert visit.run("return result") == "UnknownError"
    assert not webmcp.tools()
    assert visit.console == []


def test_a_list_ends_if_the_frame_that_it_waits_for_goes(visit):
    visit.open(f"<iframe src={visit.add(form('form0'))}></iframe>")
    listed = visit.run("""
        const listing = document.modelContext.getTools();
        document.querySelector("iframe").remove();
        return listing;
    """)
    assert listed == []
