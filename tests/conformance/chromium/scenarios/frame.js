// Runs in every frame and popup of a scenario: it does what the scenario's `run` sends.

import * as harness from "./harness.js";

Object.assign(globalThis, harness);

addEventListener("message", async ({ data, ports: [port] }) => {
  if (!data?.source) return;
  const action = new Function(`return ${data.source}`)();
  port.postMessage(await harness.outcome(() => action(...data.values)));
});
