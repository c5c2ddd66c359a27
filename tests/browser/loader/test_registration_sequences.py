"""Any sequence of registrations and removals leaves the tools that a dict would, whenever Python starts."""

from hypothesis import given, settings
from hypothesis import strategies as st

from support.visit import Scenarios

scenarios = Scenarios(__file__)


NAMES = st.sampled_from("abc")
STEPS = st.lists(
    st.one_of(
        st.tuples(st.sampled_from(["register", "register", "unregister"]), NAMES),
        st.tuples(st.just("provide"), st.lists(NAMES, max_size=3)),
        st.tuples(st.just("release"), st.integers(0, 11)),
        st.tuples(st.sampled_from(["clear", "restart", "pause"]), st.none()),
    ),
    min_size=4,
    max_size=12,
)


def expected(steps):
    tools = {}
    for index, (step, value) in enumerate(steps):
        if step == "register":
            tools.setdefault(value, index)
        elif step == "unregister":
            tools.pop(value, None)
        elif step == "provide" and len(set(value)) == len(value):
            tools = dict.fromkeys(value, index)
        elif step == "release" and value < index and steps[value][0] == "register":
            tools = {name: added_at for name, added_at in tools.items() if added_at != value}
        elif step in ("clear", "restart"):
            tools = {}
    return [list(tools), list(tools), [str(index) for index in tools.values()]]


def test_after_python_has_started(awake):
    @settings(max_examples=100)
    @given(STEPS)
    def check(steps):
        assert awake.restart().call(scenarios.runSteps, steps, []) == expected(steps)

    check()


def test_while_python_starts(visit):
    @settings(max_examples=5)
    @given(STEPS, st.tuples(st.integers(0, 6), st.integers(0, 12)))
    def check(steps, start_steps):
        assert visit.open().call(scenarios.runSteps, steps, start_steps) == expected(steps)

    check()
