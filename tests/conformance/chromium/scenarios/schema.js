// Which forms are tools, and the schema that their controls give.

import { context, each, find, names, outcome, settle } from "./harness.js";

/** Schemas are compared as text, so the order of their keys counts. */
async function schemas(stage, cases) {
  const forms = Object.values(cases).map(
    (html, index) => `<form id=s${index} toolname=s${index} tooldescription=d>${html}</form>`,
  );
  stage.add(forms.join(""));
  await settle();
  const tools = await context.getTools();
  const schema = (index) => JSON.stringify(tools.find((tool) => tool.name === `s${index}`).inputSchema);
  return Object.fromEntries(Object.keys(cases).map((name, index) => [name, schema(index)]));
}

export const textControls = (stage) =>
  schemas(stage, {
    none: "",
    types: ["text", "search", "email", "url", "tel", "password", "nonsense"]
      .map((type) => `<input type=${type} name=${type} pattern="a+">`)
      .join(""),
    textarea: "<textarea name=a pattern=x required>text</textarea>",
    extras: "<input name=a minlength=1 maxlength=5 value=v list=l><datalist id=l><option>x</datalist>",
    patterns: '<input name=a pattern=""><input name=b pattern="("><input name=c pattern="[\\w-]+">',
    described: "<input name=a pattern=x required toolparamdescription=d>",
    hidden: "<input type=hidden name=a><input type=hidden name=b toolparamdescription=d required pattern=x>",
    hiddenBlank:
      '<input type=hidden name=a toolparamdescription=""><input type=hidden name=b readonly toolparamdescription=d>',
  });

export const numberControls = (stage) =>
  schemas(stage, {
    plain: "<input type=number name=a>",
    bounded: "<input type=number name=a min=2 max=10.5 step=2 pattern=x required toolparamdescription=d>",
    any: "<input type=number name=a step=any><input type=number name=b step=ANY>",
    offStep: "<input type=number name=a min=1 step=2><input type=number name=b value=0.5>",
    decimal: "<input type=number name=a min=0.3 step=0.1><input type=number name=b min=-1e3 step=.01>",
    malformed:
      '<input type=number name=a min=x max="" step=0><input type=number name=b min=+1 max=" 2" step=-1>',
    huge: "<input type=number name=a min=1e30 max=1e999 step=1e-7><input type=number name=b max=12345678901>",
    range: "<input type=range name=a required pattern=x>",
    rangeBounded: "<input type=range name=a min=1 max=9 step=2><input type=range name=b min=200>",
    rangeAny: "<input type=range name=a step=any><input type=range name=b value=2.5>",
  });

export const choiceControls = (stage) =>
  schemas(stage, {
    checkbox: "<label><input type=checkbox name=a required> Agree</label>",
    checkboxes: "<label><input type=checkbox name=a value=x> X </label><input type=checkbox name=a required>",
    radios: "<label><input type=radio name=a value=x>X</label><input type=radio name=a required>",
    oneRadio: "<label><input type=radio name=a value=x toolparamdescription=d>X</label>",
    oneRadioLabel: "<label><input type=radio name=a value=x>X</label>",
    oneDisabled: "<input type=checkbox name=a value=x><input type=checkbox name=a value=y disabled>",
    repeated: "<input type=radio name=a value=x><input type=radio name=a value=x>",
    select: `<label>Pick <select name=a required><option value="">None<option disabled>Off
      <optgroup label=G><option value=1 label=L>  One   more </optgroup><option value=e></select></label>`,
    empty: "<select name=a></select>",
    multiple: "<select name=a multiple required toolparamdescription=d><option>x<option>y</select>",
  });

export const dateControls = (stage) =>
  schemas(stage, {
    date: "<input type=date name=a min=2020-01-01 required><input type=date name=b toolparamdescription=When>",
    ...Object.fromEntries(
      ["time", "datetime-local"].map((type) => [
        type,
        ["", "1", ".001", "59", "60", "90", "any", "1.5"]
          .map((step) => `<input type=${type} name=s${step} step="${step}">`)
          .join(""),
      ]),
    ),
    others: ["month", "week", "color"]
      .map((type) => `<input type=${type} name=${type} required pattern=x toolparamdescription=d>`)
      .join(""),
  });

export const omittedControls = (stage) =>
  schemas(stage, {
    file: "<input type=file name=a required>",
    disabled: `<input name=a disabled><fieldset name=f disabled><legend><input name=b></legend><input name=c></fieldset>`,
    readonly: ["text", "number", "date", "checkbox", "radio", "range", "color"]
      .map((type) => `<input type=${type} name=${type} readonly>`)
      .concat("<textarea name=area readonly></textarea><select name=select readonly><option>x</select>")
      .join(""),
    buttons: `<button name=a></button><input type=submit name=b><input type=reset name=c><input type=button name=d>
      <input type=image name=e><output name=f></output><object name=g></object>`,
    shared: "<input name=a><input name=a><select name=b></select><select name=b></select>",
    mixed: "<input type=radio name=a><input type=checkbox name=a>",
    hiddenBesideCheckbox: "<input type=hidden name=a value=0><input type=checkbox name=a value=1>",
    buttonBesideText: "<input name=a><button name=a></button><input name=b><fieldset name=b></fieldset>",
    disabledBesideText: "<input name=a><input name=a disabled><input name=b><input name=b readonly>",
    nameless: "<input required>",
    namelessWithButton: "<input><button></button>",
  });

