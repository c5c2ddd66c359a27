"""Starting Python: what it downloads, where the bundle may be, and every way in which a start can fail."""

import functools
import gzip
import threading

import pytest

from pywebmcp.devtools.builder.files import read_tree
from support.visit import PAGES, TAG, skip_snapshot

REGISTER = """() => { navigator.modelContext.registerTool({
  name: "double", description: "Doubles a number.", execute: ({n}) => String(2 * n),
  inputSchema: {type: "object", properties: {n: {type: "number"}}},
}) }"""
CALL = """() => navigator.modelContext.callTool({name: "double", arguments: {n: 4}})
  .then((result) => result.content[0].text, String)"""
START = "() => WebMCP.start().then(() => 'started', (error) => error instanceof Error && error.message)"


def largest_file(bundle, name):
    """Return the address and the content of a file of the bundle."""
    path = max(bundle.glob(f"runtime/*/{name}"), key=lambda path: path.stat().st_size)
    return f"/webmcp/{path.relative_to(bundle).as_posix()}", path.read_bytes()


def gzip_size(site, paths):
    return sum(len(gzip.compress((site.bundle / p.removeprefix("/webmcp/")).read_bytes(), 6)) for p in paths)


def test_a_visit_with_no_agent_stays_within_its_download_budget(site):
    assert gzip_size(site, ["/webmcp/webmcp.js"]) <= 11.2 * 1024


def test_each_kind_of_page_stays_within_its_download_budget(page, site):
    def fetched():
        paths = [path for path in site.requests if path.startswith("/webmcp/")]
        site.requests.clear()
        assert len(paths) == len(set(paths))
        return paths

    skip_snapshot(page)
    page.goto(site.add("/", TAG))
    page.evaluate(REGISTER)
    assert fetched() == ["/webmcp/webmcp.js"]
    loader = gzip_size(site, ["/webmcp/webmcp.js"])
    assert gzip_size(site, [largest_file(site.bundle, "boot.js")[0]]) <= 4 * 1024

    assert page.evaluate(CALL) == "8"
    started = loader + gzip_size(site, fetched())
    assert started <= 5.5e6

    page.evaluate("() => WebMCP.runPython('from pywebmcp import tool\\n@tool\\ndef one() -> int: return 1')")
    assert started + gzip_size(site, fetched()) <= 7.5e6


@functools.cache
def compressed(content):
    return gzip.compress(content, 6)


def serve_wasm(site, compress, has_length=True):
    """Serve the wasm files for any origin to cache, with those named in `compress` compressed."""

    def send(file, request):
        content = file.read_bytes()
        request.send_response(200)
        if file.name in compress:
            content = compressed(content)
            request.send_header("Content-Encoding", "gzip")
        if has_length:
            request.send_header("Content-Length", len(content))
        request.send_header("Content-Type", "application/wasm")
        request.send_header("Cache-Control", "max-age=3600")
        request.send_header("Access-Control-Allow-Origin", "*")
        request.end_headers()
        request.wfile.write(content)

    for file in site.bundle.glob("runtime/*/*.wasm"):
        site.add(largest_file(site.bundle, file.name)[0], functools.partial(send, file))


def wasm_requests(site):
    names = [path.rpartition("/")[2] for path in site.requests if path.endswith(".wasm")]
    site.requests.clear()
    return names


# Reports the address of the response that is compiled, which is empty if a script made the response.
COMPILED_URL = """() => new Promise((resolve) => {
  WebAssembly.compileStreaming = async (response) => {
    await response.arrayBuffer();
    resolve(response.url);
    return new Promise(() => {});
  };
  WebMCP.start();
})"""
PROBE, PLAIN, GZIP = "probe.wasm", "pyodide.plain.wasm", "pyodide.asm.wasm"


