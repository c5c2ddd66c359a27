"""One interpreter reads, follows and fills the forms of every same-origin frame."""

from support.visit import Scenarios

scenarios = Scenarios(__file__)


def form(name):
    return f"""<style>:tool-form-active {{ order: 1 }}</style>
      <form toolname={name} tooldescription=d toolautosubmit
        onsubmit="event.preventDefault(); event.respondWith('got ' + q.value)">
      <input name=q><button></button></form>"""


def test_ten_frames_with_forms_share_the_listers_interpreter(visit, webmcp):
    names = [f"form{number}" for number in range(10)]
    visit.open("".join(f"<iframe src={visit.add(form(name))}></iframe>" for name in names))
    assert visit.run("return names(await document.modelContext.getTools())") == names
    assert sorted(webmcp.tools()) == names
    assert webmcp.call("form9", q="over MCP").text == "got over MCP"
    assert visit.call(scenarios.callFromEveryFrame) == [
        [f"got {caller}", "toolcall", "input", "toolactivated"] for caller in ("top", "sibling", "owner")
    ]
    visit.call(scenarios.renameInFrame)
    assert webmcp.call("renamed", q="x").text == "got x"

    visit.call(scenarios.startCall, "form9")
    visit.run("document.querySelector('iframe:last-of-type').remove()")
    assert visit.run("return result") == "UnknownError"
    assert "form9" not in webmcp.tools()

    visit.run("window[3].location.reload(); await once(window[3].frameElement, 'load')")
    assert webmcp.call("form3", q="reloaded").text == "got reloaded"
    visit.run("window[4].WebMCP.cleanupWebModelContext(); window[4].WebMCP.initializeWebModelContext()")
    assert webmcp.call("form4", q="restarted").text == "got restarted"
    assert visit.call(scenarios.interpreters) == 1

    # A call that waits for the person outlasts the start of the frame's own Python.
    assert visit.call(scenarios.startCall, "form2") == "1"
    visit.run("await window[2].WebMCP.start(); window[2].document.querySelector('button').click()")
    assert visit.run("return result") == "got waiting"
    visit.run("window[2].document.forms[0].toggleAttribute('toolautosubmit')")
    assert webmcp.call("form2", q="own").text == "got own"
    assert visit.console == []


def test_a_crash_fails_the_call_to_a_frames_form_and_the_next_python_reads_it_again(visit):
    visit.open(f"<iframe src={visit.add(form('form0'))}></iframe>")
    visit.call(scenarios.startCall, "form0")
    visit.run("await failure(() => WebMCP.runPython('import os; os.abort()'))")
    assert visit.run("return result") == "UnknownError"
    assert visit.call(scenarios.changeAndCall) == "got after"
    assert visit.call(scenarios.interpreters) == 1


def test_a_form_outlives_the_frame_whose_python_read_it(visit):
    visit.open(f"{form('outer')}<iframe src={visit.add()}></iframe>")
    assert visit.call(scenarios.listerGoesAway) == [[True, False], ["UnknownError", False], "got again"]
    assert visit.console == []