export const propertyNames = (stage) =>
  schemas(stage, {
    order: '<input name=z><input name=" a "><input name=m style="display:none"><input name="é[]">',
    trimmed:
      '<input type=radio name=a value=1><input type=radio name="a " value=2><input name="&nbsp;b&emsp;">',
    attached: "<input name=own><input name=away form=s3>",
    attachedTo: "<input name=later>",
    shadowing: ["elements", "getAttribute", "hasAttribute", "isConnected", "querySelectorAll", "__proto__"]
      .map((name) => `<input name=${name}>`)
      .join(""),
  });

export const descriptions = (stage) =>
  schemas(stage, {
    precedence: `<label>L<input name=a toolparamdescription=" P " aria-description=A></label>
      <label>L<input name=b aria-description=A></label><input name=c aria-description=" A ">
      <label>L<input name=d toolparamdescription=""></label><label> <input name=e aria-description=A></label>`,
    labels:
      "<label for=two> One </label><label for=two></label><label for=two>Two\n  <b>lines</b></label><input id=two name=a>",
    nested: `<label>Note <textarea name=a>text</textarea> <button>b</button><output>o</output><meter>m</meter>
      <span hidden>h</span><script type=x>s</script><!-- c --> end</label>`,
    unused: "<input name=a aria-label=x title=x placeholder=x toolparamtitle=x>",
    radios: `<fieldset toolparamdescription=F><legend>L</legend><input type=radio name=a toolparamdescription=R>
      <input type=radio name=a value=y aria-description=A></fieldset>`,
    radiosBare: "<input type=radio name=a toolparamdescription=R><input type=radio name=a value=y>",
    checkboxes:
      "<fieldset toolparamdescription=F><p><input type=checkbox name=a><p><input type=checkbox name=a></fieldset>",
    inner: `<fieldset toolparamdescription=Outer><fieldset><input type=radio name=a><input type=radio name=a></fieldset>
      <fieldset toolparamdescription=Inner><input type=radio name=b></fieldset><input type=radio name=b></fieldset>`,
    alone: `<fieldset toolparamdescription=F aria-description=A><input name=a><input type=checkbox name=b>
      <input type=radio name=c></fieldset>`,
    fieldsetAria:
      "<fieldset aria-description=A><input type=radio name=a><input type=radio name=a></fieldset>",
  });

export async function whichForms(stage) {
  stage.add(`<form toolname=both tooldescription=" d " tooltitle=" T "></form>
    <form toolname=blank tooldescription=""></form><form toolname=alone></form><form tooldescription=d></form>
    <form toolname="bad name" tooldescription=d></form><form toolname="" tooldescription=d></form>
    <form toolname=" padded " tooldescription=d></form><div toolname=div tooldescription=d></div>`);
  document.createElement("div").innerHTML = "<form toolname=detached tooldescription=d></form>";
  await settle();
  const { window: owner, ...listed } = await find("both");
  return {
    names: await names(),
    listed: { ...listed, origin: listed.origin === location.origin, window: owner === window },
    untitled: (await find("blank")).title,
    reflected: Object.keys(HTMLFormElement.prototype).filter((key) => /^tool/i.test(key)),
    registerTool: await outcome(() => stage.register({ name: "both" })),
  };
}

export const shadowRoots = (stage) =>
  each({ open: "open", closed: "closed" }, async (mode) => {
    const host = stage.add("<div></div>");
    await settle();
    const root = host.attachShadow({ mode });
    root.innerHTML = `<form toolname=${mode} tooldescription=d></form>`;
    await settle();
    const added = await names();
    root.firstChild.setAttribute("toolname", "renamed");
    await settle();
    const renamed = await names();
    host.remove();
    await settle();
    return [added, renamed, await names()];
  });

export async function sharedNames(stage) {
  const first = stage.add("<form toolname=same tooldescription=first></form>");
  const second = stage.add("<form toolname=same tooldescription=second></form>");
  const winner = async () => {
    await settle();
    return (await find("same"))?.description;
  };
  const seen = { both: await winner() };
  first.remove();
  seen.firstRemoved = await winner();
  second.setAttribute("tooldescription", "changed");
  seen.secondChanged = await winner();
  await stage.register({ name: "script" });
  stage.add("<form toolname=script tooldescription=form></form>");
  await settle();
  return { ...seen, scriptFirst: (await find("script")).description };
}

export async function formChanges(stage) {
  const { form } = await stage.form("<label>L<input name=a></label><select name=s><option>x</select>", "");
  const [input, select] = form.elements;
  const late = stage.add("<form></form>");
  stage.record(context, ["toolchange"]);
  const changes = {
    description: () => form.setAttribute("tooldescription", "new"),
    sameDescription: () => form.setAttribute("tooldescription", "new"),
    title: () => form.setAttribute("tooltitle", "T"),
    control: () => form.insertAdjacentHTML("beforeend", "<input name=b>"),
    outsideControl: () => stage.add(`<input name=c form=${form.id}>`),
    required: () => input.toggleAttribute("required"),
    option: () => select.add(new Option("y")),
    labelText: () => input.previousSibling.replaceData(0, 1, "M"),
    autosubmit: () => form.toggleAttribute("toolautosubmit"),
    value: () => input.setAttribute("value", "v"),
    className: () => form.classList.add("c"),
    paragraph: () => form.append(document.createElement("p")),
    moved: () => form.parentNode.append(form),
    name: () => form.setAttribute("toolname", "renamed"),
    lateAttributes: () => {
      late.setAttribute("toolname", "late");
      late.setAttribute("tooldescription", "d");
    },
    lostAttribute: () => late.removeAttribute("tooldescription"),
    removal: () => form.remove(),
  };
  return each(changes, async (change) => {
    change();
    return [(await stage.drain()).length, await names()];
  });
}