@pytest.mark.parametrize(
    ("origin", "compress", "has_length", "expected"),
    [
        ("origin", [], False, [PROBE, GZIP]),
        ("origin", [PROBE], True, [PROBE, PLAIN, GZIP]),
        ("other", [], True, [PROBE, GZIP]),
        ("other", [PROBE, PLAIN], True, [PROBE, PLAIN]),
        ("other", [PROBE, PLAIN], False, [PROBE, PLAIN]),
    ],
)
def test_the_plain_wasm_is_compiled_only_if_the_host_compresses_it(
    page, site, origin, compress, has_length, expected
):
    serve_wasm(site, compress, has_length)
    host = getattr(site, origin)
    url = site.add("/", f'<script src="{host}/webmcp/webmcp.js"></script>')
    compiled = host + largest_file(site.bundle, PLAIN)[0] if PLAIN in compress else ""
    page.goto(url)
    assert page.evaluate(COMPILED_URL) == compiled
    assert wasm_requests(site) == expected

    page.goto(url)
    assert page.evaluate(COMPILED_URL) == compiled
    assert PROBE not in wasm_requests(site)


def test_a_host_that_compresses_starts_python_within_the_budget(page, site):
    skip_snapshot(page)
    serve_wasm(site, [PROBE, PLAIN, GZIP])
    page.goto(site.add("/", TAG))
    page.evaluate(REGISTER)
    assert page.evaluate(CALL) == "8"
    assert gzip_size(site, [path for path in site.requests if path.startswith("/webmcp/")]) <= 5.5e6
    assert wasm_requests(site) == [PROBE, PLAIN]


@pytest.mark.parametrize("name", ["runtime.js", "boot.js", "pyodide.asm.js"])
def test_a_script_with_the_wrong_media_type_or_name_is_explained(page, site, name):
    path, content = largest_file(site.bundle, name)
    page.goto(site.add("/", TAG))
    for body, kind, status, causes in [
        (content, "text/plain", 200, ["media type is text/plain"]),
        (b"", "text/plain", 404, ["renamed or moved"]),
        ("<h1>Home</h1>", "text/html", 200, ["renamed or moved"]),
        ("syntax error", "text/javascript", 200, []),
    ]:
        url = site.add(path, body, {"Content-Type": kind}, status)
        message = page.evaluate(START)
        assert url in message
        assert [
            cause for cause in ("media type is text/plain", "renamed or moved") if cause in message
        ] == causes


def test_a_loader_that_a_bundler_moved_says_so(page, site):
    site.add("/assets/main.1a2b.js", (site.bundle / "webmcp.js").read_bytes())
    page.goto(site.add("/", '<script src="/assets/main.1a2b.js"></script>'))
    assert "renamed or moved" in page.evaluate(START)


def test_it_runs_from_a_path_on_another_origin_under_a_strict_policy(page, site):
    # This host does not send WebAssembly's MIME type, and the page has globals that Pyodide checks for.
    for name, content in read_tree(site.bundle).items():
        kind = "text/javascript" if name.endswith(".js") else "application/octet-stream"
        site.add(f"/a b/v2/{name}", content, {"Content-Type": kind, "Access-Control-Allow-Origin": "*"})
    site.add(
        "/tools.py", "import js, sqlite3, unittest, zipfile\njs.document.title = b'\\x82'.decode('cp437')"
    )
    policy = f"default-src 'none'; script-src 'nonce-n' 'wasm-unsafe-eval'; connect-src 'self' {site.other}"
    html = f"""<base href="/elsewhere/"><script nonce="n">function read() {{}} function load() {{}}</script>
        <script nonce="n" src="{site.other}/a b/v2/webmcp.js?v=2" data-webmcp-python="/tools.py"></script>"""
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.goto(site.add("/", html, {"Content-Security-Policy": policy}))
    assert page.evaluate(START) == "started"
    assert page.title() == "é"
    assert [line for line in problems if "has no record of" not in line] == []


