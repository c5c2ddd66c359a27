"""The open inspector, on one page with a strict policy, hostile styles and no transport."""

import re

import pytest
from playwright.sync_api import expect

from support.backends import SmallBackend, reply, text
from support.inspector import Inspector, field
from support.site import Site
from support.visit import PAGES, Visit, html

POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; style-src 'self'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
ATTRIBUTES = """data-webmcp-inspector data-webmcp-python="/tools.py"
    data-webmcp-options='{"transport": {"tabServer": false}}'"""
STYLES = """
    html { font-size: 40px; transform: scale(1); direction: rtl; --surface: red }
    *, ::before { letter-spacing: 9px !important; color: red !important; visibility: hidden !important }
    webmcp-inspector { display: none !important; opacity: 0 !important }
"""
BODY = """<link rel=stylesheet href=/page.css><script src=/tests/browser/pages/inspected.js></script>
    <form toolname=search tooldescription=Search><input name=query></form>
    <form toolname=echo tooldescription=Taken></form><button>Last</button>"""
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture(scope="module")
def visit(browser, bundle):
    site, context = Site(bundle), browser.new_context()
    visit = Visit(context.new_page(), site)
    site.add("/tools.py", (PAGES / "inspected_tools.py").read_text("utf-8"))
    site.add("/page.css", STYLES)
    visit.page.goto(site.add("/", html(BODY, attributes=ATTRIBUTES), {"Content-Security-Policy": POLICY}))
    Inspector(visit.page).expect_state(re.compile("Python is serving"))
    yield visit
    context.close()
    site.close()


@pytest.fixture
def inspector(visit):
    visit.run("await WebMCP.inspect()")
    yield Inspector(visit.page)
    assert visit.run("return violations") == []
    assert [line for line in visit.console if line.startswith("uncaught")] == []


def test_it_lists_everything_with_its_source(inspector):
    expect(inspector.panel).to_contain_text(re.compile(r"\d\.\d MB transferred · No transport is on"))
    for key, source in [
        ("echo", "JavaScript"),
        ("search", "Form"),
        ("add", "Python: tools.py, line 15"),
        ("notes://{folder}/all{?limit}", "Python: tools.py, line 64"),
        ("greet", "Python: tools.py, line 70"),
    ]:
        expect(inspector.row(key).locator(".source")).to_have_text(source)


def test_refused_registrations_are_shown_although_the_page_caught_them(inspector):
    problems = inspector.tab("Problems")
    for words in ['"two words"', '"no_execute"', "plain.example", '"bad_schema"', '<form toolname="echo">']:
        expect(problems).to_contain_text(words)
    inspector.expect_state(re.compile(r"Python is serving, with \d problems"))
    problems.get_by_role("button", name="Clear").click()
    inspector.expect_state("Python is serving")


def test_nested_and_recursive_arguments_are_filled_in_from_fields(inspector):
    row = inspector.open("order")
    field(row, "name").fill("bike")
    row.get_by_role("button", name="Add to parts").click()
    inspector.page.keyboard.type("dropped")
    row.get_by_role("button", name="Remove parts item").click()
    inspector.page.keyboard.press("Enter")
    inspector.page.keyboard.type("wheel")
    field(row, "size").last.select_option("large")
    row.get_by_label("Include spare").last.check()
    field(row, "name").last.fill("line one\nline two")
    row.get_by_label("Type of code").select_option("string")
    texts = {"position[0]": "1", "position[1]": "2.5", "code": "007"}
    expect(inspector.call("order", **texts, counts="{")).to_contain_text("counts is not usable JSON")
    part = {
        "name": "bike",
        "parts": [{"name": "wheel", "size": "large"}],
        "spare": {"name": "line one\nline two"},
    }
    expected = repr((part, (1, 2.5), "007", {"nuts": 2}, None))
    expect(inspector.call("order", counts='{"nuts": 2}')).to_contain_text(expected)


