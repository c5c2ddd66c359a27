// A form whose every control is controlled by React, and which answers with React's state.

import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

function Order() {
  const [state, setState] = useState({
    name: "",
    note: "",
    count: "1",
    gift: false,
    size: "s",
    tops: ["ham"],
    city: "Oslo",
    days: [],
  });
  const [busy, setBusy] = useState(false);
  const set = (key, value) => setState({ ...state, [key]: value });
  const bound = (name) => ({ name, value: state[name], onChange: (event) => set(name, event.target.value) });
  const options = (values) => values.map((value) => h("option", { key: value }, value));
  const toggle = (value, on) =>
    set("tops", on ? [...state.tops, value] : state.tops.filter((top) => top !== value));
  function submit(event) {
    event.preventDefault();
    setBusy(true);
    event.nativeEvent.respondWith(
      fetch(location.href)
        .then(() => state)
        .finally(() => setBusy(false)),
    );
  }
  return h(
    "form",
    { toolname: "react", tooldescription: "Order", toolautosubmit: "", onSubmit: submit },
    h("input", { ...bound("name"), disabled: busy }),
    h("textarea", bound("note")),
    h("input", { ...bound("count"), type: "number" }),
    h("input", {
      name: "gift",
      type: "checkbox",
      checked: state.gift,
      onChange: (e) => set("gift", e.target.checked),
    }),
    ["s", "l"].map((value) =>
      h("input", { ...bound("size"), key: value, type: "radio", value, checked: state.size === value }),
    ),
    ["ham", "egg", "kale"].map((value) =>
      h("input", {
        key: value,
        name: "tops",
        type: "checkbox",
        value,
        checked: state.tops.includes(value),
        onChange: (event) => toggle(value, event.target.checked),
      }),
    ),
    h("select", bound("city"), options(["Oslo", "Lima"])),
    h(
      "select",
      {
        ...bound("days"),
        multiple: true,
        onChange: (e) =>
          set(
            "days",
            [...e.target.selectedOptions].map((o) => o.value),
          ),
      },
      options(["mon", "tue", "wed"]),
    ),
  );
}

createRoot(document.querySelector("#react")).render(h(Order));
