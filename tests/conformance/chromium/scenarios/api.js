// The objects, and what registering, listing and calling accept and refuse.

import { context, cyclic, descriptor, each, find, names, outcome, settle, task } from "./harness.js";

function property(owner, key) {
  const found = Object.getOwnPropertyDescriptor(owner, key);
  if (!found) return "absent";
  const flags = ["get", "set", "writable", "enumerable", "configurable"].filter((flag) => found[flag]);
  return [...flags, found.value?.length, found.value?.name].join(" ").trim();
}

const table = (list) => Object.fromEntries(list.map((name) => [name, name]));

export async function surface() {
  const members = [
    "registerTool",
    "getTools",
    "executeTool",
    "ontoolchange",
    "ontoolactivated",
    "ontoolcancel",
  ];
  const sameObject = context === document.modelContext;
  Object.defineProperty(document, "modelContext", { value: 1, configurable: true });
  const shadowed = document.modelContext;
  delete document.modelContext;
  return {
    getter: property(Document.prototype, "modelContext"),
    sameObject,
    shadowed,
    ...(await each(table(members), (key) => property(ModelContext.prototype, key))),
    ...(await each(table(["agentInvoked", "respondWith"]), (key) => property(SubmitEvent.prototype, key))),
    ...(await each(table(["ModelContext", "ToolActivatedEvent", "ToolCancelEvent"]), (key) =>
      property(window, key),
    )),
    tag: String(context),
    kinds: [context instanceof ModelContext, context instanceof EventTarget, Object.isExtensible(context)],
    construct: await outcome(() => new ModelContext()),
    proxy: await outcome(() => new Proxy(context, {}).getTools()),
    unbound: await outcome(() => context.registerTool.call(undefined, descriptor({}))),
    navigator: ["modelContext", "modelContextTesting"].filter((key) => key in navigator),
    guide: ["unregisterTool", "provideContext", "clearContext"].filter((key) => key in context),
    waitForToolsUntil: typeof context.waitForToolsUntil,
    Tool: typeof globalThis.Tool,
  };
}

export const eventInterfaces = () =>
  each({ ToolActivatedEvent, ToolCancelEvent }, async (Type) => ({
    tag: String(new Type("x")),
    toolNames: [new Type("x").toolName, new Type("x", { toolName: 5 }).toolName],
    nullToolName: new Type("x", { toolName: null }).toolName,
    toolName: property(Type.prototype, "toolName"),
    bubbles: new Type("x", { bubbles: true }).bubbles,
    parent: Object.getPrototypeOf(Type) === Event,
    bare: await outcome(() => new Type()),
  }));

export async function inWorker() {
  const worker = new Worker(URL.createObjectURL(new Blob(["postMessage(typeof ModelContext)"])));
  const { data } = await new Promise((resolve) => worker.addEventListener("message", resolve));
  worker.terminate();
  return { ModelContext: data };
}

