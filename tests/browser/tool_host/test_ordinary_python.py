"""Ordinary synchronous Python behaves the same on every thread."""

import pytest

from support.visit import PAGES


@pytest.fixture
def connected(started):
    """The shared page, with a `client` that is closed afterwards, since it would answer others' requests."""
    started.run("window.client = await connect()")
    yield started
    started.run("await client.close()")


def call(visit, name, **arguments):
    return visit.run("return (await wire().call(...given)).result.content[0].text", [name, arguments])


def test_every_kind_of_synchronous_function_can_wait(connected):
    assert call(connected, "run", text="tool") == "TOOL"
    assert connected.run("""return [
        (await client.readResource({ uri: "loud://resource" })).contents[0].text,
        (await client.getPrompt({ name: "greet", arguments: { text: "prompt" } })).messages[0].content.text,
        await WebMCP.callPython("exposed", "exposed"),
    ]""") == ["RESOURCE", "PROMPT", "EXPOSED"]


def test_a_synchronous_tool_can_be_cancelled_while_it_sleeps(connected):
    connected.run("""
        const abort = new AbortController();
        const options = { signal: abort.signal, onprogress: () => abort.abort() };
        await client.callTool({ name: "poll" }, undefined, options).catch(() => {});
    """)
    assert call(connected, "has_stopped") == "true"
    assert not [line for line in connected.console if line.startswith(("error", "uncaught"))]


def test_starting_a_thread_says_that_there_are_none(started):
    assert "Python in a page has no threads" in call(started, "pool")


@pytest.mark.parametrize("thread", ["page"])
def test_a_resource_gets_a_path_that_leaves_its_folder_only_if_it_asks(connected):
    read = """
        const read = (url, { a, b }) => ({ contents: [{ uri: `${url}`, text: a + b }] });
        mc.registerResource({ uri: "js://{a}/{b}", name: "js", unchecked: ["b"], read });
        const text = (uri) => client.readResource({ uri }).then((r) => r.contents[0].text, String);
        return Promise.all(given.map(text));
    """
    uris = ["loud://..%2Faccount%2Fkeys", "js://%2Fkeys/b", "file:///etc/../..", "js://a/..%2Fb"]
    python, javascript, *unchecked = connected.run(read, uris)
    assert python.endswith("""value for {text} leaves its folder through "..".""")
    assert javascript.endswith("value for {a} is an absolute path.")
    assert unchecked == ["/etc/../..", "a../b"]


def test_without_jspi_the_error_says_to_await(visit):
    visit.page.add_init_script("for (const name of ['Suspending', 'promising']) delete WebAssembly[name]")
    visit.site.add("/tools.py", (PAGES / "blocking_tools.py").read_text("utf-8"))
    visit.open(attributes='data-webmcp-python="/tools.py"')
    assert "This browser has no JSPI" in call(visit, "run", text="tool")
