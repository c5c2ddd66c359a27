// How a call to a form ends.

import { context, cyclic, each, event, outcome, settle, soFar, task } from "./harness.js";

const FIELDS =
  "<input name=a><button type=button></button><button name=first></button><button name=second></button>";

function trace(stage, form) {
  stage.record(form, ["input", "change", "reset", "click"]);
  stage.record(form, ["submit"], (e) => `submit ${e.agentInvoked} ${e.submitter?.name} ${e.isTrusted}`);
  stage.record(form, ["focusin"], (e) => `focus ${e.target.name}`);
  stage.record(context, ["toolactivated", "toolcancel"], (e) => `${e.type} ${e.toolName === form.id}`);
}

/** Calls a form that waits for the person, and returns once it does. */
async function waiting(stage, options, controls = FIELDS, attributes = "") {
  const { form, call } = await stage.form(controls, attributes);
  const activated = event(context, "toolactivated");
  const result = call({ a: "x" }, options);
  await activated;
  await task();
  return { form, call, result };
}

export const autosubmit = (stage) =>
  each(
    {
      buttons: FIELDS,
      noButton: "<input name=a>",
      disabledButton: "<input name=a><button name=first disabled></button><input type=submit name=second>",
      onlyDisabledButton: "<input name=a><button name=first disabled></button>",
      imageButton: "<input name=a><input type=image name=first>",
      shadowedMethods:
        "<input name=a><input name=requestSubmit><input name=checkValidity><button name=submit></button>",
    },
    async (controls) => {
      const { form, call } = await stage.form(controls);
      const own = new stage.constructor();
      trace(own, form);
      own.answer(form);
      const seen = [await call({ a: "x" }), await own.drain()];
      await own.end();
      return seen;
    },
  );

export const personSubmits = (stage) =>
  each(
    {
      click: (form) => form.first.click(),
      otherButton: (form) => form.second.click(),
      requestSubmit: (form) => form.requestSubmit(),
    },
    async (submit) => {
      const { form, call } = await stage.form(FIELDS, "");
      const own = new stage.constructor();
      trace(own, form);
      own.answer(form);
      const result = call({ a: "x" });
      const before = [await soFar(result), await own.drain()];
      submit(form);
      const after = [await result, await own.drain()];
      submit(form);
      const again = await own.drain();
      await own.end();
      return { before, after, again };
    },
  );

export const noSubmitButton = (stage) =>
  each({ none: "<input name=a>", disabled: "<input name=a><button disabled></button>" }, async (controls) => {
    const { form, call } = await stage.form(controls, "");
    return [await soFar(call({ a: "x" })), form.a.value];
  });

export async function buttonEnabledByFilling(stage) {
  return each({ auto: "toolautosubmit", manual: "" }, async (attributes) => {
    const { form, call } = await stage.form("<input name=a><button name=go disabled></button>", attributes);
    stage.on(form, "input", () => form.go.removeAttribute("disabled"));
    stage.answer(form, (event) => String(event.submitter?.name));
    return [await soFar(call({ a: "x" })), form.a.value, document.activeElement === form.go];
  });
}

export const constraints = (stage) =>
  each(
    {
      auto: ["toolautosubmit", ""],
      novalidate: ["toolautosubmit novalidate", ""],
      formnovalidate: ["toolautosubmit", "formnovalidate"],
      manual: ["", ""],
    },
    async ([attributes, button]) => {
      const { form, tool } = await stage.form(
        `<input name=a><input name=needed required><button ${button}></button>`,
        attributes,
      );
      const own = new stage.constructor();
      own.answer(form);
      own.record(form.needed, ["invalid"]);
      own.record(context, ["toolactivated"]);
      const result = context
        .executeTool(tool, { a: "x" })
        .catch((e) => [e.name, e.message.includes("needed")]);
      const seen = [await soFar(result), form.a.value, await own.drain()];
      if (!attributes) {
        form.requestSubmit();
        seen.push(await soFar(result), await own.drain());
        form.needed.value = "y";
        form.requestSubmit();
        seen.push(await soFar(result));
      }
      await own.end();
      return seen;
    },
  );

