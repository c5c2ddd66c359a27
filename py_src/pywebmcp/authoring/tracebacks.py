"""Formats a traceback from where the author's code begins."""

import traceback

from ..core.advice import advice_for


def render(error: BaseException) -> str:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith("pywebmcp."):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    return f"{text}\n{hint}" if (hint := advice_for(error)) else text
