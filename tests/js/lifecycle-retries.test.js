import assert from "node:assert/strict";
import { test } from "node:test";
import { Retries } from "../../loader/tool-host/retries.js";

test("a download that keeps failing is tried 20 times a minute, half of them in the background", async ({
  mock,
}) => {
  mock.timers.enable({ apis: ["Date"] });
  const retries = new Retries();
  const attempt = mock.fn(() => Promise.reject(Error("404")));
  while (retries.hasSpare) await retries.run(attempt);
  assert.equal(attempt.mock.callCount(), 10);
  for (let count = 0; count < 30; count++) await retries.run(attempt);
  assert.equal(attempt.mock.callCount(), 20);
  mock.timers.tick(60_000);
  await retries.run(attempt);
  assert.equal(attempt.mock.callCount(), 21);
});

test("requests share an attempt, and nobody waits for it after 15 seconds", async ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const retries = new Retries();
  const stall = mock.fn(() => new Promise(() => {}));
  const waits = [retries.run(stall), retries.run(stall)];
  mock.timers.tick(15_000);
  await Promise.all([...waits, retries.run(stall)]);
  assert.equal(stall.mock.callCount(), 1);
});
