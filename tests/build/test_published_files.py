"""What visitors can read of the user's own packages."""

import subprocess

import pytest

from pywebmcp.devtools.builder.errors import BuildError
from pywebmcp.devtools.builder.files import write_tree
from pywebmcp.devtools.builder.output import Bundle
from pywebmcp.devtools.builder.own_packages import read_packages
from support.site import ROOT
from support.wheels import make_wheel

pytestmark = pytest.mark.usefixtures("bundle")

FILES = [
    "__init__.py",
    "local.py",
    "db.sqlite3",
    "a b.txt",
    "data/a.csv",
    "data/db.sqlite3",
    "data/deep/b.csv",
]
KEY_BODY = b"A" * 64


def published(path):
    [wheel] = read_packages([path])
    return [name for name in wheel.files() if ".dist-info/" not in name]


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def shop(tmp_path):
    write_tree(tmp_path / "site/shop", dict.fromkeys(FILES, b""))
    return tmp_path / "site/shop"


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("local.py\n*.sqlite3", ""),
        ("\ufeff/shop/local.py\r\n/db.sqlite3\r\na b.txt  \r\n", ""),
        ("*.csv", "!data/a.csv"),
        ("*.sqlite3", "!data/"),
        ("data/", "!data/a.csv"),
        ("*\n!*/\n!*.py", "/local.py"),
        ("shop/data/**\n!shop/data/a.csv", ""),
        ("", "data/**/\n**/db.*"),
        ("", "data/*\n!data/deep"),
        ("# local.py\n!\n[z-a]\nlocal.py/\n*.sqlite[0-9]", ""),
    ],
)
def test_what_git_ignores_is_left_out_even_without_git(shop, monkeypatch, outer, inner):
    write_tree(shop.parent, {".gitignore": outer.encode(), "shop/.gitignore": inner.encode()})
    without_repository = published(shop)
    git(shop.parent, "init")
    listed = git(shop.parent, "ls-files", "--others", "--exclude-standard").splitlines()
    expected = [name for name in listed if not name.endswith(".gitignore")]
    assert len(expected) < len(FILES)
    monkeypatch.setenv("PATH", "")
    assert sorted(without_repository) == sorted(published(shop)) == sorted(expected)


def test_a_repository_has_its_own_excludes_and_none_from_above(shop, tmp_path):
    git(shop.parent, "init")
    git(shop.parent, "config", "core.excludesFile", tmp_path / "mine")
    write_tree(tmp_path, {".gitignore": b"*", "mine": b"data\n*.txt", "site/.git/info/exclude": b"local.py"})
    assert published(shop) == ["shop/__init__.py", "shop/db.sqlite3"]


def test_a_folder_that_is_named_is_used_though_it_is_ignored(shop, tmp_path):
    write_tree(tmp_path, {".gitignore": b"site/\nshop\ndata\n*.txt\n*.sqlite3"})
    assert published(shop) == ["shop/__init__.py", "shop/local.py"]


def test_a_link_only_repeats_what_is_published(tmp_path, capsys):
    files = ["outside/a.py", "p/.env", "p/deploy.txt", "p/src/shop/.hidden/a", "p/src/shop/ignored"]
    files += ["p/src/shop/__init__.py", "p/src/shop/data/a.csv", "p/src/shop/data/ignored"]
    write_tree(tmp_path, dict.fromkeys(files, b"") | {".gitignore": b"ignored"})
    shop = tmp_path / "p/src/shop"
    refused = ["../../.env", "../../deploy.txt", "../../../outside", ".hidden/a", "ignored", "."]
    for number, target in enumerate(["data/a.csv", "data", "missing", "link3", *refused]):
        (shop / f"link{number}").symlink_to(target)
    (shop.parent / "other").symlink_to(tmp_path / "outside")
    assert published(tmp_path / "p") == [
        "shop/__init__.py",
        "shop/data/a.csv",
        "shop/link0",
        "shop/link1/a.csv",
    ]
    assert capsys.readouterr().err.count("it links to something") == len(refused) + 1
    assert published(shop.parent / "other") == ["other/a.py"]


