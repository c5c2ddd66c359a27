// What a call writes into a form, and the events that tell the page.

import { each } from "./harness.js";

const state = (form) =>
  [...form.querySelectorAll("input, textarea, option")]
    .map((node) => (["checkbox", "radio"].includes(node.type) ? node.checked : (node.selected ?? node.value)))
    .join();

/** Fills the control named `a` with each value in turn, resetting the form each time. */
async function fill(stage, controls, values) {
  const { form, call } = await stage.form(controls, "toolautosubmit novalidate");
  stage.answer(form);
  const nodes = [...form.elements];
  stage.record(form, ["input", "change"], (event) => event.type + nodes.indexOf(event.target));
  return each(Object.fromEntries(values.map((value) => [JSON.stringify(value), value])), async (value) => {
    form.reset();
    const result = await call({ a: value });
    return `${result.value ?? result} | ${state(form)} | ${stage.log.splice(0)}`;
  });
}

const SCALARS = ["", "x", " 5 ", "5", 5, 1.5, 0, true, false, null, {}, ["x"]];
const OPTIONS = "<option value=x>Ex<option value=5 selected>Five<option value=true>T<option disabled>off";
const boxes = (type) =>
  ["value=x", "value=5 checked", "value=true", ""]
    .map((rest) => `<input type=${type} name=a ${rest}>`)
    .join("");
const LISTS = [[], ["x"], ["5"], ["true", "x"], [5], [true], ["x", "x"], ["y"], [null], "x", true, null];

export const fillText = (stage) =>
  fill(stage, "<input name=a value=old>", [
    ...SCALARS,
    "old",
    "a\nb",
    "\n",
    "é😀<b>",
    1e21,
    1e-7,
    1234567.891,
    2 ** 40,
  ]);
export const fillLimited = (stage) =>
  fill(stage, "<input name=a minlength=2 maxlength=3>", ["a", "abc", "abcd"]);
export const fillTextarea = (stage) =>
  fill(stage, "<textarea name=a>old</textarea>", ["a\r\nb", "old", 5, null]);
export const fillEmail = (stage) => fill(stage, "<input type=email name=a>", [" a@b.c ", "nonsense", " "]);
export const fillHidden = (stage) =>
  fill(stage, "<input type=hidden name=a value=old toolparamdescription=d>", ["old", "x", 5, null]);
export const fillNumber = (stage) =>
  fill(stage, "<input type=number name=a value=1 max=3>", [
    ...SCALARS,
    1,
    "1e3",
    "+1",
    "1,5",
    -0.25,
    1234567.891,
  ]);
export const fillRange = (stage) =>
  fill(stage, "<input type=range name=a max=10 value=2>", [...SCALARS, 99, -1, 2]);
export const fillCheckbox = (stage) =>
  fill(stage, "<input type=checkbox name=a>", [
    ...SCALARS,
    "true",
    "false",
    "TRUE",
    "on",
    1,
    "1",
    "0",
    2,
    ["on"],
  ]);
export const fillCheckedBox = (stage) =>
  fill(stage, "<input type=checkbox name=a checked>", [true, false, 0]);
export const fillRadios = (stage) => fill(stage, boxes("radio"), [...SCALARS, "on"]);
export const fillCheckboxes = (stage) => fill(stage, boxes("checkbox"), LISTS);
export const fillSelect = (stage) =>
  fill(stage, `<select name=a>${OPTIONS}</select>`, [...SCALARS, "Ex", "off"]);
export const fillMultiple = (stage) =>
  fill(stage, `<select name=a multiple>${OPTIONS}</select>`, [...LISTS, ["off"]]);
export const fillGrouped = (stage) =>
  fill(stage, "<select name=a multiple><optgroup><option>x<option>y</optgroup></select>", [["y"]]);
export const fillDate = (stage) =>
  fill(stage, "<input type=date name=a value=2020-01-01>", ["2024-02-29", "2023-02-29", "1/2/2024", "", 5]);
export const fillTime = (stage) => fill(stage, "<input type=time name=a>", ["09:30", "09:30:15", "9:30", ""]);
export const fillDateTime = (stage) =>
  fill(stage, "<input type=datetime-local name=a>", [
    "2024-01-02T03:04",
    "2024-01-02 03:04:00",
    "2024-01-02T03:04Z",
  ]);
export const fillMonth = (stage) => fill(stage, "<input type=month name=a>", ["2024-01", "2024-13"]);
export const fillWeek = (stage) => fill(stage, "<input type=week name=a>", ["2024-W01", "2024-W54"]);
export const fillColor = (stage) =>
  fill(stage, "<input type=color name=a value=#112233>", [
    "#AABBCC",
    "red",
    "#abc",
    "black",
    "nonsense",
    "",
    5,
  ]);

export async function fillSeveral(stage) {
  const { form, call } =
    await stage.form(`<input name=a value=1><input name=b value=2><input type=number name=n>
    <input name=off disabled><input name=fixed readonly><input type=hidden name=secret><input type=file name=file>
    <input name=twin><input name=twin><input name=" padded "><button name=go></button>`);
  stage.answer(form);
  stage.record(form, ["input", "change"], (event) => `${event.type} ${event.target.name} ${state(form)}`);
  const inputs = {
    order: { b: "B", a: "A" },
    nothing: {},
    array: [],
    refusedValue: { a: "A", n: "x" },
    ...Object.fromEntries(
      ["unknown", "off", "fixed", "secret", "file", "twin", "padded", " padded ", "go"].map((key) => [
        key,
        { a: "A", [key]: "x" },
      ]),
    ),
  };
  return each(inputs, async (input) => {
    form.reset();
    return [await call(input), state(form), stage.log.splice(0)];
  });
}

export async function fillEvents(stage) {
  const { form, call } = await stage.form(
    "<input name=a><input type=checkbox name=b><select name=c><option>x<option>y</select>",
  );
  stage.answer(form);
  const events = [];
  for (const type of ["input", "change", "click", "focusin", "beforeinput"]) {
    stage.on(form, type, (event) => events.push(event));
  }
  let setterCalls = 0;
  for (const [index, key] of ["value", "checked", "value"].entries()) {
    Object.defineProperty(form.elements[index], key, { set: () => setterCalls++ });
  }
  await call({ a: "x", b: true, c: "y" });
  return {
    events: events.map((e) =>
      [e.target.name, e.type, e.constructor.name, e.bubbles, e.cancelable, e.composed].join(),
    ),
    trusted: events.every((event) => event.isTrusted),
    setterCalls,
    data: [...new FormData(form)].join(" "),
  };
}
