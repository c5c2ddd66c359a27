"""No cost of forms grows faster than its input, and reading less misses no change."""

from support.visit import Scenarios

scenarios = Scenarios(__file__)


def test_the_reads_to_fill_a_form_grow_no_faster_than_its_fields(awake):
    usual, large = (awake.call(scenarios.readsToFill, fields) for fields in (10, 100))
    assert usual["isFilled"]
    assert large["isFilled"]
    assert usual["reads"] < large["reads"] <= 10 * usual["reads"]


def test_an_unrelated_change_costs_the_same_on_a_larger_page(awake):
    usual, large = (awake.call(scenarios.readsForUnrelatedChanges, scale) for scale in (1, 10))
    assert usual == large > 0


def test_a_change_outside_a_form_reaches_its_schema(awake):
    assert awake.call(scenarios.distantChanges) == {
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
    assert awake.console == []


def test_a_form_is_filled_while_the_page_replaces_its_controls(awake):
    assert awake.call(scenarios.fillWhileThePageRenders) == ["a=1&+b+=2&c=3&d=&e=", ["a", "b", "c", "d", "e"]]
    assert awake.console == []
