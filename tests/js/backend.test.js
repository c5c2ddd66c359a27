import assert from "node:assert/strict";
import { test } from "node:test";
import { readEvents } from "../../loader/backend/http.js";
import { withoutRepeatedData } from "../../loader/runtime/agent-result.js";

test("events are the same wherever the stream is split", async () => {
  const text =
    ': ping\r\n\r\nid: 1\ndata:\n\nevent: message\r\ndata: {"a":\r\ndata: "é"}\r\n\r\ndata:2\n\ndata: 3';
  const bytes = new TextEncoder().encode(text);
  for (let at = 0; at <= bytes.length; at++) {
    const events = [];
    for await (const event of readEvents(ReadableStream.from([bytes.slice(0, at), bytes.slice(at)])))
      events.push(event);
    assert.deepEqual(events, [{ a: "é" }, 2]);
  }
});

test("structured content stays unless a text says the same", () => {
  const cases = [
    ['{\n  "a": 1\n}', { a: 1 }, false],
    ["[1]", { result: [1] }, false],
    ["hi", { result: "hi" }, false],
    ["1", { result: "1" }, false],
    ['{"a": 1}', { a: 1, b: 2 }, true],
    ["1", { result: 1, unit: "kg" }, true],
    ["One row", { rows: [1] }, true],
  ];
  for (const [text, structuredContent, stays] of cases) {
    const result = withoutRepeatedData({ content: [{ type: "text", text }], structuredContent });
    assert.equal("structuredContent" in result, stays, text);
  }
});
