import subprocess
import sys

import pytest

import pywebmcp


def test_importing_the_package_does_not_import_pydantic():
    code = "import sys, pywebmcp; pywebmcp.ToolError; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_every_public_name_resolves_and_no_other_does():
    names = [getattr(pywebmcp, name).__name__.removeprefix("pywebmcp.") for name in dir(pywebmcp)]
    assert names == sorted(pywebmcp.__all__)
    with pytest.raises(AttributeError, match="has no attribute 'tools'"):
        _ = pywebmcp.tools


def test_install_says_that_it_needs_a_page():
    with pytest.raises(RuntimeError, match="runs only in Pyodide"):
        pywebmcp.install()