def test_a_schema_that_requires_itself_still_gets_a_form(inspector):
    expect(inspector.open("endless").get_by_role("button", name="Call")).to_be_visible()


def test_any_arguments_can_be_sent_as_json_but_none_is_rounded(inspector):
    row = inspector.open("echo")
    row.get_by_label("Edit as JSON").check()
    row.get_by_label("Arguments as JSON").fill('{"id": 9007199254740993}')
    expect(inspector.call("echo")).to_contain_text("JavaScript would round 9007199254740993")
    row.get_by_label("Arguments as JSON").fill('{"any": [true]}')
    expect(inspector.call("echo")).to_contain_text('{"any":[true]}')


def test_resources_prompts_and_images_are_shown(inspector):
    read = inspector.call("notes://{folder}/all{?limit}", "Resources", folder="a/b c", limit="3")
    expect(read).to_contain_text("3 notes in a/b c")
    expect(inspector.call("greet", "Prompts", name="Zoë")).to_contain_text("Say hello to Zoë")
    image = inspector.call("draw").get_by_role("img")
    assert image.evaluate("(canvas) => [...canvas.getContext('2d').getImageData(0, 0, 1, 1).data]") == [
        255,
        0,
        0,
        255,
    ]


def test_a_failed_call_shows_its_traceback(inspector):
    expect(inspector.call("divide", by="0")).to_contain_text("return 1 / by")
    expect(inspector.call("throws")).to_contain_text("brokenTool")
    expect(inspector.tab("Problems")).to_contain_text("ZeroDivisionError: division by zero")


def test_overlapping_calls_show_only_their_own_log_and_traceback(inspector):
    waiting = inspector.call("wait")
    expect(waiting).to_contain_text("info: begun")
    expect(inspector.call("divide", by="0")).to_contain_text("return 1 / by")
    expect(inspector.call("throws")).to_contain_text("brokenTool")
    other = inspector.call("reserve")
    inspector.press("Decline")
    expect(other).to_contain_text("Result")
    inspector.press("Cancel")
    expect(waiting).to_contain_text("Cancelled")
    expect(waiting.locator("pre")).to_have_text(["info: begun"])
    expect(other.locator(".log pre")).to_have_text(["info: asking"])


def test_a_backend_tool_has_its_source_and_its_own_failure(inspector, visit):
    SmallBackend(visit.site, stock=text("7 left"), down=lambda request: reply(request, 500))
    visit.run("window.backend = await WebMCP.addBackend('/mcp'); await backend.refresh()")
    expect(inspector.row("stock").locator(".source")).to_have_text("Backend")
    expect(inspector.call("stock")).to_contain_text("7 left")
    expect(inspector.call("down")).to_contain_text('"down" failed. The backend')
    visit.run("backend.close()")


def test_a_double_click_or_a_held_enter_calls_once(inspector):
    row, page = inspector.open("count"), inspector.page
    button, call = row.get_by_role("button", name="Call"), row.locator(".call")
    button.click()
    expect(call).to_contain_text("call 1")
    # The second click of a double click, after a call that was quicker than the hand.
    button.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.keyboard.down("Enter")
    expect(call).to_contain_text("call 2")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(inspector.call("add", a="20", b="22")).to_contain_text('"result": 42')
    assert page.evaluate("counted") == 2


def test_switching_between_fields_and_json_loses_nothing(inspector):
    row = inspector.open("add")
    box, area = row.get_by_label("Edit as JSON"), row.get_by_label("Arguments as JSON")
    box.check()
    for typed, reason in [
        ('{"a": 1,', "not usable JSON"),
        ("[1]", "only a JSON object"),
        ('{"a": [1], "b": 2, "c": 3}', "cannot hold the value of a, c."),
    ]:
        area.fill(typed)
        box.click()
        expect(row.get_by_role("alert")).to_contain_text(reason)
        expect(box).to_be_checked()
        expect(area).to_have_value(typed)
    area.fill('{"a": 30, "b": 4}')
    box.uncheck()
    expect(row.get_by_role("alert")).to_have_count(0)
    expect(inspector.call("add", b="5")).to_contain_text('"result": 35')


