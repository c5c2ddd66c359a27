// Builds pages of forms, and times what should not grow faster than they do.
{
  const range = (count) => Array.from({ length: count }, (_, n) => n);
  const form = (name, fields) => `<form toolname=${name} tooldescription=d toolautosubmit
    onsubmit="event.preventDefault(); event.respondWith('done')">
    ${range(fields)
      .map((n) => `<label>Field ${n} <input name=f${n}></label>`)
      .join("")}</form>`;
  let fills = 0;

  window.timeFilling = async (fields) => {
    document.body.innerHTML = form("fill", fields);
    await null;
    const [tool] = await document.modelContext.getTools();
    fills++;
    const input = Object.fromEntries(range(fields).map((n) => [`f${n}`, `value ${fills}`]));
    return meanTime(1, async () => expect(await document.modelContext.executeTool(tool, input), "done"));
  };

  window.timeChange = async (elements, forms) => {
    const markup = range(forms).map((n) => form(`form${n}`, 5));
    document.body.innerHTML = `<p></p>${"<div>Text</div>".repeat(elements)}${markup.join("")}`;
    await null;
    expect((await document.modelContext.getTools()).length, forms);
    const paragraph = document.querySelector("p");
    // The observers' microtask comes before the one that `meanTime` awaits.
    return meanTime(2000, () => paragraph.replaceChildren("Changed"));
  };

  window.listFrames = async (count, tag) => {
    const loads = range(count).map((n) => {
      const frame = Object.assign(document.createElement("iframe"), { srcdoc: tag + form(`frame${n}`, 5) });
      document.documentElement.append(frame);
      return new Promise((resolve) => frame.addEventListener("load", resolve));
    });
    await Promise.all(loads);
    return meanTime(1, async () => expect((await document.modelContext.getTools()).length, count));
  };
}