export async function registering(stage) {
  await stage.register({ name: "taken" });
  const aborted = AbortSignal.abort("why");
  const insecure = ["http://example.com"];
  const cases = {
    plain: [{}],
    noName: [{ name: undefined }],
    noDescription: [{ description: undefined }],
    noExecute: [{ execute: undefined }],
    executeText: [{ execute: "x" }],
    emptyName: [{ name: "" }],
    spacedName: [{ name: "a b" }],
    newlineName: [{ name: "a\n" }],
    accentedName: [{ name: "é" }],
    longestName: [{ name: "a_.-".repeat(32) }],
    tooLongName: [{ name: "a".repeat(129) }],
    numberName: [{ name: 5 }],
    duplicate: [{ name: "taken" }],
    emptyDescription: [{ description: "" }],
    blankDescription: [{ description: " " }],
    nullDescription: [{ description: null }],
    schemaText: [{ inputSchema: "{}" }],
    schemaNull: [{ inputSchema: null }],
    schemaCyclic: [{ inputSchema: cyclic() }],
    schemaToNothing: [{ inputSchema: { toJSON() {} } }],
    schemaArray: [{ inputSchema: [] }],
    schemaMeaningless: [{ inputSchema: { type: 5, $ref: "#/none" } }],
    annotationsText: [{ annotations: "x" }],
    annotationsNull: [{ annotations: null }],
    aborted: [{}, { signal: aborted }],
    notASignal: [{}, { signal: {} }],
    exposedToSecure: [
      {},
      { exposedTo: ["https://example.com/path", "http://localhost:1", "http://127.0.0.1:1"] },
    ],
    exposedToInsecure: [{}, { exposedTo: insecure }],
    exposedToStar: [{}, { exposedTo: ["*"] }],
    exposedToText: [{}, { exposedTo: "https://example.com" }],
    nameBeforeSchema: [{ name: "", inputSchema: cyclic() }],
    duplicateBeforeSchema: [{ name: "taken", inputSchema: cyclic() }],
    schemaBeforeSignal: [{ inputSchema: cyclic() }, { signal: aborted }],
    signalBeforeExposedTo: [{}, { signal: aborted, exposedTo: insecure }],
  };
  return {
    ...(await each(cases, (given) => outcome(() => stage.register(...given)))),
    nothing: await outcome(() => context.registerTool()),
    names: await names(),
  };
}

export async function unregistering(stage) {
  const early = new AbortController();
  const pending = outcome(() => stage.register({ name: "early" }, { signal: early.signal }));
  early.abort("why");
  const late = new AbortController();
  const registered = stage.register({ name: "late" }, { signal: late.signal });
  const seenAtOnce = await names();
  await registered;
  late.abort();
  const reused = await outcome(() => stage.register({ name: "late", description: "second" }));
  return { beforeSettling: await pending, seenAtOnce, reused, kept: (await find("late")).description };
}

export async function listing(stage) {
  const inputSchema = { z: 1, type: "object", properties: { b: {}, a: {} } };
  const annotations = { readOnlyHint: 1, consequentialHint: "", debugging: "x", destructiveHint: true };
  const shown = ({ window: owner, origin, ...rest }) => [
    JSON.stringify(rest),
    owner === window,
    origin === location.origin,
  ];
  const full = await stage.tool({ name: "o_a", title: "T", inputSchema, annotations, extra: 1 });
  const seen = { full: shown(full), keys: Object.keys(full) };
  inputSchema.z = 2;
  full.inputSchema.z = 3;
  for (const name of ["o_B", "o_2", "o_10"]) await stage.register({ name });
  const again = await find("o_a");
  return {
    ...seen,
    bare: shown(await stage.tool({ name: "o-z" })),
    order: await names(),
    copy: [
      again.inputSchema.z,
      again === full,
      Object.isFrozen(again),
      Object.getPrototypeOf(again) === Object.prototype,
    ],
    emptyAnnotations: (await stage.tool({ annotations: {} })).annotations,
    converted: shown(await stage.tool({ name: "converted", title: 5, description: 6 })),
    loneSurrogates: shown(await stage.tool({ name: "surrogates", title: "a\ud800" })),
    loneSurrogateInDescription: (await stage.tool({ description: "b\ud800" })).description.length,
    titles: await each(
      { none: null, object: { toString: () => "T" } },
      async (title) => (await stage.tool({ title })).title,
    ),
    source: full.source === window,
    outputSchema: (await stage.tool({ outputSchema: { type: "object" } })).outputSchema,
    ...(await each(
      { fromSecure: ["https://example.com"], fromInsecure: ["http://example.com"], fromStar: ["*"] },
      (fromOrigins) => outcome(async () => (await context.getTools({ fromOrigins })).length),
    )),
  };
}

