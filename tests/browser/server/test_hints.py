"""What the official clients, which drop annotations that MCP lacks, learn of `consequentialHint`."""

from support.visit import Scenarios

scenarios = Scenarios(__file__)

PYTHON_TOOL = '''
from pywebmcp import tool

@tool(annotations={"consequentialHint": True}, meta={"shop/kind": "order"})
def python() -> None:
    """Order."""
'''


def test_every_kind_of_consequential_tool_is_destructive_and_marked(native_visit, site):
    site.add("/tools.py", PYTHON_TOOL)
    native_visit.open(
        libs=["clients"],
        attributes='data-webmcp-python="/tools.py"',
        before="<script>window.registerInBrowser = document.modelContext.registerTool</script>",
    )
    native_visit.call(scenarios.registerTools)
    mark = {"webmcp/consequentialHint": True}
    for kind in ("v1", "v2", "modern"):
        assert native_visit.call(scenarios.listHints, kind) == {
            "python": [True, {"shop/kind": "order", **mark}],
            "javascript": [True, mark],
            "additive": [False, mark],
            "external": [True, mark],
            "ordinary": [None, None],
        }, kind