def test_an_elicitation_shows_its_bounds_and_is_not_sent_until_it_keeps_to_them(inspector):
    request = inspector.panel.get_by_role("form", name="The page asks")
    call = inspector.call("reserve")
    expect(field(request, "seats")).to_have_accessible_name(
        "seats Number of guests integer, required, at least 1, at most 10"
    )
    for answers, problems in [
        ({"name": " ", "seats": "12"}, "Fill in name. Fill in day. seats must be at most 10."),
        ({"name": "Zoë", "day": "2030-02-30", "seats": "10"}, "day must be a date such as 2030-12-31."),
    ]:
        for name, answer in answers.items():
            field(request, name).fill(answer)
        inspector.press("Accept")
        expect(request.get_by_role("alert")).to_have_text(problems)

    inspector.press("Collapse")
    inspector.expect_state("Waiting for your answer")
    inspector.press("Expand")
    field(request, "day").fill("2030-02-28")
    inspector.press("Accept")
    expect(call).to_contain_text("Table(name='Zoë', day=datetime.date(2030, 2, 28), seats=10)")
    inspector.expect_state(re.compile("Python is serving"))


def test_a_call_shows_progress_and_can_be_cancelled(inspector):
    call = inspector.call("wait")
    expect(call).to_contain_text("1 of 4, waiting")
    expect(call).to_contain_text("info: begun")
    expect(call.get_by_role("progressbar")).to_have_attribute("max", "4")
    inspector.press("Cancel")
    expect(call).to_contain_text("Cancelled")
    expect(inspector.row("wait").get_by_role("button", name="Call")).to_be_focused()
    expect(inspector.tab("Messages").locator("summary").first).to_contain_text("notifications/cancelled")


def test_the_user_answers_elicitation_and_sampling(inspector):
    request = inspector.panel.get_by_role("form", name="The page asks")
    call = inspector.call("book")
    inspector.press("Accept")
    expect(request).to_contain_text("Fill in age.")
    field(request, "age").fill("41")
    inspector.press("Accept")
    expect(call).to_contain_text("Guest(age=41)")

    inspector.call("book")
    inspector.press("Decline")
    expect(call).to_contain_text("DeclinedElicitation")

    inspector.call("book")
    expect(request).to_contain_text("How old is the guest?")
    inspector.press("Cancel")
    expect(request).to_have_count(0)

    call = inspector.call("ask_model")
    field(request, "reply").fill("Teal")
    inspector.press("Accept")
    expect(call).to_contain_text("Teal")


def test_the_pages_text_stays_text(inspector):
    expect(inspector.row("echo").locator(".description")).to_have_text(MARKUP)
    expect(inspector.call("markup")).to_contain_text(MARKUP)
    request = inspector.panel.get_by_role("form", name="The page asks")
    for url, links in [("javascript:alert(1)", 0), ("https://example.com/", 1)]:
        inspector.call("open_url", url=url)
        expect(request).to_contain_text(url)
        expect(request.get_by_role("link")).to_have_count(links)
        inspector.press("Dismiss")
        expect(inspector.row("open_url")).to_contain_text("Result")
    expect(inspector.panel.locator("img")).to_have_count(0)


def test_a_change_to_the_lists_keeps_what_was_typed_and_returned(inspector, visit):
    field(inspector.open("search"), "query").fill("milk")
    expect(inspector.call("one_shot")).to_contain_text("gone")
    expect(inspector.row("one_shot").locator(".source")).to_have_text("Removed")
    visit.run("document.forms[0].append(Object.assign(document.createElement('input'), {name: 'page'}))")
    expect(field(inspector.row("search"), "page")).to_be_visible()
    expect(field(inspector.row("search"), "query")).to_have_value("milk")


