import assert from "node:assert/strict";
import { test } from "node:test";
import { ChangeTracker, describeRegistration } from "../../loader/server/change-tracker.js";

const registration = (id, more) => ({
  id,
  kind: "tool",
  key: `t${id}`,
  source: "page",
  parsers: {},
  ...more,
});

function take(tracker) {
  const { added, removed } = tracker.takeChanges();
  return { added: added.map(({ id }) => id), removed };
}

test("changes are given once, in the order of registration", () => {
  const tracker = new ChangeTracker();
  for (const id of [2, 1]) tracker.record("added", registration(id));
  assert.equal(tracker.hasChanges, true);
  assert.deepEqual(take(tracker), { added: [2, 1], removed: [] });
  assert.equal(tracker.hasChanges, false);
});

test("what is added and removed between two updates is no change", () => {
  const [tracker, tool] = [new ChangeTracker(), registration(1)];
  tracker.record("added", tool);
  tracker.record("removed", tool);
  assert.equal(tracker.hasChanges, false);
});

test("a removed registration can be found until the server is told", () => {
  const [tracker, tool] = [new ChangeTracker(), registration(1)];
  tracker.record("added", tool);
  take(tracker);
  tracker.record("removed", tool);
  assert.equal(tracker.get(1), tool);
  assert.deepEqual(take(tracker), { added: [], removed: [1] });
  assert.equal(tracker.get(1), undefined);
});

test("a registration that is removed and restored can still be found", () => {
  const [tracker, tool] = [new ChangeTracker(), registration(1)];
  tracker.record("added", tool);
  take(tracker);
  tracker.record("removed", tool);
  tracker.record("added", tool);
  assert.deepEqual(take(tracker), { added: [1], removed: [1] });
  assert.equal(tracker.get(1), tool);
});

test("the server is told which sides a library or pydantic checks", () => {
  const sides = (more) => {
    const { parsesInput, parsesOutput } = describeRegistration(registration(1, more));
    return [parsesInput, parsesOutput];
  };
  assert.deepEqual(sides({}), [false, false]);
  assert.deepEqual(sides({ parsers: { input() {} } }), [true, false]);
  assert.deepEqual(sides({ source: "python" }), [true, true]);
});