@pytest.mark.parametrize(
    "name", ["boot.js", "safeguards.js", "pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "start.bin"]
)
def test_a_file_that_is_missing_or_damaged_is_named(page, site, name):
    path, content = largest_file(site.bundle, name)
    is_script = name.endswith(".js")
    faults = [
        ("404", b"", {}, 404),
        ("HTML page", "<!doctype html><h1>Home</h1>", {"Content-Type": "text/html"}, 200),
        (f"not {len(content)}", content[: len(content) // 2], {}, 200),
        ("", content[:100], {"Content-Length": len(content)}, 200),
        ("", bytes(len(content)), {}, 200),
    ]
    page.goto(site.add("/", TAG))
    for cause, body, headers, status in faults[:3] if is_script else faults:
        url = site.add(path, body, headers, status)
        message = page.evaluate(START)
        assert url in message
        assert is_script or cause in message


def test_after_a_failed_start_callers_get_errors_and_the_next_attempt_works(page, site):
    path, _ = largest_file(site.bundle, "start.bin")
    site.add(path, "<h1>Home</h1>", {"Content-Type": "text/html", "Cache-Control": "max-age=31536000"})
    page.goto(site.add("/", TAG))
    page.evaluate(REGISTER)
    assert path in page.evaluate(CALL)
    reply = page.evaluate(
        """() => new Promise((resolve) => {
          addEventListener("message", ({data}) => data.payload.error && resolve(data.payload));
          const payload = {jsonrpc: "2.0", id: 1, method: "tools/list"};
          postMessage({channel: "mcp-default", type: "mcp", direction: "client-to-server", payload});
        })"""
    )
    assert path in reply["error"]["message"]
    assert page.evaluate("__mcpBridge.server.state") == "failed"

    site.remove(path)
    assert page.evaluate(CALL) == "8"


def test_the_browsers_own_agent_reaches_the_tools_when_python_cannot_start(native_page, site):
    path, _ = largest_file(site.bundle, "pyodide.asm.wasm")
    site.add(path, b"", status=404)
    native_page.goto(site.add("/", TAG))
    native_page.evaluate(REGISTER)
    assert path in native_page.evaluate(START)
    result = native_page.evaluate(
        """async () => {
          const {getTools, executeTool} = ModelContext.prototype;
          const [tool] = await getTools.call(document.modelContext);
          return executeTool.call(document.modelContext, tool, {n: 4});
        }"""
    )
    assert "8" in result


@pytest.mark.parametrize(
    ("policy", "advice"), [("script-src 'self'", "'wasm-unsafe-eval'"), ("connect-src 'none'", "connect-src")]
)
def test_a_policy_that_blocks_the_start_is_named(page, site, policy, advice):
    page.goto(site.add("/", TAG, {"Content-Security-Policy": policy}))
    assert advice in page.evaluate(START)


def test_python_tools_that_failed_to_download_can_be_tried_again(page, site):
    path, _ = largest_file(site.bundle, "authoring.bin")
    url = site.add(path, "<h1>Home</h1>", {"Content-Type": "text/html", "Cache-Control": "max-age=31536000"})
    page.goto(site.add("/", TAG))
    page.evaluate(REGISTER)
    run = "() => WebMCP.runPython('import csv').then(() => 'ran', String)"
    assert url in page.evaluate(run)
    assert page.evaluate(CALL) == "8"
    site.remove(path)
    assert page.evaluate(run) == "ran"


class SlowDownload:
    """Serves a file one piece for each `release`."""

    def __init__(self, content, pieces):
        size = len(content) // pieces + 1
        self.pieces = [content[start : start + size] for start in range(0, len(content), size)]
        self.allowed = threading.Semaphore(0)

    def __call__(self, request):
        request.send_response(200)
        request.end_headers()
        for piece in self.pieces:
            self.allowed.acquire()
            request.wfile.write(piece)


@pytest.mark.parametrize("stalls", [False, True])
def test_a_download_fails_when_it_stalls_but_not_while_it_progresses(page, site, stalls):
    path, content = largest_file(site.bundle, "start.bin")
    download = SlowDownload(content, 4)
    url = site.add(path, download)
    page.clock.install()
    page.add_init_script(path=PAGES / "count-bytes.js")
    page.goto(site.add("/", TAG))
    page.evaluate(f"() => {{ window.outcome = ({START})() }}")

    others = [*site.bundle.glob("runtime/*/start.bin"), *site.bundle.glob("runtime/*/pyodide.asm.wasm")]
    others += site.bundle.glob("runtime/*/probe.wasm")
    arrived = sum(file.stat().st_size for file in others) - len(content)
    for piece in download.pieces[:-1]:
        download.allowed.release()
        arrived += len(piece)
        page.evaluate("bytes => untilRead(bytes)", arrived)
        page.clock.run_for(10_000)
    if stalls:
        page.clock.run_for(11_000)
    download.allowed.release()
    outcome = page.evaluate("outcome")
    assert f"{url}: nothing arrived for 20 seconds" in outcome if stalls else outcome == "started"
