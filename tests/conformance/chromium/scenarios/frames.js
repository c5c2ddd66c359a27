// What frames and popups see of each other. Functions given to `run` are evaluated in the frame.

import { context, descriptor, each, event, find, names, outcome, remote, settle } from "./harness.js";

const other = () => document.documentElement.dataset.other;
const register = (name, options) =>
  context.registerTool(descriptor({ name, execute: () => location.href }), options);
const list = (options) => names(context, options);
const tryBoth = async () => [await outcome(() => context.registerTool(descriptor({}))), await outcome(names)];

const ENDINGS = {
  removed: ({ element }) => element.remove(),
  navigated: ({ window }) => window.location.replace("blank.html"),
};

/** Registers a tool for the parent that ends only when it is aborted. */
function registerSlowTool() {
  globalThis.activated = event(context, "toolactivated").then(() => true);
  globalThis.cancelled = event(context, "toolcancel");
  const execute = (_, { signal }) => event(signal, "abort").then(() => (globalThis.aborted = true));
  return context.registerTool(descriptor({ execute }), { exposedTo: [location.ancestorOrigins[0]] });
}

export async function sameOrigin(stage) {
  const [left, right] = [
    await stage.frame(),
    await stage.frame({ srcdoc: await (await fetch("frame.html")).text() }),
  ];
  const contexts = {
    top: context,
    left: left.window.document.modelContext,
    right: right.window.document.modelContext,
  };
  for (const [name, target] of Object.entries(contexts)) {
    stage.record(target, ["toolchange", "toolactivated"], (event) => `${event.type} ${name}`);
  }
  const heard = async () => {
    await right.run(() => settle());
    await left.run(() => settle());
    return (await stage.drain()).sort();
  };
  // Chromium tells a frame of changes only once that frame has reached the browser process.
  await heard();
  await stage.register({ name: "b" });
  const changeInTop = await heard();
  await left.run(register, "c");
  const changeInFrame = await heard();
  await right.run(register, "a");
  const repeated = await right.run(register, "b");
  await heard();
  const tool = await find("c");
  const parentCalls = await context.executeTool(tool);
  return {
    changeInTop,
    changeInFrame,
    repeated,
    lists: await each(contexts, (from) => names(from)),
    owner: [tool.window === left.window, tool.origin === location.origin, tool instanceof Object],
    srcdocOrigin: (await find("a")).origin === location.origin,
    parentCalls: parentCalls.endsWith("frame.html"),
    activated: await heard(),
    siblingCalls: await left.run(async () => context.executeTool(await find("a"))),
  };
}

export async function frameInShadowRoot(stage) {
  const frame = document.createElement("iframe");
  frame.src = "frame.html";
  stage.add("<div></div>").attachShadow({ mode: "open" }).append(frame);
  await event(frame, "load");
  await stage.register({ name: "outer" });
  const inner = remote(frame.contentWindow);
  await inner.run(register, "inner");
  return { outside: await names(), inside: await inner.run(list) };
}

export async function frameWithoutScript(stage) {
  await stage.register({ name: "outer" });
  const frame = await stage.frame({ page: "blank.html" });
  return { list: await outcome(() => names(frame.window.document.modelContext ?? null)) };
}

export async function frameGoesAway(stage) {
  stage.record(context, ["toolchange"]);
  return each(ENDINGS, async (end) => {
    const frame = await stage.frame();
    const old = frame.window.document.modelContext;
    await frame.run(() => context.registerTool(descriptor({ execute: () => new Promise(() => {}) })));
    const tool = await find("t");
    const result = outcome(() => context.executeTool(tool));
    await event(old, "toolactivated");
    await stage.drain();
    end(frame);
    const seen = { call: await result, events: await stage.drain(), names: await names() };
    seen.callAgain = await outcome(() => context.executeTool(tool));
    if (!frame.element.isConnected) {
      seen.old = [
        await outcome(() => old.getTools()),
        await outcome(() => old.registerTool(descriptor({ name: "u" }))),
      ];
    }
    return seen;
  });
}

export async function abortAcrossFrames(stage) {
  const frame = await stage.frame();
  await frame.run(() =>
    context.registerTool(
      descriptor({
        execute(_, { signal }) {
          globalThis.aborted = event(signal, "abort").then(() => signal.reason.name);
          return new Promise(() => {});
        },
      }),
    ),
  );
  const controller = new AbortController();
  const result = outcome(async () => context.executeTool(await find("t"), {}, { signal: controller.signal }));
  await event(frame.window.document.modelContext, "toolactivated");
  controller.abort("why");
  return { caller: await result, callback: await frame.window.aborted };
}

