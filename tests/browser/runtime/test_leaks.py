"""Nothing grows with use. This is a twentieth of the full run, which `PYWEBMCP_LEAKS=full` asks for."""

import os

import pytest

SHARE = 1 if os.environ.get("PYWEBMCP_LEAKS") == "full" else 20
WORK = """
  const request = (method, params) => new Promise((resolve) => {
    const stop = new AbortController(), channel = "mcp-default";
    addEventListener("message", ({ data }) => data.direction === "server-to-client" && data.payload.id && resolve(stop.abort()), stop);
    postMessage({ channel, type: "mcp", direction: "client-to-server", payload: { jsonrpc: "2.0", id: 1, method, params } });
  });
  const [calls, cycles, restarts] = given, { signal } = (window.lasting ??= new AbortController());
  const inputSchema = { properties: { n: { type: "number" } } };
  for (let n = 0; n < restarts; n++) {
    WebMCP.cleanupWebModelContext();
    WebMCP.initializeWebModelContext(n % 2 ? {} : { transport: { create: () => linkedTransports()[0] } });
    await mc.registerTool(tool("t", ({ n }) => n, { inputSchema }));
    await mc.callTool({ name: "t", arguments: { n } });
  }
  for (let n = 0; n < cycles; n++) {
    const handle = mc.registerTool(tool(`t${n}`, undefined, { inputSchema }), { signal });
    await handle;
    handle.unregister();
  }
  const [listed] = await document.modelContext.getTools().then((tools) => tools.filter(({ name }) => name === "t"));
  const routes = [
    (n) => request("tools/call", { name: "t", arguments: { n } }),
    (n) => request("tools/call", { name: "double", arguments: { n }, _meta: modern() }),
    (n) => mc.callTool({ name: "t", arguments: { n } }, { signal }),
    (n) => document.modelContext.executeTool(listed, { n }),
    (n) => {
      const stop = new AbortController(), call = mc.callTool({ name: "t", arguments: { n } }, stop);
      stop.abort();
      return call.catch(() => {});
    },
  ];
  for (let n = 0; n < calls; n++) await routes[n % routes.length](n);
  testing.clearToolCalls();
"""
# How far each level may wander.
ALLOWED = {
    "proxies of Python objects": 5,
    "proxies of JavaScript objects": 5,
    "Python bytes": 50_000,
    "wasm bytes": 0,
    "JavaScript bytes": 300_000,
}
COUNT = """
import gc, sys, tracemalloc, js, pyodide_js
# CPython's attribute cache is bounded, but keeps up to 4,096 of the names that the FFI makes.
sys._clear_internal_caches()
gc.collect()
module = pyodide_js._module
module.enable_pyproxy_allocation_tracing()
tracemalloc.start()
heaps = tracemalloc.get_traced_memory()[0], module.HEAP8.length
counts = module.pyproxy_alloc_map.size, module._hiwire_num_refs(), *heaps
js.counts = " ".join(map(str, counts))
"""


def levels(visit, session):
    visit.run("await drained(); await WebMCP.runPython(given)", COUNT)
    session.send("HeapProfiler.collectGarbage")
    counts = [*map(int, visit.run("return counts").split()), session.send("Runtime.getHeapUsage")["usedSize"]]
    return dict(zip(ALLOWED, counts, strict=True))


@pytest.mark.timeout(1800 // SHARE)
def test_proxies_and_both_heaps_come_back_to_their_level(visit, site):
    site.add("/tools.py", "from pywebmcp import tool\n@tool\nasync def double(n: int) -> int: return 2 * n")
    form = "<form toolname=form tooldescription=d><input name=a></form>"
    visit.open(form, attributes="data-webmcp-python=tools.py", libs=["clients"], state="awake")
    session = visit.page.context.new_cdp_session(visit.page)
    # The first count starts the tracing, and the first use fills caches.
    levels(visit, session)
    visit.run(WORK, [1100, 50, 4])
    before = levels(visit, session)
    visit.run(WORK, [100_000 // SHARE, 10_000 // SHARE, 100 if SHARE == 1 else 20])
    growth = {name: level - before[name] for name, level in levels(visit, session).items()}
    print(before, growth)
    assert {name: grown for name, grown in growth.items() if grown > ALLOWED[name]} == {}
    assert visit.console == []
