"""The files that the README tells a user to save."""

import re

from support.site import ROOT

SAVED_FILE = re.compile(r"Save this as `(\S+)`.*?```\w+\n(.*?)```", re.DOTALL)


def save_readme_files(folder):
    (folder / "site").mkdir()
    for name, content in SAVED_FILE.findall((ROOT / "README.md").read_text("utf-8")):
        (folder / name).write_text(content, "utf-8")
