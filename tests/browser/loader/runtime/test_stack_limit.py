"""Deep recursion raises RecursionError, and leaves the interpreter running."""

import functools

import pytest

from support.visit import PAGES, shared_visit

THROUGH_C = ["cache", "getattr", "repr", "init", "deepcopy", "sorted", "re.sub", "generator"]
CALL = "return client.callTool({ name: given[0], arguments: given[1] })"
CACHE_DEPTHS = {"page": 500, "worker": 240}


def nest(depth):
    return functools.reduce(lambda child, _: {"child": child}, range(depth), None)


@pytest.fixture(scope="module", params=CACHE_DEPTHS)
def thread(request):
    return request.param


@pytest.fixture(scope="module")
def call(browser, bundle, thread):
    with shared_visit(browser, bundle) as visit:
        visit.site.add("/tools.py", (PAGES / "recursive_tools.py").read_text("utf-8"))
        visit.open(
            attributes=f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}"', libs=["clients"]
        )
        visit.run("window.client = await connect()")
        yield lambda name, **arguments: visit.run(CALL, [name, arguments])


def raised(result):
    """Return the kinds that raised RecursionError, which must be the same on each stack."""
    assert not result.get("isError"), result["content"][0]["text"]
    by_stack = result["structuredContent"]
    assert by_stack == dict.fromkeys(by_stack, by_stack["task"])
    return by_stack["task"]


def test_recursion_through_c_is_limited_on_every_stack(call):
    assert "RecursionError" in call("fibonacci", n=900)["content"][0]["text"]
    assert raised(call("recurse", depths=dict.fromkeys(THROUGH_C, 1200))) == THROUGH_C


@pytest.mark.parametrize("name", ["recurse", "recurse_beside_suspended_tasks"])
def test_ordinary_depths_are_allowed_on_every_stack(call, thread, name):
    allowed = dict.fromkeys(THROUGH_C, 128)
    allowed |= {"json": 128, "plain": 980, "cache": CACHE_DEPTHS[thread], "sorted": 50}
    assert raised(call(name, depths=allowed)) == []


def test_pydantics_large_frames_do_not_carry_it_past_the_limit_into_an_abort(call):
    assert "failed with" in call("dump", depth=90)["content"][0]["text"]


def test_arguments_and_results_may_be_deeply_nested(call):
    # With its envelope, this is about as deep as a message may be.
    assert call("count_levels", node=nest(124))["structuredContent"] == {"result": 124}
    # pydantic has a lower limit of its own for writing results.
    assert "depth exceeded" in call("nested_dict", depth=60)["content"][0]["text"]
    assert call("nested_dict", depth=45)["structuredContent"] == nest(45)
    assert call("echo", node=nest(40))["structuredContent"] == nest(40)
