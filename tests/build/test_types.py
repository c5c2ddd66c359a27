"""The bundle's webmcp.d.ts, as a site's TypeScript sees it."""

import subprocess

from support.site import ROOT

SITE = """
window.__webModelContextOptions = { transport: { iframeServer: false } };
const handle = navigator.modelContext.registerTool({
  name: "add",
  description: "Add",
  annotations: { readOnlyHint: true },
  async execute({ by }: { by: number }, { signal, elicitInput }) {
    signal.throwIfAborted();
    return (await elicitInput({ message: by.toFixed() })).action;
  },
});
handle.unregister();
navigator.modelContext.addEventListener("toolcall", (event) => event.respondWith(event.name));
document.modelContext.getTools().then(([tool]) => document.modelContext.executeTool(tool, {}));
WebMCP.start().then(() => navigator.modelContextTesting.getToolCalls()[0].toolName.length);
// @ts-expect-error
navigator.modelContext.registerTool({ name: "add", description: "Add" });
// @ts-expect-error
document.modelContext.registerTool({ name: "a", description: "A", execute() {} }).unregister();
"""


def test_right_uses_compile_and_wrong_ones_do_not(bundle, tmp_path):
    (tmp_path / "site.ts").write_text(SITE)
    command = [ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "site.ts", bundle / "webmcp.d.ts"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.stdout, run.returncode) == ("", 0)