export const responses = (stage) =>
  each(
    {
      text: () => "text",
      empty: () => "",
      object: () => ({ content: [{ type: "text", text: "x" }] }),
      number: () => 1.5,
      null: () => null,
      undefined: () => undefined,
      promise: () => task().then(() => [1]),
      rejection: () => Promise.reject(new Error("no")),
      cyclic,
      twice: (event) => {
        event.respondWith("first");
        return task().then(() => "last");
      },
    },
    async (answer) => {
      const { form, call } = await stage.form("");
      stage.answer(form, answer);
      return call({});
    },
  );

export async function respondWithMisuse(stage) {
  const { form, call } = await stage.form("");
  const seen = {};
  let last;
  stage.on(form, "submit", (event) => {
    last = event;
    seen.beforePreventDefault ??= outcome(() => event.respondWith("x"));
    event.preventDefault();
    if (!event.agentInvoked) seen.byPerson = outcome(() => event.respondWith("x"));
  });
  seen.preventDefaultAlone = await call({});
  seen.afterDispatch = outcome(() => last.respondWith("x"));
  seen.agentInvokedAfterwards = last.agentInvoked;
  form.requestSubmit();
  seen.constructed = new SubmitEvent("submit").agentInvoked;
  return each(seen, (value) => value);
}

export async function listenersElsewhere(stage) {
  const answer = (event) => {
    event.preventDefault();
    event.respondWith("done");
  };
  const places = {
    window: (_, signal) => window.addEventListener("submit", answer, { signal }),
    capturing: (_, signal) => document.addEventListener("submit", answer, { signal, capture: true }),
    stopped: (form) =>
      form.addEventListener("submit", (event) => {
        event.stopImmediatePropagation();
        answer(event);
      }),
  };
  return each(places, async (listen) => {
    const end = new AbortController();
    const { form, result } = await waiting(stage);
    listen(form, end.signal);
    form.requestSubmit();
    end.abort();
    return result;
  });
}

export async function navigation(stage) {
  stage.add("<iframe name=sink></iframe>");
  const target = "action=blank.html target=sink";
  const auto = await stage.form(FIELDS, `toolautosubmit ${target}`);
  const handler = await stage.form(FIELDS, `toolautosubmit ${target}`);
  stage.on(handler.form, "submit", (event) => {
    event.preventDefault();
    handler.form.submit();
  });
  const seen = { auto: await auto.call({}), submitInHandler: await handler.call({}) };
  for (const method of ["requestSubmit", "submit"]) {
    const { form, result } = await waiting(stage, {}, FIELDS, target);
    new FormData(form);
    seen[`before ${method}`] = await soFar(result);
    form[method]();
    seen[method] = await soFar(result);
  }
  const dialog = stage.add("<dialog open></dialog>");
  const inDialog = await stage.form(FIELDS, "toolautosubmit method=dialog");
  dialog.append(inDialog.form);
  await settle();
  return { ...seen, dialog: [await soFar(inDialog.call({})), dialog.open] };
}

export const interruptions = (stage) =>
  each(
    {
      reset: (form) => form.reset(),
      preventedReset: (form) => {
        form.onreset = () => false;
        form.reset();
      },
      removal: (form) => form.remove(),
      description: (form) => form.setAttribute("tooldescription", "new"),
      control: (form) => form.insertAdjacentHTML("beforeend", "<input name=b>"),
      className: (form) => form.classList.add("c"),
      syntheticSubmit: (form) => form.dispatchEvent(new SubmitEvent("submit", { bubbles: true })),
      abort: (_, controller) => controller.abort("stop"),
    },
    async (interrupt) => {
      const controller = new AbortController();
      const { form, result } = await waiting(stage, { signal: controller.signal });
      const own = new stage.constructor();
      own.record(context, ["toolcancel"]);
      interrupt(form, controller);
      const seen = [await soFar(result), form.a.value, await own.drain()];
      await own.end();
      return seen;
    },
  );

