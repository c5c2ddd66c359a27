"""Forms as MCP tools, on pages as people write them."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.visit import Scenarios

scenarios = Scenarios(__file__)


TAG = '<!doctype html><script src="/webmcp/webmcp.js"></script>'
ECHO = """(event) => {
  event.preventDefault();
  event.respondWith(Object.fromEntries(new FormData(event.target)));
}"""
START_CALL = """async ([name, input]) => {
  const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
  const activated = new Promise((resolve) => addEventListener("toolactivated", resolve));
  window.result = document.modelContext.executeTool(tool, input).catch((error) => error.message);
  return (await activated).toolName;
}"""


def test_react_and_vue_notice_every_kind_of_control(site, page, webmcp):
    apps = "".join(
        f"<div id={app}></div><script src=/lib/{app}-form.js></script>" for app in ("react", "vue")
    )
    page.goto(site.add("/", TAG + apps))
    first = {
        "name": "Zoë <b>",
        "note": "two\nlines",
        "count": 3,
        "gift": True,
        "size": "l",
        "tops": ["egg", "kale"],
        "city": "Lima",
        "days": ["mon", "wed"],
    }
    second = {"name": "", "gift": False, "size": "s", "tops": ["ham"], "days": []}
    for app, count in (("react", "3"), ("vue", 3)):
        webmcp.wait_for_tool(app)
        assert json.loads(webmcp.call(app, **first).text) == first | {"count": count}
        assert json.loads(webmcp.call(app, **second).text) == first | {"count": count} | second


BILLS = """
  <form toolname=pay tooldescription="Pay a bill" tooltitle=Pay toolautosubmit>
    <label>Amount <input name=amount type=number step=.01 required></label>
    <input name=email type=email><input name=day type=date>
  </form>
  <form toolname=bare tooldescription="" toolautosubmit></form>
  <form toolname="bad name" tooldescription=d></form>
  <form id=late><input name=q></form>"""


def test_forms_do_not_start_python_and_are_mcp_tools_once_it_serves(visit, site, page, webmcp):
    page.goto(site.add("/", TAG + BILLS), wait_until="networkidle")
    assert page.evaluate("__mcpBridge.server.state") == "asleep"
    tools = webmcp.tools()
    assert set(tools) == {"pay", "bare"}
    assert tools["pay"]["title"] == "Pay"
    assert tools["pay"]["inputSchema"]["properties"]["amount"]["description"] == "Amount"
    assert len([line for line in visit.console if '<form toolname="bad name">' in line]) == 1


@pytest.fixture
def bills(awake):
    """The shared page, with forms that answer with their data."""
    awake.run(
        f"document.body.innerHTML = given; for (const form of document.forms) form.onsubmit = {ECHO}", BILLS
    )
    return awake


def call(visit, name, **arguments):
    """Return whether the result is an error, and its text."""
    result = visit.run("return (await wire().call(...given)).result", [name, arguments])
    return result["isError"], result["content"][0]["text"]


def listed(visit):
    return set(visit.run("return names((await wire().request('tools/list')).result.tools)"))


def test_a_form_without_fields_or_a_description_is_a_tool(bills):
    assert call(bills, "bare") == (False, "{}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "amount"),
        ({"amount": 1, "mail": "x"}, 'no field "mail".*"amount", "email", "day"'),
        ({"amount": 1, "day": "03/04/2030"}, '"day" takes a date such as 2030-01-31, not "03/04/2030"'),
    ],
)
def test_bad_arguments_are_named_and_leave_the_form_as_it_was(bills, arguments, message):
    assert json.loads(call(bills, "pay", amount=1234567.89)[1])["amount"] == "1234567.89"
    is_error, text = call(bills, "pay", **arguments)
    assert is_error
    assert re.search(message, text)
    assert bills.page.input_value("[name=amount]") == "1234567.89"


def test_a_form_that_the_browser_finds_invalid_is_not_submitted(bills):
    is_error, text = call(bills, "pay", amount=1, email="nobody")
    assert is_error
    assert re.search(r'not submitted.*"email" is invalid', text)


def test_a_form_becomes_a_tool_when_it_gets_the_attributes(bills):
    assert listed(bills) == {"pay", "bare"}
    bills.run(
        "for (const key of ['toolname', 'tooldescription', 'toolautosubmit']) late.setAttribute(key, 'late')"
    )
    assert call(bills, "late", q="x") == (False, '{"q":"x"}')


def test_provide_context_leaves_the_forms(bills):
    bills.run("mc.provideContext({ tools: [] })")
    assert listed(bills) == {"pay", "bare"}


def test_a_form_that_is_removed_after_cleanup_is_gone_after_initialising(bills):
    bills.run(
        "WebMCP.cleanupWebModelContext(); document.forms[0].remove(); WebMCP.initializeWebModelContext()"
    )
    assert listed(bills) == {"bare"}


@pytest.mark.parametrize("person", [False, True], ids=["by itself", "by the person"])
def test_a_form_that_navigates_answers_first(site, page, webmcp, person):
    site.add("/results", "<h1>Results</h1>")
    form = f"""<form toolname=search tooldescription=d action=/results {"" if person else "toolautosubmit"}>
      <input name=q><button></button></form>"""
    press = """<script>
      addEventListener('toolactivated', () => setTimeout(() => document.activeElement.click()));
    </script>"""
    page.goto(site.add("/", TAG + form + (press if person else "")))
    assert webmcp.call("search", q="a&b").text.startswith("The form was sent")
    page.wait_for_url("**/results?q=a%26b")


@pytest.mark.parametrize(
    ("handler", "answer"),
    [("plain", "was sent"), ("propagation stopped", "was sent"), ("prevented at the window", "stayed")],
)
def test_the_answer_arrives_in_the_task_that_starts_the_navigation(awake, handler, answer):
    awake.site.add("/nothing", "", status=204)
    form = """<form toolname=go tooldescription=d action=/nothing>
      <input name=addEventListener><button></button></form>"""
    awake.run("document.body.innerHTML = given", form)
    early, reply = awake.call(scenarios.submitDuringCall, handler)
    assert answer in reply
    assert early or answer == "stayed"


def test_the_person_reviews_corrects_and_submits_under_a_strict_policy(site, page):
    site.add(
        "/review.css", '@import "deep.css"; p { display: none } form:tool-form-active p { display: block }'
    )
    site.add("/deep.css", "@layer base { :tool-submit-active { order: 2 } }")
    foreign = site.add("/foreign.css", "form { color: green }").replace(site.origin, site.other)
    site.add("/echo.js", f"addEventListener('submit', {ECHO})")
    body = f"""<link rel=stylesheet href="{foreign}"><link rel=stylesheet href=review.css>
      <script src=echo.js></script>
      <form toolname=book tooldescription=d>
      <input name=who required><p>Please review</p><button>Book</button></form>"""
    policy = f"default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' {site.other}"
    page.goto(site.add("/", TAG + body, {"Content-Security-Policy": policy}))

    assert page.evaluate(START_CALL, ["book", {"who": "agent"}]) == "book"
    expect(page.get_by_text("Please review")).to_be_visible()
    expect(page.get_by_role("button")).to_have_css("order", "2")
    page.fill("input", "person")
    page.press("input", "Enter")
    assert page.evaluate("result") == '{"who":"person"}'
    expect(page.get_by_text("Please review")).to_be_hidden()

    page.evaluate(START_CALL, ["book", {"who": ""}])
    page.click("button")
    assert '"who" is invalid' in page.evaluate("result")


def test_shadow_roots_made_before_python_starts_are_searched(site, page):
    body = """<div><template shadowrootmode=open>
        <style>:tool-form-active { order: 1 }</style>
        <form toolname=parsed tooldescription=d toolautosubmit
          onsubmit="event.preventDefault(); event.respondWith(getComputedStyle(this).order)"></form>
      </template></div>
      <p></p><script>
        document.querySelector("p").attachShadow({mode: "closed"}).innerHTML =
          "<form toolname=closed tooldescription=d></form>";
      </script>"""
    page.goto(site.add("/", TAG + body))
    assert page.evaluate(
        """async () => {
          const tools = await document.modelContext.getTools();
          return [...tools.map((tool) => tool.name), await document.modelContext.executeTool(tools[1])];
        }"""
    ) == ["closed", "parsed", "1"]


def test_each_form_associated_custom_element_gets_one_warning(visit, webmcp):
    visit.open("""<form id=order toolname=order tooldescription=d>
        <input name=note><star-rating name=stars></star-rating><plain-box></plain-box>
      </form>
      <late-picker form=order></late-picker>
      <form><star-rating name=unrelated></star-rating></form>""")
    visit.call(scenarios.defineElement, "star-rating", True)
    visit.call(scenarios.defineElement, "plain-box", False)
    assert webmcp.tools()["order"]["inputSchema"]["properties"].keys() == {"note"}
    visit.run("order.setAttribute('toolname', 'renamed')")
    webmcp.wait_for_tool("renamed")
    visit.call(scenarios.defineElement, "late-picker", True)
    visit.logged("<late-picker>")
    assert [line.partition(", because")[0] for line in visit.console] == [
        'warning: pywebmcp: <star-rating name="stars"> is left out of <form toolname="order">',
        'warning: pywebmcp: <late-picker> is left out of <form toolname="renamed">',
    ]
