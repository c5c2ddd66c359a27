// Which events fire, where and in what order, and what an abort cancels.

import { context, each, event, outcome, settle } from "./harness.js";

const TYPES = ["toolchange", "toolactivated", "toolcancel"];

export async function changeEvents(stage) {
  stage.record(context, TYPES);
  const controller = new AbortController();
  const both = [1, 2].map(() => stage.register({}, { signal: controller.signal }));
  const afterMicrotasks = async () => {
    for (let turn = 0; turn < 50; turn++) await null;
    stage.log.push("same task");
  };
  await afterMicrotasks();
  await Promise.all(both);
  stage.log.push("resolved");
  const register = await stage.drain();
  controller.abort();
  await afterMicrotasks();
  const unregister = await stage.drain();
  await outcome(() => stage.register({ name: "" }));
  return { register, unregister, refused: await stage.drain() };
}

export async function eventObjects(stage) {
  const events = [];
  const handled = [];
  for (const type of TYPES) {
    stage.on(context, type, (event) => events.push(event));
    context[`on${type}`] = () => handled.push(type);
  }
  stage.record(document, TYPES);
  const onWindow = [];
  for (const type of TYPES) stage.on(window, type, () => onWindow.push(type));
  const controller = new AbortController();
  const tool = await stage.tool({ execute: () => new Promise(() => {}) });
  const result = outcome(() => context.executeTool(tool, {}, { signal: controller.signal }));
  await event(context, "toolactivated");
  controller.abort();
  await result;
  const onDocument = await stage.drain();
  for (const type of TYPES) context[`on${type}`] = null;
  return {
    events: events.map((e) => [e.type, e.constructor.name, e.toolName, e.bubbles, e.cancelable].join()),
    trusted: events.every((event) => event.isTrusted),
    handled,
    onDocument,
    onWindow,
  };
}

export async function callOrder(stage) {
  let finish;
  let started;
  stage.record(context, ["toolactivated", "toolcancel"]);
  const execute = (_, { signal }) => {
    stage.log.push(`callback ${signal.aborted}`);
    signal.onabort = () => stage.log.push(`signal ${signal.reason.name}`);
    started();
    return new Promise((resolve) => {
      finish = () => resolve("done");
    });
  };
  const situations = {
    async normal({ call, running }) {
      call();
      await running();
      finish();
    },
    abortedBeforehand({ call, abort }) {
      abort();
      call();
    },
    async abortWhileRunning({ call, running, abort }) {
      call();
      await running();
      abort();
    },
    abortInSameTask({ call, abort }) {
      call();
      abort();
    },
    async abortAfterwards({ call, running, abort }) {
      const result = call();
      await running();
      finish();
      await result;
      abort();
    },
    async unregisterWhileRunning({ call, running, unregister }) {
      call();
      await running();
      unregister();
      await settle();
      finish();
    },
  };
  return each(situations, async (situation) => {
    const [caller, owner] = [new AbortController(), new AbortController()];
    const tool = await stage.tool({ execute }, { signal: owner.signal });
    const start = new Promise((resolve) => {
      started = resolve;
    });
    let result;
    await situation({
      call() {
        result = outcome(() => context.executeTool(tool, {}, { signal: caller.signal }));
        return result.then((ending) => stage.log.push(ending));
      },
      running: () => start.then(settle),
      abort: () => caller.abort("why"),
      unregister: () => owner.abort(),
    });
    await result;
    const log = await stage.drain();
    owner.abort();
    return log;
  });
}

export async function immediateResult(stage) {
  stage.record(context, ["toolactivated"]);
  const tool = await stage.tool({ execute: () => stage.log.push("callback") });
  await context.executeTool(tool);
  stage.log.push("result");
  const known = await stage.drain();
  await outcome(() => context.executeTool({ ...tool, name: "unknown" }));
  return { known, unknown: await stage.drain() };
}
