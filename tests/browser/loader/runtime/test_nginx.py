"""The bundle on Debian's nginx, with the settings and the media types that it is installed with."""

import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from support.visit import TAG, skip_snapshot

NGINX = Path("/usr/sbin/nginx")
IS_INSTALLED = NGINX.exists() and Path("/etc/nginx/sites-enabled").is_dir()
pytestmark = pytest.mark.skipif(not IS_INSTALLED, reason="Debian's nginx is not installed")

CALL = """async () => {
  navigator.modelContext.registerTool({name: "greet", description: "Greets.", execute: () => "Hello"});
  return (await navigator.modelContext.callTool({name: "greet", arguments: {}})).content[0].text;
}"""


def configuration(port):
    """Return the stock nginx.conf with its files under the prefix, and one site in place of the system's."""
    site = f"""
        log_format sizes '$uri $bytes_sent';
        server {{ listen 127.0.0.1:{port}; root site; access_log sizes.log sizes; }}
    """
    for kind in ("client_body", "fastcgi", "proxy", "scgi", "uwsgi"):
        site += f"{kind}_temp_path temporary;\n"
    stock = Path("/etc/nginx/nginx.conf").read_text()
    # Started by root, the workers would change to a user that cannot read the test's folder.
    stock = stock.replace("user www-data;", "user root;")
    stock = re.sub(r"/run/|/var/log/nginx/|include /etc/nginx/conf\.d/.*", "", stock)
    text, replaced = re.subn(r"include /etc/nginx/sites-enabled/.*", site, stock)
    assert replaced == 1
    return text


@pytest.fixture
def nginx(bundle, tmp_path):
    """The process and its address. It serves `tmp_path/site`, which has the bundle."""
    shutil.copytree(bundle, tmp_path / "site/webmcp")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        port, descriptor = listener.getsockname()[1], listener.fileno()
        (tmp_path / "nginx.conf").write_text(configuration(port))
        command = [NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off;"]
        # nginx inherits the socket that this variable names, so requests can be sent before it is ready.
        process = subprocess.Popen(command, env={"NGINX": f"{descriptor};"}, pass_fds=[descriptor])
    with process:
        yield process, f"http://127.0.0.1:{port}"
        process.terminate()


def test_python_starts_within_its_budget_and_the_module_loads(page, nginx, tmp_path):
    process, origin = nginx
    (tmp_path / "site/index.html").write_text(TAG)
    (tmp_path / "site/empty.html").write_text("")
    skip_snapshot(page)
    page.goto(origin)
    assert page.evaluate(CALL) == "Hello"

    page.goto(f"{origin}/empty.html")
    load = "(name) => import(`/webmcp/${name}`).then((module) => typeof module.start, (error) => error.name)"
    assert page.evaluate(load, "webmcp.mjs") == "TypeError"
    assert page.evaluate(load, "webmcp.module.js") == "function"

    process.send_signal(signal.SIGQUIT)
    process.wait()
    first_page = (tmp_path / "sizes.log").read_text().partition("/empty.html")[0]
    sent = [line.split() for line in first_page.splitlines()]
    assert len(sent) == len(dict(sent))
    assert 5e6 < sum(int(size) for _, size in sent) <= 6.5e6
