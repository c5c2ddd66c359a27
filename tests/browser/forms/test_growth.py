"""No cost of forms grows faster than its input, and reading less misses no change."""

from support.visit import Scenarios

scenarios = Scenarios(__file__)


def test_only_what_a_call_or_a_change_touches_is_read(visit):
    visit.open(state="awake")
    usual, large = (visit.call(scenarios.readsToFill, fields) for fields in (10, 100))
    assert usual["isFilled"]
    assert large["isFilled"]
    assert usual["reads"] < large["reads"] <= 10 * usual["reads"]

    usual, large = (visit.call(scenarios.readsForUnrelatedChanges, scale) for scale in (1, 10))
    assert usual == large > 0

    assert visit.call(scenarios.distantChanges) == {
        "label added": "id:One parentNode",
        "label's text": "id:Two parentNode",
        "id taken": "id parentNode",
        "id given back": "id:Two parentNode",
        "label removed": "id parentNode",
        "control added": "id parentNode far",
        "control disowned": "id parentNode",
        "fieldset disabled": "id parentNode",
        "legend displaced": "",
        "fieldset enabled": "id parentNode",
        "moved to a detached tree": None,
        "tree attached": "id parentNode",
        "change in the tree": "id",
        "tree detached": None,
    }
    assert visit.call(scenarios.fillWhileThePageRenders) == ["a=1&+b+=2&c=3&d=&e=", ["a", "b", "c", "d", "e"]]
    assert visit.console == []
