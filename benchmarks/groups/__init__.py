"""Each group is a module with a `TITLE`, and a `run(bench)` that returns its rows of the table."""

GROUPS = [
    "no_agent",
    "first_result",
    "threads",
    "calls",
    "results",
    "listing",
    "validation_growth",
    "form_growth",
    "first_visit",
    "backend_first_result",
    "endpoint",
]
