"""Finding the browser, and saying why it did not start."""

import ntpath
import os
import shutil
import subprocess
import sys

import pytest

from pywebmcp.devtools.bridge import chrome
from support.bridge import COMMAND


@pytest.mark.parametrize(
    ("environment", "folder"),
    [
        ({}, r"C:\Program Files"),
        ({"SYSTEMDRIVE": "D:"}, r"D:\Program Files (x86)"),
        ({"USERPROFILE": r"C:\Users\me"}, r"C:\Users\me\AppData\Local"),
    ],
)
def test_chrome_is_found_on_windows_with_few_environment_variables(monkeypatch, environment, folder):
    installed = rf"{folder}\Google\Chrome\Application\chrome.exe"
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(os, "environ", environment)
        windows.setattr(os, "path", ntpath)
        windows.setattr(shutil, "which", lambda path: path if path == installed else None)
        found = chrome.find(None)
    assert found == installed


def test_a_profile_that_cannot_be_written_is_not_said_to_be_in_use(tmp_path):
    # What a confined Chromium prints for a folder that only others can write to.
    browser = tmp_path / "chromium"
    browser.write_text(
        '#!/bin/sh\necho "Failed to create /p/SingletonLock: Permission denied (13)" >&2\n'
        'echo "Failed to create a ProcessSingleton for your profile directory." >&2\nexit 21\n'
    )
    browser.chmod(0o700)
    (page := tmp_path / "page.html").touch()
    for profile, message in [(tmp_path / "profile", "It cannot write to"), (page / "x", "cannot be written")]:
        command = [COMMAND, "list", page, "--browser", browser, "--profile", profile]
        assert message in subprocess.run(command, capture_output=True, text=True).stderr