export function errorRealm(stage) {
  return each(ENDINGS, async (end) => {
    const frame = await stage.frame();
    await frame.run(() => context.registerTool(descriptor({ execute: () => new Promise(() => {}) })));
    const failure = context.executeTool(await find("t")).catch((error) => error);
    await event(frame.window.document.modelContext, "toolactivated");
    end(frame);
    const error = await failure;
    frame.element.remove();
    return [error.name, error instanceof DOMException];
  });
}

export function callerGoesAway(stage) {
  const situations = {};
  for (const [ending, end] of Object.entries(ENDINGS)) {
    situations[ending] = { end };
    situations[`${ending}CrossOrigin`] = { end, attributes: { origin: other(), allow: "tools" } };
  }
  return each(situations, async ({ end, attributes }, name) => {
    let aborted;
    const execute = (_, { signal }) => {
      aborted = event(signal, "abort").then(() => signal.reason.name);
      return new Promise(() => {});
    };
    await stage.register({ name, execute }, { exposedTo: [other()] });
    const frame = await stage.frame(attributes);
    const [activated, cancelled] = [event(context, "toolactivated"), event(context, "toolcancel")];
    const call = (name, origin) =>
      void context.executeTool({ name, description: "", window: parent, origin });
    await frame.run(call, name, location.origin);
    await activated;
    end(frame);
    const seen = [await aborted, (await cancelled).toolName];
    frame.element.remove();
    return seen;
  });
}

export function crossOriginOwnerGoesAway(stage) {
  return each(ENDINGS, async (end) => {
    const frame = await stage.frame({ origin: other(), allow: "tools" });
    await frame.run(registerSlowTool);
    const tool = { name: "t", description: "", window: frame.window, origin: other() };
    const failure = context.executeTool(tool).catch((error) => error);
    await frame.run(() => globalThis.activated);
    end(frame);
    const error = await failure;
    frame.element.remove();
    return [error.name, error instanceof DOMException];
  });
}

export const permissions = (stage) =>
  each(
    {
      crossOrigin: { origin: other() },
      crossOriginAllowed: { origin: other(), allow: "tools" },
      none: { allow: "tools 'none'" },
      header: { page: "forbidden.html" },
      originKeyedOff: {
        origin: other().replace(/\/\/[^:]+/, "//unkeyed.localhost"),
        page: "unkeyed.html",
        allow: "tools",
      },
    },
    async (attributes) => {
      const frame = await stage.frame(attributes);
      const seen = await frame.run(tryBoth);
      frame.element.remove();
      return seen;
    },
  );

export async function crossOrigin(stage) {
  const frame = await stage.frame({ origin: other(), allow: "tools" });
  const [here, there] = [location.origin, other()];
  stage.record(context, ["toolchange"]);
  await frame.run(register, "hidden");
  const unexposedChange = await stage.drain();
  const changed = event(context, "toolchange");
  await frame.run(register, "shown", { exposedTo: [here] });
  await changed;
  const exposedChange = await stage.drain();
  await stage.register({ name: "mine" }, { exposedTo: [there] });
  await stage.register({ name: "private" });
  const inFrame = (name) => ({ name, description: "", window: frame.window, origin: there });
  await frame.run(registerSlowTool);
  const controller = new AbortController();
  const slow = outcome(() => context.executeTool(inFrame("t"), {}, { signal: controller.signal }));
  await frame.run(() => globalThis.activated);
  controller.abort("why");
  await frame.run(() => globalThis.cancelled.then(() => true));
  return {
    unexposedChange,
    exposedChange,
    notAskedFor: [await names(), await frame.run(list)],
    askedFor: [await list({ fromOrigins: [there] }), await frame.run(list, { fromOrigins: [here] })],
    callExposed: await outcome(async () => (await context.executeTool(inFrame("shown"))).startsWith(there)),
    callUnexposed: await outcome(() => context.executeTool(inFrame("hidden"))),
    abort: [await slow, await frame.run(() => "aborted" in globalThis)],
  };
}

export async function sandboxed(stage) {
  const frame = await stage.frame({ sandbox: "allow-scripts", allow: "tools *" });
  return {
    registerAndList: await frame.run(tryBoth),
    execute: await frame.run(async () => context.executeTool(await find("t"))),
    outside: await names(),
  };
}

export async function popup(stage) {
  await stage.register({ name: "opener" });
  const opened = open("frame.html");
  await event(opened, "load");
  const window = remote(opened);
  await window.run(register, "popup");
  const seen = { inside: await window.run(list), outside: await names() };
  opened.close();
  return seen;
}
