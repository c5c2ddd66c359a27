// Does for the tool host what only the page can do.

/** @import { FromToolHost, ToolHostService, ToToolHost } from "../protocol.js" */
/** @import { Channel } from "./channel.js" */

import { unknownMessage } from "./channel.js";

export class HostServices {
  #channel;

  /** @param {Channel<ToToolHost, FromToolHost>} channel */
  constructor(channel) {
    this.#channel = channel;
  }

  /** @param {ToolHostService} message */
  receive(message) {
    switch (message.type) {
      case "console":
        return console[message.level](message.text);
      case "ping":
        return this.#channel.send({ type: "result", id: message.id });
      default:
        return unknownMessage(message);
    }
  }
}
