"""A script is the same wherever its sources and the build's temporary files are."""

import shutil
import tempfile

import pytest

from runtime_build.scripts import bundle_script
from runtime_build.sources import LOADER
from support.projects import write_project_configuration


@pytest.mark.parametrize(("entry", "format"), [("classic.js", "iife"), ("module.js", "esm")])
def test_a_surrounding_project_does_not_change_a_script(entry, format, tmp_path, monkeypatch):
    expected = bundle_script(LOADER, entry, format)
    write_project_configuration(tmp_path)
    shutil.copytree(LOADER, tmp_path / "loader")
    # Another input, so that the result does not come from the cache.
    (tmp_path / "loader/unused.js").write_text(str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert bundle_script(tmp_path / "loader", entry, format) == expected


def test_the_classic_script_is_in_strict_mode(bundle):
    assert (bundle / "webmcp.js").read_bytes().startswith(b'"use strict";')