def test_it_works_by_keyboard_and_the_page_gets_none_of_the_keys(inspector, visit):
    keyboard = visit.page.keyboard
    inspector.open("add").locator("> summary").click()
    inspector.tab("Problems")
    visit.run("await WebMCP.inspect()")
    for key in ["Tab", "Tab", "ArrowRight", "Tab"]:
        keyboard.press(key)
    keyboard.type("add")
    for key in ["Tab", "Enter"]:
        keyboard.press(key)
    expect(field(inspector.row("add"), "a")).to_be_visible()
    for key in ["Tab", "2", "Tab", "3", "Enter"]:
        keyboard.press(key)
    expect(inspector.row("add")).to_contain_text('"result": 5')
    inspector.panel.get_by_role("searchbox").clear()

    keyboard.press("Escape")
    expect(inspector.panel.get_by_role("tablist")).to_be_hidden()
    keyboard.press("Enter")
    expect(inspector.panel.get_by_role("tablist")).to_be_visible()
    assert visit.run("return keys") == []


def test_neither_it_nor_the_page_restyles_the_other(inspector, visit):
    for name, value in [
        ("color", "rgb(29, 33, 40)"),
        ("background-color", "rgb(255, 255, 255)"),
        ("letter-spacing", "normal"),
        ("font-size", "14px"),
        ("direction", "ltr"),
    ]:
        expect(inspector.panel).to_have_css(name, value)
    assert visit.run("return [document.styleSheets.length, document.adoptedStyleSheets.length]") == [1, 0]
    assert visit.run("return document.body.lastElementChild.textContent") == "Last"
    visit.run("document.querySelector('webmcp-inspector').remove()")
    expect(inspector.panel).to_be_visible()


def test_it_follows_dark_mode_and_fits_a_phone(inspector, visit):
    page, size = visit.page, visit.page.viewport_size
    page.emulate_media(color_scheme="dark")
    expect(inspector.panel).to_have_css("background-color", "rgb(31, 34, 40)")
    page.set_viewport_size({"width": 360, "height": 700})
    inspector.open("order")
    assert inspector.panel.bounding_box() == {"x": 0, "y": 280, "width": 360, "height": 420}
    assert inspector.panel.locator(".body").evaluate("(body) => body.scrollWidth <= body.clientWidth")
    page.set_viewport_size(size)
    page.emulate_media(color_scheme="light")


@pytest.mark.parametrize("width", [390, 700, 895])
@pytest.mark.parametrize("body_height", ["auto", "100vh"])
def test_the_pages_end_scrolls_clear_of_the_panel(inspector, visit, width, body_height):
    page, size = visit.page, visit.page.viewport_size
    page.set_viewport_size({"width": width, "height": 700})
    visit.run(f"document.body.style.height = '{body_height}'; document.forms[0].style.height = '2000px'")
    for button in ["Collapse", "Expand"]:
        inspector.press(button)
        visit.run("""
            const panel = document.querySelector("webmcp-inspector").shadowRoot.querySelector("aside");
            const end = () => document.body.lastElementChild.getBoundingClientRect().bottom;
            do {
                await new Promise(requestAnimationFrame);
                scrollTo(0, 1e6);
            } while (end() > panel.getBoundingClientRect().top);
        """)
    assert inspector.panel.bounding_box()["width"] == width
    visit.run("document.body.style.height = document.forms[0].style.height = ''")
    page.set_viewport_size(size)


def test_the_focus_is_never_under_the_tabs(inspector):
    inspector.open("order")
    inspector.open("reserve").get_by_role("button", name="Call").focus()
    tabs, focused = inspector.panel.get_by_role("tablist"), inspector.panel.locator(":focus")
    while focused.get_attribute("role") != "tab":
        bar = tabs.bounding_box()
        assert focused.bounding_box()["y"] >= bar["y"] + bar["height"], focused.evaluate("(e) => e.outerHTML")
        inspector.page.keyboard.press("Shift+Tab")
