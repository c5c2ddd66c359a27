"""Each group is a module with a `TITLE`, and a `run(bench)` that returns its rows of the table."""

GROUPS = ["no_agent", "first_result", "browser_agent", "calls", "results", "listing", "first_visit"]
