"""Any sequence of writes, with Python waking at any point, leaves the tools that a dictionary would hold."""

from hypothesis import given, settings
from hypothesis import strategies as st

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
PLAY = """
  const [steps, wakeAt] = given, handles = {};
  for (const [index, [step, value]] of steps.entries()) {
    if (index === wakeAt[0]) WebMCP.start().catch(() => {});
    if (index === wakeAt[1]) await WebMCP.start();
    const made = (name) => tool(name, () => `${index}`);
    const action = {
      register: () => void (handles[index] = mc.registerTool(made(value))),
      unregister: () => mc.unregisterTool(value),
      provide: () => mc.provideContext({ tools: value.map(made) }),
      release: () => handles[value]?.unregister(),
      clear: mc.clearContext,
      restart: () => (WebMCP.cleanupWebModelContext(), WebMCP.initializeWebModelContext()),
      pause: drained,
    }[step];
    try { const wait = action(); if (wait) await wait } catch (error) { if (error.name !== "InvalidStateError") throw error }
  }
  const client = wire(), listed = names((await client.request("tools/list")).result.tools);
  const texts = await Promise.all(listed.map(async (name) => (await client.call(name)).result.content[0].text));
  return [names(mc.listTools()), listed, texts];
"""


def model(steps):
    tools = {}
    for index, (step, value) in enumerate(steps):
        if step == "register":
            tools.setdefault(value, index)
        elif step == "unregister":
            tools.pop(value, None)
        elif step == "provide" and len(set(value)) == len(value):
            tools = dict.fromkeys(value, index)
        elif step == "release" and value < index and steps[value][0] == "register":
            tools = {name: made for name, made in tools.items() if made != value}
        elif step in ("clear", "restart"):
            tools = {}
    return [list(tools), list(tools), [str(index) for index in tools.values()]]


def test_awake(awake):
    @settings(max_examples=100)
    @given(STEPS)
    def check(steps):
        assert awake.restart().run(PLAY, [steps, []]) == model(steps)

    check()


def test_waking_in_between(visit):
    @settings(max_examples=5)
    @given(STEPS, st.tuples(st.integers(0, 6), st.integers(0, 12)))
    def check(steps, wake_at):
        assert visit.open().run(PLAY, [steps, wake_at]) == model(steps)

    check()
