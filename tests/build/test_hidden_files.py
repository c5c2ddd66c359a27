"""The demo's server keeps hidden files to itself, however a request names them."""

import re
import socket
import threading

import pytest

from pywebmcp.devtools.builder.files import write_tree
from pywebmcp.devtools.builder.output import Bundle
from pywebmcp.devtools.demo import server as demo

HIDDEN = ["site/.env", "site/.git/config", "site/sub/.env", "site/.well-known/.env", "shared/.env"]
PUBLIC = ["site/a.b.txt", "site/<b>&é #.txt", "site/.well-known/id", "shared/data.txt"]
LINKS = {
    "env.txt": ".env",
    "git": ".git",
    ".alias": "a.b.txt",
    "home/index.html": "../.env",
    "shared": "../shared",
    "outside.txt": "../shared/.env",
    "node_modules/lib": ".pnpm/lib",
    "loop": "loop",
}


@pytest.fixture(scope="module")
def send(tmp_path_factory):
    """Send a request line as it is, and return the status and the body."""
    root = tmp_path_factory.mktemp("hidden") / ".projects"
    public = [*PUBLIC, "site/node_modules/.pnpm/lib/index.js"]
    write_tree(root, dict.fromkeys(HIDDEN, b"secret") | dict.fromkeys(public, b"public"))
    (root / "site/home").mkdir()
    for name, target in LINKS.items():
        (root / "site" / name).symlink_to(target)

    def send(method, target):
        with socket.create_connection(server.server_address) as connection:
            connection.sendall(f"{method} {target} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
            with connection.makefile("rb") as response:
                head, _, body = response.read().partition(b"\r\n\r\n")
        return int(head.split()[1]), body.decode()

    with demo.listen(root / "site", Bundle(), 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield send
        server.shutdown()


@pytest.mark.parametrize(
    "target",
    r"""
    .env %2eenv ./.env x:.env ?/../.env /.env //.env /%2Eenv /%2f.env /.env?x /.env#x /.env/ /sub/.env
    /sub%2F.env /sub/../.env /sub\.env /sub%5c.env \.env .git/config .git .git/ /.git /.git/ /.well-known/.env
    /.well-known/../.env /webmcp/../.env /../shared/data.txt http://localhost/.env http://[ /a%00 /%ed%a0%80
    /env.txt /git /git/ /git/config /.alias /home/ /home/index.html /shared/.env /outside.txt /loop
    /node_modules/.pnpm/lib/index.js
    """.split(),  # noqa: SIM905
)
def test_a_hidden_file_or_a_malformed_path_is_not_found(send, target):
    assert send("GET", target)[0] == send("HEAD", target)[0] == 404


@pytest.mark.parametrize(
    "target",
    ["/a.b.txt", "/a.b.txt?/.x", "/.well-known/id", "/shared/data.txt", "/node_modules/lib/index.js"],
)
def test_other_files_are_served(send, target):
    assert send("GET", target) == (200, "public")


def test_a_listing_has_only_what_is_served(send):
    links = {name: href for href, name in re.findall(r'href="(.*?)">(.*?)<', send("GET", "/")[1])}
    awkward = "&lt;b&gt;&amp;é #.txt"
    assert list(links) == [
        ".well-known/",
        awkward,
        "a.b.txt",
        "home/",
        "loop",
        "node_modules/",
        "shared/",
        "sub/",
    ]
    assert send("GET", f"/{links[awkward]}") == (200, "public")
    assert ".env" not in send("GET", "/sub/")[1] + send("GET", "/shared/")[1]
