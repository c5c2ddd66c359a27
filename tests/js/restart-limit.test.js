import assert from "node:assert/strict";
import { test } from "node:test";
import { RestartLimit } from "../../loader/runtime/restart-limit.js";

test("the fifth crash in a minute prevents starts until the first is a minute old", ({ mock }) => {
  mock.timers.enable({ apis: ["Date"] });
  const limit = new RestartLimit();
  for (let count = 1; count <= 5; count++) {
    limit.check();
    limit.recordCrash(`of crash ${count}`);
    mock.timers.tick(10_000);
  }
  assert.throws(() => limit.check(), {
    message: "It stopped 5 times in 60 seconds, last because of crash 5. Try again in 10 seconds.",
  });
  mock.timers.tick(10_000);
  assert.doesNotThrow(() => limit.check());
});
