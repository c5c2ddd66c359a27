"""Each official client starts the real command, and drives the JavaScript example and then the Python one."""

import json
import subprocess
from pathlib import Path

import mcp_types as types
import pytest

from support.bridge import BROWSER, COMMAND, HELPERS, NAVIGATION_TOOLS, TOOLS_CHANGED, add_example, bridge_to
from support.site import ROOT

# What a person would do with the mouse.
OPEN_SAMPLE = """
tool("open_sample", () => new Promise((resolve) => {
  const status = document.querySelector("#status");
  new MutationObserver(() => status.textContent.endsWith("is open.") && resolve("opened"))
    .observe(status, { childList: true });
  document.querySelector("#sample").click();
}));
"""
SEEN = {
    "added": {"id": 1, "text": "milk", "done": False},
    "isRefused": True,
    "resource": "- [ ] milk",
    "question": "Remove everything on the list (1)?",
    "cleared": "The list was cleared.",
    "rows": [[1, None]],
}


def example_with(site, name, script):
    url = add_example(site, name)
    site.add(f"/{name}/more.js", HELPERS + script)
    page = (ROOT / "examples" / name / "index.html").read_text()
    site.add(f"/{name}/index.html", f'{page}<script type="module" src="more.js"></script>')
    return url


@pytest.fixture(scope="module")
def urls(site):
    return example_with(site, "todo", NAVIGATION_TOOLS), example_with(site, "sqlite", OPEN_SAMPLE)


@pytest.mark.parametrize(
    ("kind", "revision"), [("v1", None), ("v2", "2025-11-25"), ("v2-auto", "2026-07-28")]
)
def test_typescript(urls, kind, revision):
    todo, database = urls
    line = ["node", Path(__file__).with_name("drive.mjs"), kind, database, COMMAND, "bridge", todo, *BROWSER]
    seen = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)
    assert seen.pop("revision", None) == revision
    assert seen == SEEN


def test_python(urls):
    todo, database = urls
    seen = {}

    async def elicit(context, params):
        seen["question"] = params.message
        return types.ElicitResult(action="accept", content={})

    with bridge_to(todo, mode="auto", elicitation_callback=elicit) as bridge:
        seen["added"] = bridge.call_tool("add_todo", {"text": "milk"}).structured_content
        seen["isRefused"] = bridge.call_tool("add_todo", {"text": 5}).is_error
        seen["resource"] = bridge.read_resource("todo://list").contents[0].text
        seen["cleared"] = bridge.call("clear_todos")
        with bridge.listening(tools_list_changed=True):
            bridge.call("go", url=database)
            while "query" not in bridge.tools():
                bridge.wait_for(TOOLS_CHANGED)
        bridge.call("open_sample")
        answer = bridge.call_tool("query", {"sql": "SELECT count(*) > 0, NULL FROM sales"})
        seen["rows"] = answer.structured_content["rows"]
    assert seen == SEEN
