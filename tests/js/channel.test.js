import assert from "node:assert/strict";
import { test } from "node:test";
import { Channel } from "../../loader/runtime/channel.js";

/** A channel, what its other end was sent, and what this end got apart from answers. */
function open() {
  const [sent, received] = [[], []];
  const channel = new Channel((message) => received.push(message));
  channel.port.listen((fields, json) => sent.push({ ...JSON.parse(fields), ...(json && { json }) }));
  const post = ({ json, ...fields }) => channel.port.send(JSON.stringify(fields), json);
  return { channel, sent, received, post };
}

test("answers reach their requests in any order, and other messages reach the listener", async () => {
  const { channel, sent, received, post } = open();
  const answers = [channel.requestAsync({ type: "a" }), channel.requestAsync({ type: "b" })];
  post({ type: "error", id: sent[1].id, json: "2" });
  post({ type: "log", json: "3" });
  post({ type: "result", id: sent[0].id, json: "1" });
  assert.deepEqual(
    (await Promise.all(answers)).map(({ json }) => json),
    ["1", "2"],
  );
  assert.deepEqual(received, [{ type: "log", json: "3" }]);
});

test("an answer may arrive before the request returns", async () => {
  const { channel, post } = open();
  channel.port.listen((fields) => post({ type: "result", id: JSON.parse(fields).id }));
  assert.equal((await channel.requestAsync({ type: "a" })).type, "result");
});

test("long JSON is sent as UTF-8, and short JSON as a string", () => {
  const { channel, sent } = open();
  const long = JSON.stringify("é".repeat(5000));
  for (const json of ["1", long]) channel.send({ type: "a", json });
  assert.deepEqual(
    sent.map(({ json }) => json),
    ["1", new TextEncoder().encode(long)],
  );
});

test("an abort cancels the request, and a late answer is dropped", () => {
  const { channel, sent, received, post } = open();
  const controller = new AbortController();
  channel.request({ type: "a", id: 7 }, (answer) => received.push(answer), controller.signal);
  controller.abort();
  post({ type: "result", id: 7 });
  assert.deepEqual([sent.at(-1), received], [{ type: "cancel", id: 7 }, []]);
});

test("an abort after the answer cancels nothing", () => {
  const { channel, sent, post } = open();
  const controller = new AbortController();
  channel.request({ type: "a", id: 7 }, () => {}, controller.signal);
  post({ type: "result", id: 7 });
  controller.abort();
  assert.deepEqual(sent, [{ type: "a", id: 7 }]);
});

test("a request whose signal has already aborted rejects with the reason, and is not sent", async () => {
  const { channel, sent } = open();
  await assert.rejects(channel.requestAsync({ type: "a" }, AbortSignal.abort(Error("enough"))), /enough/);
  assert.deepEqual(sent, []);
});

test("closing answers each pending request, and then nothing passes either way", async () => {
  const { channel, sent, received, post } = open();
  const answer = channel.requestAsync({ type: "a", id: 7 });
  channel.close(() => ({ type: "error", message: "gone" }));
  channel.send({ type: "b" });
  post({ type: "log" });
  assert.deepEqual(await answer, { type: "error", message: "gone", id: 7 });
  assert.deepEqual([sent.length, received], [1, []]);
});

test("an error of the other end is thrown, unless it closed the channel", () => {
  const { channel } = open();
  channel.port.listen((fields) => {
    if (JSON.parse(fields).type === "crash") channel.close(() => {});
    throw Error("failed");
  });
  assert.throws(() => channel.send({ type: "a" }), /failed/);
  assert.doesNotThrow(() => channel.send({ type: "crash" }));
});
