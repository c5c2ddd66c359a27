// Does for the tool host what only the page can do.

/** @import { FromToolHost, ToolHostService, ToToolHost } from "../protocol.js" */
/** @import { Channel } from "../runtime/channel.js" */
/** @import { FilesStatus } from "./files-status.js" */

import { rememberProblem } from "../problems.js";
import { unknownMessage } from "../runtime/channel.js";

/** browser/console.py begins each warning and error with this. Other text is what a tool printed. */
const LOG_PREFIX = "pywebmcp: ";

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
        if (message.text.startsWith(LOG_PREFIX)) rememberProblem(message.text.slice(LOG_PREFIX.length));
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
