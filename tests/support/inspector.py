"""Uses the inspector's panel as a person does."""

import re

from playwright.sync_api import expect

START_TIMEOUT_MS = 90_000


def appear_as_a_person(page):
    """The demo opens the inspector only in a browser that is not automated."""
    page.add_init_script("Object.defineProperty(navigator, 'webdriver', {value: false})")


class Inspector:
    def __init__(self, page):
        self.page = page
        self.panel = page.get_by_role("complementary", name="WebMCP inspector")
        self.failures = self.panel.get_by_role("region", name="Failures")

    def expect_state(self, text):
        expect(self.panel.locator(".state")).to_have_text(text, timeout=START_TIMEOUT_MS)

    def press(self, name):
        self.panel.get_by_role("button", name=name, exact=True).click()

    def tab(self, name):
        """Select a tab, and return its panel."""
        self.panel.get_by_role("tab", name=name).click()
        return self.panel.get_by_role("tabpanel", name=name)

    def row(self, key):
        name = self.page.locator("summary > b").get_by_text(key, exact=True)
        return self.panel.locator(".entry", has=name)

    def open(self, key, tab="Tools"):
        self.tab(tab)
        row = self.row(key)
        if row.get_attribute("open") is None:
            row.locator("> summary").click()
        return row

    def call(self, key, tab="Tools", /, **texts):
        """Fill in a row's fields and send its request. Return where the outcome is shown."""
        row = self.open(key, tab)
        for name, text in texts.items():
            field(row, name).fill(text)
        row.locator("button.primary").click()
        return row.locator(".call")


def field(container, name):
    return container.get_by_label(re.compile(f"^{re.escape(name)} "))
