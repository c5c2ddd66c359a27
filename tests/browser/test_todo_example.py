"""examples/todo, used by a visitor and by agents."""

import pytest
from playwright.sync_api import expect

from pywebmcp.devtools.client.messages import initialize_params
from pywebmcp.testing import ToolFailed, WebMCP
from support.bridge import add_example

ITEMS = ["milk", "eggs", "tea"]
QUESTION = "Remove everything on the list (3)?"
FULL = "not saved: the browser's storage is full"
FILL_STORAGE = """() => {
  localStorage.rest = "";
  for (let size = 2 ** 23; size >= 1; size /= 2) {
    try { localStorage[size] = "x".repeat(size); } catch {}
  }
  try { for (;;) localStorage.rest += "x"; } catch {}
}"""


def add(page, text):
    page.get_by_label("New item").fill(text)
    page.keyboard.press("Enter")


def open_list(page, site):
    page.goto(add_example(site, "todo"))
    for text in ITEMS:
        add(page, text)
    return page


def shown(page):
    return page.locator("li span").all_text_contents()


def checkbox(page, text):
    return page.get_by_role("checkbox", name=text)


def remove_button(page, text):
    return page.get_by_role("button", name=f"Remove {text}")


def answer_dialog(page, *, accept):
    """Answer the next dialog. The returned list gets its type and message."""
    seen = []

    def answer(dialog):
        seen.append((dialog.type, dialog.message))
        (dialog.accept if accept else dialog.dismiss)()

    page.once("dialog", answer)
    return seen


@pytest.fixture
def todo(page, site):
    return open_list(page, site)


@pytest.mark.parametrize("clicks", [1, 2, 3])
def test_repeated_clicks_on_remove_take_one_item(todo, clicks):
    remove_button(todo, "milk").click(click_count=clicks)
    assert shown(todo) == ["eggs", "tea"]


def test_holding_enter_on_remove_takes_one_item(todo):
    remove_button(todo, "milk").focus()
    for _ in ITEMS:
        todo.keyboard.down("Enter")
    assert shown(todo) == ["eggs", "tea"]


def test_focus_moves_to_a_neighbour_of_a_removed_row_and_at_last_to_the_form(todo):
    remove_button(todo, "eggs").press("Enter")
    expect(checkbox(todo, "tea")).to_be_focused()
    remove_button(todo, "tea").press("Space")
    expect(checkbox(todo, "milk")).to_be_focused()
    remove_button(todo, "milk").press("Enter")
    expect(todo.get_by_label("New item")).to_be_focused()


def test_a_change_in_another_tab_disturbs_neither_focus_nor_a_click(todo):
    other = todo.context.new_page()
    other.goto(todo.url)
    remove_button(todo, "eggs").hover()
    todo.mouse.down()
    add(other, "jam")
    expect(checkbox(todo, "jam")).to_be_visible()
    expect(remove_button(todo, "eggs")).to_be_focused()
    todo.mouse.up()
    assert shown(todo) == ["milk", "tea", "jam"]


def test_a_full_storage_is_reported_to_the_visitor_and_loses_nothing(todo):
    checkbox(todo, "milk").check()
    todo.evaluate(FILL_STORAGE)
    # "false" takes one more character than "true".
    checkbox(todo, "milk").click()
    expect(todo.get_by_role("alert")).to_contain_text(FULL)
    expect(checkbox(todo, "milk")).to_be_checked()

    todo.reload()
    add(todo, "jam")
    expect(todo.get_by_role("alert")).to_contain_text(FULL)
    assert shown(todo) == ITEMS

    other = todo.context.new_page()
    other.goto(todo.url)
    checkbox(other, "tea").check()
    expect(checkbox(todo, "tea")).to_be_checked()
    expect(todo.get_by_role("alert")).to_contain_text(FULL)

    remove_button(todo, "eggs").click()
    expect(todo.get_by_role("alert")).to_be_empty()
    todo.get_by_role("button", name="Add").click()
    assert shown(todo) == ["milk", "tea", "jam"]


def test_a_list_that_cannot_be_read_is_reported_and_not_overwritten(todo):
    todo.evaluate("localStorage['pywebmcp-todo'] = '{damaged'")
    todo.reload()
    expect(todo.get_by_role("alert")).to_contain_text("The list cannot be read")
    add(todo, "jam")
    expect(todo.get_by_label("New item")).to_have_value("jam")
    assert todo.evaluate("localStorage['pywebmcp-todo']") == "{damaged"


def test_an_mcp_client_keeps_the_focus_learns_of_a_full_storage_and_needs_consent(todo):
    agent = WebMCP(todo)
    remove_button(todo, "tea").focus()
    agent.call("complete_todo", id=3)
    expect(remove_button(todo, "tea")).to_be_focused()

    before = agent.call("list_todos").data
    todo.evaluate(FILL_STORAGE)
    with pytest.raises(ToolFailed, match=FULL):
        agent.call("add_todo", text="jam")
    with pytest.raises(ToolFailed, match=FULL):
        agent.call("complete_todo", id=3, done=False)
    assert agent.call("list_todos").data == before

    dialogs = answer_dialog(todo, accept=False)
    assert agent.call("clear_todos").text == "Nothing was removed."
    assert dialogs == [("confirm", QUESTION)]
    assert shown(todo) == ITEMS

    # This client can open a link for the user, but cannot show a form.
    agent.request("initialize", initialize_params({"elicitation": {"url": {}}}))
    answer_dialog(todo, accept=True)
    assert agent.call("clear_todos").text == "The list was cleared."
    expect(todo.get_by_label("New item")).to_be_focused()
    assert shown(todo) == []


def test_the_browsers_own_agent_gets_consent_from_a_dialog(native_page, site):
    page = open_list(native_page, site)
    clear = """async () => {
      const tools = await document.modelContext.getTools();
      return document.modelContext.executeTool(tools.find((tool) => tool.name === "clear_todos"), {});
    }"""
    for accept, result, left in [(False, "Nothing was removed.", ITEMS), (True, "The list was cleared.", [])]:
        dialogs = answer_dialog(page, accept=accept)
        assert result in page.evaluate(clear)
        assert dialogs == [("confirm", QUESTION)]
        assert shown(page) == left
