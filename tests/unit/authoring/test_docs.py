"""The examples in docs/python.md do what it says."""

import re
from pathlib import Path

from pywebmcp.testing import FakePage

MANUAL = Path(__file__).parents[3] / "docs/python.md"


def test_the_manuals_examples_work(declared):
    for source in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        exec(source, {"__name__": __name__})
    assert declared.value("add_todo", text="milk") == 1
    assert declared.read("notes://{name}", "notes://welcome", name="welcome")[0]["text"] == "# Hello"
    assert declared.complete("prompt", "rewrite", "name", "w") == ["welcome"]
    assert [message["role"] for message in declared.get("rewrite", name="welcome")] == ["user", "assistant"]
    declared.answers = [{"action": "accept", "content": {"city": "Oslo"}}]
    assert declared.value("order", item="Tea") == "Tea is on its way to Oslo."
    with FakePage():
        assert [declared.value("stock", item=item) for item in ("tea", "rice")] == [1, 2]
