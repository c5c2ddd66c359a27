"""The same scenarios on Chromium's own WebMCP with no script, and on plain Chromium with ours.

Every observation is equal, or is in differences.json with both values and in docs/standard.md with a reason.
"""

import json
import re
from pathlib import Path

import pytest

from support.site import ALLOW_ANY_ORIGIN, ROOT
from support.visit import TAG

RECORDED_CHROMIUM = "156"
HERE = Path(__file__).parent
DIFFERENCES = json.loads((HERE / "differences.json").read_text(encoding="utf-8"))
PAGES = {
    "index.html": {},
    "frame.html": {},
    "forbidden.html": {"Permissions-Policy": "tools=()"},
    "unkeyed.html": {"Origin-Agent-Cluster": "?0"},
}
PLAY = """async ([file, name]) => (await import("./harness.js")).play((await import(`./${file}.js`))[name])"""


@pytest.fixture(scope="module")
def recorded_chromium(native_browser):
    """Skips a comparison with any other major version, whose differences would not be our faults."""
    if native_browser.version.partition(".")[0] != RECORDED_CHROMIUM:
        pytest.skip(
            f"This test compares with Chromium {RECORDED_CHROMIUM}, but found {native_browser.version}. "
            "To run it, set PYWEBMCP_CHROMIUM to the executable of a Chromium or Chrome for Testing "
            f"{RECORDED_CHROMIUM}. To move to the installed version, change RECORDED_CHROMIUM in "
            f"{Path(__file__).name} and run it with -vv. Follow each new difference in the polyfill, or, if "
            "that would break released behaviour, record it in differences.json and give the reason in "
            f"docs/standard.md. Then update the docs that name Chromium {RECORDED_CHROMIUM}."
        )


compares_with_chromium = pytest.mark.usefixtures("recorded_chromium")


def scenarios(file):
    source = (HERE / f"scenarios/{file}.js").read_text(encoding="utf-8")
    return re.findall(r"^export (?:const|async function) (\w+)", source, re.MULTILINE)


def publish(site, folder, tag):
    for script in (HERE / "scenarios").iterdir():
        site.add(f"{folder}/{script.name}", script.read_text(encoding="utf-8"), ALLOW_ANY_ORIGIN)
    html = f'<!doctype html><html data-other="{site.other}">{tag}'
    html += "<script type=module src=frame.js></script><body>"
    for name, headers in PAGES.items():
        site.add(f"{folder}/{name}", html, headers)
    site.add(f"{folder}/blank.html", "<!doctype html>")
    return f"{site.origin}/{folder}/index.html"


def observe(page, file):
    return {
        f"{name}/{case}": value
        for name in scenarios(file)
        for case, value in json.loads(page.evaluate(PLAY, [file, name])).items()
    }


def differing(native, ours):
    return {
        key: {"native": native.get(key), "ours": ours.get(key)}
        for key in native | ours
        if native.get(key) != ours.get(key)
    }


@compares_with_chromium
@pytest.mark.parametrize(
    ("file", "state"),
    [
        ("api", "asleep"),
        ("api", "awake"),
        ("events", "asleep"),
        ("events", "awake"),
        ("frames", "asleep"),
        ("schema", "asleep"),
        ("filling", "asleep"),
        ("submitting", "asleep"),
    ],
)
def test_only_the_listed_observations_differ_from_chromium(site, native_page, page, file, state):
    native_page.goto(publish(site, "native", ""))
    native = observe(native_page, file)
    page.goto(publish(site, "ours", TAG))
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    if state == "awake":
        page.evaluate("WebMCP.start()")

    assert native
    assert differing(native, observe(page, file)) == DIFFERENCES.get(file, {})
    assert errors == []


def test_the_manual_gives_a_reason_for_each_difference_and_for_no_other():
    manual = (ROOT / "docs/standard.md").read_text(encoding="utf-8")
    section = manual.partition("## Differences")[2].partition("\n## ")[0]
    last_cells = re.findall(r"\| ([^|]*) \|$", section, re.MULTILINE)
    cited = set(re.findall(r"`(\w+)`", "".join(last_cells)))
    assert cited == {key.partition("/")[0] for cases in DIFFERENCES.values() for key in cases}


@compares_with_chromium
def test_plain_http_has_the_submit_additions_and_no_context(bundle, native_page, page):
    def observe_on(target, tag):
        target.route("**/*", lambda route: route.fulfill(body=tag, content_type="text/html"))
        target.route("**/webmcp.js", lambda route: route.fulfill(path=bundle / "webmcp.js"))
        target.goto("http://plain.test/")
        return target.evaluate(
            """["modelContext" in document, "ModelContext" in window, "ToolCancelEvent" in window,
                "agentInvoked" in SubmitEvent.prototype, "respondWith" in SubmitEvent.prototype]"""
        )

    assert observe_on(page, TAG) == observe_on(native_page, "") == [False, False, False, True, True]


@compares_with_chromium
def test_a_file_page_registers_and_lists(site, tmp_path, native_page, page):
    def observe_on(target, tag):
        (tmp_path / "page.html").write_text(tag)
        target.goto((tmp_path / "page.html").as_uri())
        return target.evaluate(
            """async () => {
              await document.modelContext.registerTool({name: "t", description: "d", execute: () => "ok"});
              const [tool] = await document.modelContext.getTools();
              return [tool.name, await document.modelContext.executeTool(tool).catch((error) => error.name)];
            }"""
        )

    assert observe_on(page, f'<script src="{site.origin}/webmcp/webmcp.js"></script>') == observe_on(
        native_page, ""
    )
