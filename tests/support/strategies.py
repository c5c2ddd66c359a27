"""Hypothesis strategies."""

from hypothesis import strategies as st


def json_values(*words):
    """Any JSON, in which these words often appear as keys and as text."""
    text = st.sampled_from(words) | st.text(max_size=5)
    leaves = (
        st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | text
    )
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=4),
        max_leaves=10,
    )
