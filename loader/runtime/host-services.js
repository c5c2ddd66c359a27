// Does for the tool host what only the page can do.

/** @import { FromToolHost, ToolHostService, ToToolHost } from "../protocol.js" */
/** @import { Channel } from "./channel.js" */
/** @import { FilesStatus } from "./files-status.js" */

import { unknownMessage } from "./channel.js";

export class HostServices {
  #channel;
  #files;

  /**
   * @param {Channel<ToToolHost, FromToolHost>} channel
   * @param {FilesStatus} files
   */
  constructor(channel, files) {
    this.#files = files;
    this.#channel = channel;
  }

  /** @param {ToolHostService} message */
  receive(message) {
    switch (message.type) {
      case "console":
        return console[message.level](message.text);
      case "files_status":
        return this.#files.receive(message);
      case "ping":
        return this.#channel.send({ type: "result", id: message.id });
      default:
        return unknownMessage(message);
    }
  }
}
