"""`--tools`: the packages that a tools file asks for."""

import pytest

from pywebmcp.devtools.builder.dependencies import resolve
from pywebmcp.devtools.builder.errors import BuildError
from pywebmcp.devtools.cli import main
from support.wheels import asking_for, make_wheel


@pytest.fixture
def wheels_for(tmp_path):
    def wheels_for(*requirements):
        tools = tmp_path / "tools.py"
        tools.write_text(asking_for(*requirements))
        required = resolve([tools])
        return {text: sorted(wheel.filename for wheel in required[text]) for text in requirements}

    return wheels_for


def test_markers_and_extras_are_evaluated_for_the_browser(index, wheels_for):
    requires = [
        "web; sys_platform == 'emscripten' and extra == 'more'",
        "desktop; sys_platform != 'emscripten'",
        "backport; python_version < '3.14'",
        "unrequested; extra == 'other'",
        "pydantic>=2",
    ]
    make_wheel(index, "top", requires=requires)
    make_wheel(index, "web", requires=["top"], tag="cp314-cp314-pyemscripten_2026_0_wasm32")
    assert wheels_for("Top[more]", "jsonschema") == {
        "Top[more]": ["top-1.0-py3-none-any.whl", "web-1.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"],
        "jsonschema": [],
    }


def test_one_version_is_chosen_for_all_requirements(index, wheels_for):
    make_wheel(index, "shared", "1.0")
    make_wheel(index, "shared", "2.0")
    older = ["shared-1.0-py3-none-any.whl"]
    assert wheels_for("shared", "shared<2") == {"shared": older, "shared<2": older}


def test_an_older_version_is_taken_if_the_newest_conflicts(index, versions_for):
    make_wheel(index, "top", "1.0", requires=["pydantic>=2", "mcp[cli]>=1", "FastMCP", "mcp_types"])
    make_wheel(index, "top", "2.0", requires=["pydantic<2"])
    assert versions_for("top") == {"top": "1.0"}


def test_a_conflict_names_both_sides(index, versions_for):
    make_wheel(index, "shared", "1.0")
    newer = make_wheel(index, "shared", "2.0")
    with pytest.raises(BuildError, match=r"(?s)No versions .* needs shared>=2.* needs shared<2"):
        versions_for("shared>=2", "shared<2")
    with pytest.raises(BuildError, match=r"needs file:.*, but shared<2 is asked for elsewhere"):
        versions_for(f"shared @ {newer.as_uri()}", "shared<2")


def test_a_package_with_no_wheel_for_the_browser_fails_by_name(index, wheels_for):
    make_wheel(index, "top", requires=["native"])
    make_wheel(index, "native", tag="cp314-cp314-manylinux2014_x86_64")
    with pytest.raises(BuildError, match=r"top, for .*tools.py, needs native, and pip found no wheel"):
        wheels_for("top")


@pytest.mark.parametrize(
    ("requirement", "message"),
    [("pydantic<2", "needs pydantic<2, but the bundle holds pydantic 2"), ("--pre a", 'asks for "--pre a"')],
)
def test_a_requirement_that_cannot_be_met_is_explained(index, wheels_for, requirement, message):
    with pytest.raises(BuildError, match=message):
        wheels_for(requirement)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (['requires-python = "<3.13"'], r'tools.py has requires-python = "<3.13", but a page runs Python 3'),
        (['requires-python = "3.12"'], 'which is not like ">=3.11"'),
        (
            ["[tool.uv.sources]", 'Top = {path = "../top"}'],
            r"needs top, which \[tool.uv.sources\] in .*tools.py",
        ),
    ],
)
def test_a_setting_of_the_block_is_not_ignored(index, tmp_path, lines, message):
    make_wheel(index, "top")
    block = ["/// script", 'dependencies = ["top"]', *lines, "///"]
    (tmp_path / "tools.py").write_text("".join(f"# {line}\n" for line in block))
    with pytest.raises(BuildError, match=message):
        resolve([tmp_path / "tools.py"])


def test_a_missing_or_broken_tools_file_is_named(tmp_path, capsys):
    tools, out = tmp_path / "tools.py", tmp_path / "out"
    assert main(["build", str(out), "--tools", str(tools)]) == 1
    assert f"{tools} is not a file" in capsys.readouterr().err
    tools.write_text("# /// script\n# dependencies = [\n# ///\n")
    assert main(["build", str(out), "--tools", str(tools)]) == 1
    assert f"{tools}, line 1" in capsys.readouterr().err
    assert not out.exists()
