"""Runs a web framework's own server, and reads the code that the README and the guides show."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.request import Request, urlopen

from .site import ROOT


def named_blocks(markdown):
    """Return the code blocks whose first line is a comment that names them."""
    pattern = r"```(?:python|html|yaml)\n(?:#|<!--) (.*?)(?: -->)?\n(.*?)```"
    return dict(re.findall(pattern, markdown, re.DOTALL))


MANUAL = "".join((ROOT / name).read_text("utf-8") for name in ("README.md", "docs/frameworks.md"))
SNIPPETS = named_blocks(MANUAL)


@contextmanager
def server(*arguments, cwd, env=None):
    """Run Python with these arguments, and yield the first address that it prints."""
    line = [sys.executable, "-u", *arguments]
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=cwd, env=env
    ) as process:
        # A server stops if nobody reads its log.
        reader = threading.Thread(target=process.stdout.read)
        try:
            output = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", output)):
                printed = process.stdout.readline()
                assert printed, output
                output += printed
            reader.start()
            yield address[0]
        finally:
            process.terminate()
            if reader.is_alive():
                reader.join()


def headers_of(url):
    with urlopen(Request(url, method="HEAD", headers={"Accept-Encoding": "gzip"})) as response:
        return response.headers
