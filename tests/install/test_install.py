"""What `make release` wrote works by itself, as does the git URL. `make test-install` runs this."""

import os
import py_compile
import shutil
import stat
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pywebmcp.core.version import VERSION
from pywebmcp.devtools.builder.files import digest, read_tree
from support.commands import demo
from support.inspector import Inspector, appear_as_a_person
from support.readme import save_readme_files
from support.site import ROOT

WHEEL = ROOT / f"release/pywebmcp-{VERSION}-py3-none-any.whl"
SDIST = ROOT / f"release/pywebmcp-{VERSION}.tar.gz"
NPM_TARBALL = ROOT / f"release/pywebmcp-{VERSION}.tgz"
REPOSITORY = f"git+{ROOT.as_uri()}"
MAX_WHEEL_BYTES = 25_000_000
USERS_TEST = """
import pytest

@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {options!r}

def test_add(page, webmcp):
    page.goto("./")
    assert webmcp.call("add", a=2, b=3).data == dict(result=5)
"""

pytestmark = pytest.mark.timeout(600)


class Environment:
    """A new virtual environment. Its `variables` have an empty home folder, and no other program on PATH."""

    def __init__(self, folder):
        self.root, self.home = folder / "env", folder / "home"
        self.home.mkdir()
        subprocess.run([sys.executable, "-m", "venv", self.root], check=True)
        self.bin = self.root / "bin"
        self.packages = Path(sysconfig.get_path("purelib", "venv", {"base": self.root}))
        self.variables = {"PATH": str(self.bin), "HOME": str(self.home)}

    def install(self, *sources, path=None):
        """pip keeps its own settings, which name the index of the dependencies."""
        variables = os.environ | {"PATH": path or str(self.bin)}
        command = [self.bin / "pip", "install", *sources]
        return subprocess.run(
            command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )

    def restrict(self):
        """Make the installation read-only, and refuse it the network."""
        shutil.copy(Path(__file__).with_name("offline.py"), self.packages)
        py_compile.compile(self.packages / "offline.py")
        (self.packages / "offline.pth").write_text("import offline\n")
        for path in self.packages.rglob("*"):
            path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))

    def file_times(self):
        """Permissions do not stop root, so the test compares these too."""
        return {path: path.stat().st_mtime_ns for path in [*self.root.rglob("*"), *self.home.rglob("*")]}


def digests(folder):
    return {name: digest(content) for name, content in read_tree(folder).items()}


@pytest.fixture(scope="module")
def npm_package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    with tarfile.open(NPM_TARBALL) as archive:
        archive.extractall(folder, filter="data")
    return folder / "package"


def test_the_release_has_three_files_and_a_small_wheel():
    assert set(WHEEL.parent.iterdir()) == {WHEEL, SDIST, NPM_TARBALL}
    assert WHEEL.stat().st_size <= MAX_WHEEL_BYTES


def test_the_wheel_has_a_first_calls_files_in_brotli():
    with zipfile.ZipFile(WHEEL) as wheel:
        sizes = [file.file_size for file in wheel.infolist() if file.filename.endswith(".br")]
    assert 4e6 < sum(sizes) <= 6e6


@pytest.mark.parametrize("source", [WHEEL, SDIST], ids=["wheel", "sdist"])
def test_it_works_read_only_without_node_or_network(
    source, npm_package, tmp_path, page, browser_type_launch_args
):
    environment = Environment(tmp_path)
    installed = environment.install(source, "pytest-playwright", f"playwright=={version('playwright')}")
    assert installed.returncode == 0, installed.stdout
    environment.restrict()
    before = environment.file_times()
    save_readme_files(tmp_path)
    command = environment.bin / "pywebmcp"
    place = {"cwd": tmp_path, "env": environment.variables}

    subprocess.run([command, "build", "plain bundle"], check=True, **place)
    assert digests(tmp_path / "plain bundle").items() <= digests(npm_package).items()
    build = [command, "build", "site/webmcp", "--tools", "site/tools.py"]
    built = subprocess.run(build, check=True, capture_output=True, text=True, **place)
    assert "Recorded site/tools.py: tool add" in built.stderr

    with demo("site", command=command, **place) as url:
        appear_as_a_person(page)
        page.goto(url)
        inspector = Inspector(page)
        inspector.expect_state("Python is serving")
        expect(inspector.call("add", a="1200", b="34")).to_contain_text("1234")
        assert environment.file_times() == before

        # The browser needs a home folder, and Debian starts it with a script that needs other programs.
        browser_variables = {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"]}
        options = {**browser_type_launch_args, "env": browser_variables}
        (tmp_path / "test_site.py").write_text(USERS_TEST.format(options=options))
        pytest_command = [environment.bin / "python", "-B", "-m", "pytest", "test_site.py", "--base-url", url]
        subprocess.run(pytest_command, check=True, **place)


def test_the_git_url_needs_node_only_to_install(tmp_path):
    environment = Environment(tmp_path)
    (environment.bin / "git").symlink_to(shutil.which("git"))
    refused = environment.install(REPOSITORY)
    assert refused.returncode != 0
    assert "needs Node.js 18 or later" in refused.stdout
    assert "Traceback" not in refused.stdout

    installed = environment.install(REPOSITORY, path=os.environ["PATH"])
    assert installed.returncode == 0, installed.stdout
    environment.restrict()
    subprocess.run(
        [environment.bin / "pywebmcp", "build"], cwd=tmp_path, env=environment.variables, check=True
    )
    assert list(tmp_path.glob("dist/runtime/*/pyodide.asm.wasm"))


@pytest.mark.parametrize("has_tools_file", [False, True])
def test_the_npm_tarball_serves_a_page_of_another_origin(
    has_tools_file, npm_package, site, tmp_path, page, webmcp
):
    save_readme_files(tmp_path)
    html = (tmp_path / "site/index.html").read_text().replace('src="/', f'src="{site.other}/')
    if has_tools_file:
        site.add("tools.py", (tmp_path / "site/tools.py").read_text())
    else:
        html = html.replace('data-webmcp-python="tools.py"', "")
    site.bundle = npm_package
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(site.add("/", html))
    assert "My page" in webmcp.call("get_title").text
    if has_tools_file:
        assert webmcp.call("add", a=1200, b=34).data == {"result": 1234}
    assert not [url for url in requests if url.startswith(f"{site.origin}/webmcp/")]
