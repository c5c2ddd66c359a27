import assert from "node:assert/strict";
import { test } from "node:test";
import { OpenRequests } from "../../loader/server/open-requests.js";

const message = (fields) => ({ jsonrpc: "2.0", ...fields });
const request = (id, method = "ping") => message({ id, method });

function afterClientSent(...payloads) {
  const requests = new OpenRequests();
  for (const payload of payloads) requests.clientSent(payload);
  return requests;
}

test("a call ends with an error result, and another request with an error, once", () => {
  const requests = afterClientSent([request(1, "tools/call"), request("1")]);
  assert.deepEqual(requests.endAll("gone"), [
    message({
      id: 1,
      result: { content: [{ type: "text", text: "gone" }], isError: true, resultType: "complete" },
    }),
    message({ id: "1", error: { code: -32603, message: "gone" } }),
  ]);
  assert.deepEqual(requests.endAll("gone"), []);
});

test("the server's request is cancelled, though the client's with the same id was answered", () => {
  const requests = afterClientSent(request(1));
  requests.serverSent(request(1, "roots/list"));
  requests.serverSent(message({ id: 1, result: {} }));
  assert.deepEqual(requests.endAll("gone"), [
    message({ method: "notifications/cancelled", params: { requestId: 1 } }),
  ]);
});

for (const [name, ...payloads] of [
  [
    "a cancelled request",
    request(1),
    message({ method: "notifications/cancelled", params: { requestId: 1 } }),
  ],
  ["a subscription", request(1, "subscriptions/listen")],
  ["a notification", message({ method: "notifications/initialized" })],
  ["a request with an invalid id", request(null), request(1.5), request({})],
  ["what is not JSON-RPC", "mcp-check-ready", null, { id: 1, method: "ping" }],
]) {
  test(`${name} gets no answer`, () => assert.deepEqual(afterClientSent(...payloads).endAll("gone"), []));
}
