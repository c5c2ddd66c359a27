"""Ordinary synchronous Python behaves the same on every thread."""

import pytest

from support.visit import PAGES


def open_tools(visit, thread):
    visit.site.add("/tools.py", (PAGES / "blocking_tools.py").read_text("utf-8"))
    attributes = f'data-webmcp-python="/tools.py" data-webmcp-thread="{thread}" data-webmcp-user="one"'
    visit.open(attributes=attributes, libs=["clients"]).run("window.client = await connect()")


def call(visit, name, **arguments):
    return visit.run("return client.callTool(given)", {"name": name, "arguments": arguments})["content"][0][
        "text"
    ]


@pytest.mark.parametrize("thread", ["page", "worker", "shared"])
def test_synchronous_functions_can_wait_and_be_cancelled_meanwhile(visit, thread):
    open_tools(visit, thread)
    assert call(visit, "run", text="tool") == "TOOL"
    assert visit.run("""return [
        (await client.readResource({ uri: "loud://resource" })).contents[0].text,
        (await client.getPrompt({ name: "greet", arguments: { text: "prompt" } })).messages[0].content.text,
        await WebMCP.callPython("exposed", "exposed"),
    ]""") == ["RESOURCE", "PROMPT", "EXPOSED"]

    visit.run("""
        const abort = new AbortController();
        const options = { signal: abort.signal, onprogress: () => abort.abort() };
        await client.callTool({ name: "poll" }, undefined, options).catch(() => {});
    """)
    assert call(visit, "has_stopped") == "true"
    assert not [line for line in visit.console if line.startswith(("error", "uncaught"))]

    assert "Python in a page has no threads" in call(visit, "pool")


def test_a_resource_gets_a_path_that_leaves_its_folder_only_if_it_asks(visit):
    open_tools(visit, "page")
    read = """
        const read = (url, { a, b }) => ({ contents: [{ uri: `${url}`, text: a + b }] });
        mc.registerResource({ uri: "js://{a}/{b}", name: "js", unchecked: ["b"], read });
        const text = (uri) => client.readResource({ uri }).then((r) => r.contents[0].text, String);
        return Promise.all(given.map(text));
    """
    uris = ["loud://..%2Faccount%2Fkeys", "js://%2Fkeys/b", "file:///etc/../..", "js://a/..%2Fb"]
    python, javascript, *unchecked = visit.run(read, uris)
    assert python.endswith("""value for {text} leaves its folder through "..".""")
    assert javascript.endswith("value for {a} is an absolute path.")
    assert unchecked == ["/etc/../..", "a../b"]


def test_without_jspi_the_error_says_to_await(visit):
    visit.page.add_init_script("for (const name of ['Suspending', 'promising']) delete WebAssembly[name]")
    open_tools(visit, "page")
    assert "This browser has no JSPI" in call(visit, "run", text="tool")
