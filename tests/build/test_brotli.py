"""The brotli copies that a wheel holds, as the tag helpers serve them. Here they are at a quick quality."""

import gzip
import subprocess

import pytest

from pywebmcp.backend import static_files
from pywebmcp.backend.static_files import runtime_paths, serve
from runtime_build.brotli import write_brotli_copies

DECODE = "process.stdout.write(zlib.brotliDecompressSync(fs.readFileSync(0)))"


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    runtime_paths()
    folder = tmp_path_factory.mktemp("brotli")
    (folder / "outdated.br").touch()
    write_brotli_copies(folder, quality=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(static_files, "BROTLI", folder)
        yield folder


def test_each_copy_is_served_and_has_its_files_content(copies):
    bodies = set()
    for path, file in runtime_paths().items():
        _, headers, body = serve(path, "gzip, deflate, br, zstd")
        if headers.get("Content-Encoding") == "br":
            bodies.add(body)
            decoded = subprocess.run(
                ["node", "-e", DECODE], input=body, capture_output=True, check=True
            ).stdout
            unpack = gzip.decompress if path.endswith(".bin") else bytes
            assert unpack(decoded) == unpack(file.read_bytes())
    assert bodies == {copy.read_bytes() for copy in copies.iterdir()}


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("BR;q=0.5", "br"), ("gzip", "gzip"), ("br;q=0, gzip", "gzip"), ("br; q=0.0", None), ("", None)],
)
def test_brotli_goes_only_to_those_who_accept_it(copies, accepted, encoding):
    assert serve("webmcp.js", accepted).headers.get("Content-Encoding") == encoding


def test_a_python_tool_answers_from_the_copies(copies, site, page, webmcp):
    for path in runtime_paths():
        _, headers, body = serve(path, "gzip, br")
        site.add(f"/served/{path}", body, headers)
    site.add("/tools.py", "from pywebmcp import tool\n@tool\ndef double(n: int) -> int:\n    return 2 * n")
    responses = []
    page.on("response", lambda response: responses.append(response))
    page.goto(site.add("/", '<script src="/served/webmcp.js" data-webmcp-python="/tools.py"></script>'))
    assert webmcp.call("double", n=21).data == {"result": 42}
    in_brotli = {
        each.url.split("/")[-1] for each in responses if each.headers.get("content-encoding") == "br"
    }
    assert {"pyodide.plain.wasm", "start.bin", "authoring.bin"} <= in_brotli