export const changesWhileAnswering = (stage) =>
  each(
    {
      reset: (form) => form.reset(),
      removal: (form) => form.remove(),
      disabled: (form) => form.a.toggleAttribute("disabled"),
      abort: (_, controller) => controller.abort("stop"),
    },
    (change) =>
      each({ inHandler: false, later: true }, async (later) => {
        const { form, call } = await stage.form(FIELDS);
        const controller = new AbortController();
        const cancels = [];
        stage.on(context, "toolcancel", (event) => cancels.push(event.type));
        stage.answer(form, async () => {
          if (later) await settle();
          change(form, controller);
          await settle();
          return "done";
        });
        const result = await call({ a: "x" }, { signal: controller.signal });
        await settle();
        await settle();
        return [result, [...cancels]];
      }),
  );

export async function changeWhileFilling(stage) {
  return each({ auto: "toolautosubmit", manual: "" }, async (attributes) => {
    const { form, call } = await stage.form(FIELDS, attributes);
    stage.on(form, "change", () => form.insertAdjacentHTML("beforeend", "<input name=more>"));
    stage.answer(form);
    return soFar(call({ a: "x" }));
  });
}

export async function secondCall(stage) {
  const { form, call, result } = await waiting(stage);
  stage.answer(form);
  const refused = [await call({ unknown: 1 }), await soFar(result)];
  const second = call({ a: "y" });
  await settle();
  form.requestSubmit();
  return { refused, value: form.a.value, second: await second, first: await soFar(result) };
}

export async function activeStyles(stage) {
  stage.add(`<style>
    form:tool-form-active { order: 1 } form:tool-form-active input { order: 2 }
    button:tool-submit-active, output { order: 3 }
    @media screen { form:not(:tool-form-active) p { order: 4 } }
    form { &:tool-form-active b { order: 5 } }
    :tool-form-active i { order: 6 } form.late i { order: 7 }
    u::after { content: ":tool-form-active" }
  </style>`);
  const controls =
    "<input name=a><button></button><button></button><output></output><p></p><b></b><i></i><u></u>";
  const look = (form) => [form, ...form.children].map((node) => getComputedStyle(node).order).join();
  const controller = new AbortController();
  const aborted = await waiting(stage, { signal: controller.signal }, controls, "class=late");
  const seen = { waiting: look(aborted.form) };
  seen.text = getComputedStyle(aborted.form.lastChild, "::after").content;
  seen.matches = await outcome(() => aborted.form.matches(":tool-form-active"));
  const select = (form) => [
    document.querySelector("form:TOOL-form-active") === form,
    form.querySelectorAll(":is(:tool-submit-active)").length,
    form.lastChild.closest(":tool-form-active") === form,
    form.matches('[title=":tool-form-active"], :not(:tool-form-active)'),
    document.createDocumentFragment().querySelector(":tool-form-active"),
  ];
  seen.selectedWhileWaiting = select(aborted.form);
  seen.misspelt = await outcome(() => aborted.form.matches(":tool-form-activex"));
  controller.abort();
  await settle();
  seen.selectedAfterwards = select(aborted.form);
  seen.aborted = look(aborted.form);
  const { form, call } = await stage.form(controls);
  seen.before = look(form);
  stage.answer(form, async () => {
    seen.duringSubmit = look(form);
    await settle();
    seen.whileAnswering = look(form);
  });
  await call({});
  return { ...seen, ended: look(form) };
}

export async function windowEvents(stage) {
  stage.record(window, ["toolactivated", "toolcancel"]);
  const controller = new AbortController();
  await waiting(stage, { signal: controller.signal });
  controller.abort();
  return { form: await stage.drain() };
}
