// The parts of test_growth.py that run in the page.

const range = (count) => Array.from({ length: count }, (_, n) => n);
const find = async (name) => (await document.modelContext.getTools()).find((tool) => tool.name === name);
const form = (name, controls) => `<form id=${name} toolname=${name} tooldescription=d toolautosubmit
  onsubmit="event.preventDefault(); event.respondWith(new URLSearchParams(new FormData(this)) + '')"
  >${controls}</form>`;
const inputs = (count) =>
  range(count)
    .map((n) => `<input name=f${n} type=number>`)
    .join("");

async function show(html) {
  document.body.innerHTML = html;
  await drained();
}

/** Counts the calls that read elements, and the elements that searches find. */
async function countReads(work) {
  let reads = 0;
  const methods = [Element, Document].flatMap(({ prototype }) =>
    ["getAttribute", "matches", "querySelectorAll"]
      .filter((name) => name in prototype)
      .map((name) => [prototype, name, prototype[name]]),
  );
  for (const [prototype, name, method] of methods) {
    prototype[name] = function (...args) {
      const result = method.apply(this, args);
      reads += 1 + (result instanceof NodeList ? result.length : 0);
      return result;
    };
  }
  await work();
  await drained();
  for (const [prototype, name, method] of methods) prototype[name] = method;
  return reads;
}

/** The page changes the form after every field, as a framework does. */
export async function readsToFill(fields) {
  await show(form("fill", inputs(fields)));
  document.forms[0].oninput = ({ target }) => target.setAttribute("value", target.value);
  const tool = await find("fill");
  const entries = range(fields).map((n) => [`f${n}`, `${n}`]);
  let result;
  const reads = await countReads(async () => {
    result = await document.modelContext.executeTool(tool, Object.fromEntries(entries));
  });
  return { reads, isFilled: result === `${new URLSearchParams(entries)}` };
}

export async function readsForUnrelatedChanges(scale) {
  const forms = range(2 * scale).map((n) => form(`form${n}`, `<output></output>${inputs(2)}`));
  await show(`<p></p>${"<div></div>".repeat(50 * scale)}${forms.join("")}`);
  const note = document.querySelector("p");
  return countReads(() => {
    note.innerHTML = "<b>Saved</b><label>Search <input name=q></label>";
    note.firstChild.id = "status";
    document.forms[0].firstElementChild.textContent = "3 left";
  });
}

/** Returns the form's parameters and their descriptions, after each change. */
export async function distantChanges() {
  await show(`<div></div>
    <fieldset><legend>
      ${form("near", "<input name=id id=first><input name=parentNode>")}
    </legend></fieldset>
    <div></div>`);
  const [before, outer, after] = document.body.children;
  const near = document.forms[0];
  let tree;
  const changes = {
    "label added": () => after.insertAdjacentHTML("beforeend", "<p><label for=first><b>One</b></label></p>"),
    "label's text": () => after.querySelector("b").firstChild.replaceData(0, 3, "Two"),
    "id taken": () => before.insertAdjacentHTML("beforeend", "<i id=first></i>"),
    "id given back": () => before.firstChild.removeAttribute("id"),
    "label removed": () => after.replaceChildren(),
    "control added": () => after.insertAdjacentHTML("beforeend", "<p><input name=far form=near></p>"),
    "control disowned": () => after.querySelector("input").setAttribute("form", "none"),
    "fieldset disabled": () => outer.toggleAttribute("disabled"),
    "legend displaced": () => outer.prepend(document.createElement("legend")),
    "fieldset enabled": () => outer.toggleAttribute("disabled"),
    "moved to a detached tree": () => {
      tree = document.createElement("div").attachShadow({ mode: "closed" });
      tree.append(near);
    },
    "tree attached": () => after.append(tree.host),
    "change in the tree": () => near.lastChild.remove(),
    "tree detached": () => after.remove(),
  };
  const seen = {};
  for (const [name, change] of Object.entries(changes)) {
    change();
    await drained();
    const properties = (await find("near"))?.inputSchema.properties;
    seen[name] = properties
      ? Object.entries(properties)
          .map(([key, { description }]) => (description ? `${key}:${description}` : key))
          .join(" ")
      : null;
  }
  return seen;
}

export async function fillWhileThePageRenders() {
  await show(form("steps", `<input name=a><input name=" b "><input name=c><input name=d id=c>`));
  const [steps] = document.forms;
  steps.a.onchange = () => {
    for (const control of [...steps.elements].slice(1)) control.replaceWith(control.cloneNode());
    steps.insertAdjacentHTML("beforeend", "<input name=e>");
  };
  const result = await document.modelContext.executeTool(await find("steps"), { a: "1", b: "2", c: "3" });
  return [result, Object.keys((await find("steps")).inputSchema.properties)];
}
