"""Deep recursion raises RecursionError, and leaves the interpreter running."""

import functools

import pytest

from support.visit import PAGES

THROUGH_C = ["cache", "getattr", "repr", "init", "deepcopy", "sorted", "re.sub", "generator"]
CALL = "return (await client.callTool({ name: given[0], arguments: given[1] }))"


def nest(depth):
    return functools.reduce(lambda child, _: {"child": child}, range(depth), None)


@pytest.mark.parametrize(("thread", "cache_depth"), [("page", 500), ("worker", 240)])
def test_recursion_is_limited_on_every_stack(visit, thread, cache_depth):
    visit.site.add("/tools.py", (PAGES / "recursive_tools.py").read_text("utf-8"))
    visit.open(attributes=f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}"', libs=["clients"])
    visit.run("window.client = await connect()")

    def call(name, **arguments):
        return visit.run(CALL, [name, arguments])

    def raised(name, depths):
        """Return the kinds that raise RecursionError, which must be the same on each stack."""
        result = call(name, depths=depths)
        assert not result.get("isError"), result["content"][0]["text"]
        by_stack = result["structuredContent"]
        assert by_stack == dict.fromkeys(by_stack, by_stack["task"])
        return by_stack["task"]

    assert "RecursionError" in call("fibonacci", n=900)["content"][0]["text"]
    too_deep = dict.fromkeys(THROUGH_C, 1200)
    assert raised("recurse", too_deep) == THROUGH_C

    allowed = {**dict.fromkeys(THROUGH_C, 128), "json": 128, "plain": 980, "cache": cache_depth, "sorted": 50}
    assert raised("recurse", allowed) == []
    assert raised("recurse_beside_suspended_tasks", allowed) == []

    # pydantic's frames are large, and must not carry it past the limit into an abort.
    assert "failed with" in call("dump", depth=90)["content"][0]["text"]

    # With its envelope, this is about as deep as a message may be.
    assert call("count_levels", node=nest(124))["structuredContent"] == {"result": 124}
    # pydantic has a lower limit of its own for writing results.
    assert "depth exceeded" in call("nested_dict", depth=60)["content"][0]["text"]
    assert call("nested_dict", depth=45)["structuredContent"] == nest(45)
    assert call("echo", node=nest(40))["structuredContent"] == nest(40)
