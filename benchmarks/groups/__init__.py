"""Each group is a module with a `TITLE`, and a `run(bench)` that returns its rows of the table."""

DEFAULT_GROUPS = [
    "no_agent",
    "first_visit",
    "first_result",
    "python_first_result",
    "agent",
    "polyfill",
    "calls",
    "frames",
]
GROUPS = [
    *DEFAULT_GROUPS,
    "threads",
    "validation_growth",
    "form_growth",
    "backend_first_result",
    "endpoint",
    "storage",
]