@pytest.mark.parametrize("out", ["", "static/webmcp"])
def test_an_earlier_bundle_in_the_package_is_left_out(shop, out):
    before = published(shop)
    earlier = Bundle()
    earlier.add("start.bin", b"")
    for name in ("webmcp.js", "webmcp.mjs", "webmcp.module.js", "webmcp.d.ts", "webmcp.module.d.ts"):
        earlier.add_entry(name, b"")
    earlier.write(shop / out)
    assert published(shop) == before


def test_the_build_prints_what_is_readable_and_what_is_left_out(shop, capsys):
    write_tree(shop, {".gitignore": b"local.py"})
    names = published(shop)
    printed = capsys.readouterr().err
    assert f"Left out {shop / 'local.py'}: {shop / '.gitignore'} ignores it." in printed
    assert f"Every visitor can read these files of --package {shop}:\n  " + "\n  ".join(names) in printed


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("prod.env", b"TOKEN=1"),
        ("local_settings.py", b"DEBUG = True"),
        ("conf/base.py", b'DATABASES = {\n    "default": {}}'),
        ("config.py", b'class Config:\n    SECRET_KEY = os.environ.get("KEY") or "dev"'),
        ("app.py", b'app.config["SECRET_KEY"] = "dev"'),
        ("app.py", b'class Settings(BaseSettings):\n    secret_key: str = "dev"'),
        ("config.yml", b"SECRET_KEY: dev"),
        ("id_ed25519", b"-----BEGIN OPENSSH PRIVATE KEY-----\n" + KEY_BODY),
        ("account.json", b'{"private_key": "-----BEGIN PRIVATE KEY-----\\n' + KEY_BODY),
        ("client.p12", b"0"),
        ("site.db", b'SQLite format 3\0\nCREATE TABLE "django_session" ('),
    ],
)
def test_settings_and_keys_are_refused(shop, name, content):
    write_tree(shop, {name: content})
    with pytest.raises(BuildError, match=f"shop/{name} holds a (server's|private key)"):
        published(shop)


def test_files_that_only_resemble_them_are_published(shop):
    files = {
        "settings.py": b"PAGE_SIZE = 20\nDATABASES = ['sqlite']\nsecret_key = settings.SECRET_KEY",
        "pem.py": b'HEADER = "-----BEGIN PRIVATE KEY-----"',
        "public.pem": b"-----BEGIN PUBLIC KEY-----\n" + KEY_BODY,
        "products.db": b"SQLite format 3\0",
    }
    write_tree(shop, files)
    assert set(published(shop)) == {f"shop/{name}" for name in [*FILES, *files]}


def test_the_example_shop_is_refused_for_its_settings():
    with pytest.raises(BuildError, match=r"shop/settings\.py holds a server's settings"):
        published(ROOT / "examples/shop/shop")


def test_a_wheel_is_checked_too(tmp_path, versions_for):
    wheel = make_wheel(tmp_path, "config", source="SECRET_KEY = 'dev'")
    with pytest.raises(BuildError, match=r"config\.py holds a server's settings"):
        published(wheel)
    with pytest.raises(BuildError, match=r"config\.py holds a server's settings"):
        versions_for(f"config @ {wheel.as_uri()}")


def test_a_url_among_the_requirements_is_not_published(tmp_path):
    private = "private @ https://token@example.invalid/private.whl"
    project = f'[project]\nname = "shop"\nversion = "1"\noptional-dependencies.dev = ["{private}"]'
    write_tree(tmp_path, {"p/pyproject.toml": project.encode(), "p/shop.py": b""})
    tag = "cp314-cp314-pyemscripten_2026_0_wasm32"
    built = make_wheel(tmp_path, "built", requires=[f'{private} ; extra == "dev"', "kept"], tag=tag)
    wheels = read_packages([tmp_path / "p", built])
    for wheel in wheels:
        assert wheel.requires[0] == f'{private} ; extra == "dev"'
        assert b"token" not in b"".join(wheel.files().values())
    assert tag.encode() in wheels[1].files()["built-1.0.dist-info/WHEEL"]
    assert b"Requires-Dist: kept" in wheels[1].files()["built-1.0.dist-info/METADATA"]
