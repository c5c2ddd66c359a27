"""The page lists the forms of its frames, each of which has the tag."""

from harness import Bench, new_samples
from report import Row, compared

from .first_result import PAGE

TITLE = "Frames that have a form each"
COUNTS = {1: "List 1 frame", 10: "List 10 frames"}


def run(bench: Bench) -> list[Row]:
    samples = new_samples()
    bench.warm_up(bench.add_pages(*PAGE))
    # Ten frames take many seconds, so one visit must do.
    for count, label in COUNTS.items():
        for runtime in bench.builds:
            tag = bench.tag(runtime)
            with bench.visit(bench.add_page(tag, ["forms.js"])) as page:
                samples[runtime][label].append(page.evaluate("(args) => listFrames(...args)", [count, tag]))
    return [compared(label, "ms", samples, label) for label in COUNTS.values()]
