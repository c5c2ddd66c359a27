"""The polyfill's `executeTool` of a Python tool or a form. `loader/execution/` has the standard's steps."""

from typing import Any

from ..core.call import Call
from ..core.pipeline import Pipeline
from ..core.registry import Entry
from ..core.results import standard_text, text_result
from .invocations import TextCaller


def as_text(outcome: Any) -> Any:
    return outcome if isinstance(outcome, Exception) else standard_text(outcome)


def execute(pipeline: Pipeline, entry: Entry, arguments: Any, call: Call) -> None:
    def finish(outcome: Any) -> None:
        if isinstance(outcome, Exception) and entry.source == "python":
            # The browser's own agent gets the same, because Chromium drops the message of a rejection.
            outcome = text_result(str(outcome), is_error=True)
        call.finish(as_text(outcome))

    execution = Call(TextCaller(), finish)
    call.on_cancel(execution.cancel)
    execution.start(lambda: pipeline.execute(entry, entry.key, arguments, execution))
