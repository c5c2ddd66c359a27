// The parts of test_forms.py that run in the page.

const SUBMIT_HANDLERS = {
  plain() {},
  "propagation stopped"(form) {
    form.onsubmit = (event) => event.stopPropagation();
  },
  "prevented at the window"() {
    const stay = (event) => {
      event.preventDefault();
      event.respondWith("stayed");
    };
    addEventListener("submit", stay, { once: true });
  },
};

export async function submitDuringCall(handler) {
  const [form] = document.forms,
    client = wire(),
    activated = once(window, "toolactivated");
  const reply = client.call("go", {}, "one");
  await activated;
  await drained();
  SUBMIT_HANDLERS[handler](form);
  document.querySelector("button").click();
  // Let this task's microtasks run, and no other task.
  for (let turn = 0; turn < 50; turn++) await null;
  const hasArrived = client.received.some(({ id }) => id === "one");
  return [hasArrived, JSON.stringify(await reply)];
}

export function defineElement(name, formAssociated) {
  customElements.define(name, Object.assign(class extends HTMLElement {}, { formAssociated }));
}