export async function choosingTheTool(stage) {
  const first = new AbortController();
  const old = await stage.tool({ name: "reused", execute: () => "old" }, { signal: first.signal });
  const gone = await stage.tool({}, { signal: first.signal });
  first.abort();
  const tool = await stage.tool({ name: "reused", execute: () => "new" });
  const cases = {
    old,
    gone,
    handMade: { name: "reused", description: "", window, origin: location.origin },
    bareName: "reused",
    nothing: undefined,
    ...Object.fromEntries(
      ["name", "description", "window", "origin"].map((key) => [`no ${key}`, { ...tool, [key]: undefined }]),
    ),
    notAWindow: { ...tool, window: {} },
    unknown: { ...tool, name: "unknown" },
    originWithPath: { ...tool, origin: location.href },
    wrongOrigin: { ...tool, origin: "https://example.com" },
    opaqueOrigin: { ...tool, origin: "null" },
    dataOrigin: { ...tool, origin: "data:,x" },
    unparsableOrigin: { ...tool, origin: "not a url" },
  };
  return each(cases, (given) => outcome(() => context.executeTool(given, {})));
}

export async function callback(stage) {
  const seen = {};
  const tool = await stage.tool({
    execute(...given) {
      Object.assign(seen, {
        self: typeof this,
        count: given.length,
        client: Object.keys(given[1]).length === 1,
      });
      seen.signal = given[1].signal instanceof AbortSignal;
    },
  });
  const result = context.executeTool(tool);
  for (let turn = 0; turn < 50; turn++) await null;
  const inLaterTask = !("self" in seen);
  await result;

  const releases = [];
  const slow = await stage.tool({
    execute: ({ n }) => new Promise((resolve) => releases.push(() => resolve(n))),
  });
  const calls = [1, 2].map((n) => context.executeTool(slow, { n }));
  while (releases.length < 2) await settle();
  for (const release of releases.reverse()) release();
  return { ...seen, inLaterTask, overlapping: await Promise.all(calls) };
}

export async function inputs(stage) {
  const inputSchema = { type: "object", properties: { n: { type: "number", default: 1 } }, required: ["r"] };
  const tool = await stage.tool({ inputSchema, execute: (input) => [input] });
  const cases = {
    object: { date: new Date(0), gone: undefined, nan: Number.NaN, none: null, text: "é😀", big: 1e21 },
    array: [1],
    undefined: undefined,
    jsonText: '{"n":1}',
    brokenJsonText: "{",
    text: "x",
    number: 1,
    null: null,
    function() {},
    cyclic: cyclic(),
    bigint: { n: 1n },
    date: new Date(0),
    breaksSchema: { n: "x" },
  };
  return {
    ...(await each(cases, (input) => outcome(() => context.executeTool(tool, input)))),
    omitted: await context.executeTool(tool),
    notASignal: await outcome(() => context.executeTool(tool, {}, { signal: {} })),
  };
}

export async function results(stage) {
  stage.record(window, ["error", "unhandledrejection"]);
  const cases = {
    text: () => 'a "b"',
    empty: () => "",
    object: () => ({ b: 1, a: [1.0, 1e21, 1e-7, "é\u2028"] }),
    array: () => [],
    content: () => ({ content: [{ type: "text", text: "x" }], isError: true }),
    map: () => new Map([[1, 2]]),
    error: () => new Error("x"),
    date: () => new Date(0),
    number: () => 1.5,
    small: () => 1e-7,
    nan: () => Number.NaN,
    false: () => false,
    null: () => null,
    undefined() {},
    bigint: () => 10n,
    promise: () => task().then(() => "later"),
    throws() {
      throw new RangeError("secret");
    },
    rejects: () => Promise.reject("secret"),
    cyclic,
  };
  const seen = await each(cases, async (execute) => {
    const tool = await stage.tool({ execute });
    return outcome(() => context.executeTool(tool));
  });
  const failure = await context
    .executeTool(await stage.tool({ execute: cases.throws }))
    .catch((error) => error);
  return {
    ...seen,
    isDOMException: failure instanceof DOMException,
    keepsMessage: failure.message.includes("secret"),
    reported: await stage.drain(),
  };
}
