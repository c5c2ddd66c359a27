"""`--package`, and the demo's builds after an edit."""

import io
import zipfile

import pytest

from pywebmcp.devtools.builder.errors import BuildError
from pywebmcp.devtools.builder.files import write_tree
from pywebmcp.devtools.builder.own_packages import read_packages
from support.wheels import make_wheel

PROJECT = b'[project]\nname = "My-Shop"\nversion = "1.2"\n'
CLUTTER = [".env", ".git/config", "__pycache__/a.pyc", "env/pyvenv.cfg", "env/lib/site.py"]


@pytest.mark.parametrize(
    ("inside", "given"),
    [("", "shop"), ("", ""), ("src/", ""), ("src/", "src")],
    ids=["package", "flat project", "src project", "src folder"],
)
def test_a_folder_gives_its_code_and_data_only(bundle, tmp_path, inside, given):
    wanted = ["shop/__init__.py", "shop/data/a,b.csv"]
    files = [inside + name for name in [*wanted, *CLUTTER, *(f"shop/{name}" for name in CLUTTER)]]
    write_tree(tmp_path, dict.fromkeys([*files, "tests/__init__.py"], b"") | {"pyproject.toml": PROJECT})
    [wheel] = read_packages([tmp_path / given])
    names = zipfile.ZipFile(io.BytesIO(wheel.content)).namelist()
    assert [name for name in names if ".dist-info/" not in name] == wanted


def test_own_packages_replace_the_index_and_bring_their_dependencies(index, tmp_path, versions_for):
    for name in ("my_shop", "needed", "extra", "single"):
        make_wheel(index, name, "9.0")
    dependencies = (
        b'dependencies = ["needed", "mcp"]\noptional-dependencies.more = ["extra; os_name == \'posix\'"]'
    )
    write_tree(tmp_path, {"p/pyproject.toml": PROJECT + dependencies, "p/my_shop.py": b"", "single.py": b""})
    packages = [tmp_path / "p", tmp_path / "single.py", make_wheel(tmp_path, "built")]
    expected = {"my-shop": "1.2", "needed": "9.0", "extra": "9.0", "single": "0", "built": "1.0"}
    assert versions_for("my_shop[more]", "single>=2", packages=packages) == expected
    with pytest.raises(BuildError, match=r"needs my-shop>=2, but --package .* holds my-shop 1\.2"):
        versions_for("my-shop>=2", packages=packages)


@pytest.mark.parametrize(
    ("files", "given", "message"),
    [
        ({}, "missing", "does not exist"),
        ({"a/notes.txt": b""}, "a", "holds no Python package"),
        ({"a.tar.gz": b""}, "a.tar.gz", "is not a folder, a .py file or a wheel"),
        ({"a-1-py3-none-any.whl": b""}, "a-1-py3-none-any.whl", "is not a valid wheel"),
        ({"my-tools.py": b""}, "my-tools.py", 'cannot import "my-tools.py"'),
        ({"a/__init__.py": b"", "a/fast.so": b""}, "a", r"native code \(a/fast.so\)"),
        ({"json.py": b""}, "json.py", "the standard library already provides"),
        ({"attr/__init__.py": b""}, "attr", "the bundle already provides"),
        ({"a/setup.py": b"", "a/a.py": b""}, "a", "Build a wheel of it"),
        (
            {"pyproject.toml": PROJECT + b'requires-python = "<3.13"', "my_shop.py": b""},
            "",
            "a page runs Python",
        ),
        ({"a/pyproject.toml": b"["}, "a", "is not valid TOML"),
    ],
)
def test_a_mistake_is_explained(bundle, tmp_path, files, given, message):
    write_tree(tmp_path, files)
    with pytest.raises(BuildError, match=message):
        read_packages([tmp_path / given])


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("p/pyproject.toml", b'[tool.uv.sources]\nPricing = {path = "../pricing"}'),
        ("p/pyproject.toml", b"""[tool.uv.sources]\npricing = [{index = "a", marker = "os_name != 'nt'"}]"""),
        ("p/pyproject.toml", b'[tool.poetry.dependencies]\npricing = {source = "private"}'),
        ("pyproject.toml", b"[tool.uv.workspace]\n[tool.uv.sources]\npricing = {workspace = true}"),
    ],
)
def test_a_package_with_its_own_source_never_comes_from_the_index(
    index, tmp_path, versions_for, file, settings
):
    make_wheel(index, "pricing", "99")
    files = {
        "p/pyproject.toml": PROJECT + b'dependencies = ["pricing"]\n',
        "p/my_shop.py": b"",
        "pricing.py": b"",
    }
    write_tree(tmp_path, files | {file: files.get(file, b"") + settings})
    with pytest.raises(BuildError, match=r"needs pricing, which \[tool\..* Give its folder or its wheel"):
        versions_for(packages=[tmp_path / "p"])
    assert versions_for(packages=[tmp_path / "p", tmp_path / "pricing.py"]) == {
        "my-shop": "1.2",
        "pricing": "0",
    }


def test_a_source_that_a_page_does_not_need_is_accepted(index, tmp_path, versions_for):
    make_wheel(index, "needed")
    settings = b"""requires-python = ">=3.11"
        dependencies = ["needed", "pywebmcp"]
        [tool.uv.sources]
        linter = {path = "../linter"}
        pywebmcp = {path = "../pywebmcp"}
        needed = {path = "../needed", marker = "sys_platform == 'linux'"}"""
    write_tree(tmp_path, {"p/pyproject.toml": PROJECT + settings, "p/my_shop.py": b""})
    assert versions_for(packages=[tmp_path / "p"]) == {"my-shop": "1.2", "needed": "1.0"}


def test_a_wheel_for_another_python_is_refused(tmp_path):
    with pytest.raises(BuildError, match='requires-python = "<3", but a page runs Python'):
        read_packages([make_wheel(tmp_path, "old", headers=["Requires-Python: <3"])])


def test_a_native_wheel_is_refused(tmp_path):
    with pytest.raises(BuildError, match="is built for another platform"):
        read_packages([make_wheel(tmp_path, "fast", tag="cp314-cp314-manylinux2014_x86_64")])
