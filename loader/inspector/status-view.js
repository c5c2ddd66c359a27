// Shows Python's state, the transports, and the bytes that were downloaded.

/** @import { LoaderApi } from "../types.js" */
/** @import { Transfers } from "../boot/transfers.js" */

import { addTransfers, noTransfers, observeTransfers } from "../boot/transfers.js";
import { element, setText } from "./dom.js";
import { describeTransports } from "./state.js";
import { formatBytes, plural } from "./text.js";

export class StatusView {
  state = element("p", { className: "state", role: "status" });
  details = element("p", { className: "status-details" });
  #transfers = noTransfers();
  #loader;

  /** @param {LoaderApi} loader */
  constructor(loader) {
    this.#loader = loader;
    const add = (/** @type {Transfers} */ more) => {
      this.#transfers = addTransfers(this.#transfers, more);
    };
    observeTransfers(add, { buffered: true });
  }

  /** @param {import("./state.js").State} state */
  update({ text, tone }) {
    setText(this.state, text);
    this.state.dataset.tone = tone;
    const transfers = addTransfers(this.#transfers, this.#loader.python.workerTransfers ?? noTransfers());
    const parts = [describeTransfers(transfers), describeTransports(this.#loader)];
    setText(this.details, parts.filter(Boolean).join(" · "));
  }
}

/** @param {Transfers} transfers */
function describeTransfers({ transferred, cached, unmeasured }) {
  const parts = [
    `${formatBytes(transferred)} transferred`,
    cached && `${formatBytes(cached)} from the cache`,
    unmeasured && `${plural(unmeasured, "file")} of unknown size (no Timing-Allow-Origin)`,
  ];
  return parts.filter(Boolean).join(", ");
}
