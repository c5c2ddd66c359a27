// The loader's connection to the tool host. Starting it runs the tag's tools files.

/** @import { Answer, Callback } from "../protocol.js" */
/** @import { Call, LoaderApi, Registration, RunningInterpreter, ToolHostRequest } from "../types.js" */
/** @import { PageInterpreter } from "./interpreter.js" */
/** @import { ServerConnection } from "./server.js" */

import { messageOf } from "../errors.js";
import { failure } from "./answers.js";
import { ProviderConnection } from "./provider.js";
import { toolsFileUrls } from "./tools-files.js";

export class ToolHostConnection {
  /** Resolves once every tools file has run or failed. @type {Promise<void> | undefined} */
  #filesRan;
  #hasFailedFile = false;
  #urls;
  #loader;
  #interpreter;
  #provider;

  /**
   * @param {LoaderApi} loader
   * @param {ServerConnection} server
   * @param {PageInterpreter} interpreter
   */
  constructor(loader, server, interpreter) {
    this.#loader = loader;
    this.#interpreter = interpreter;
    this.#urls = toolsFileUrls(loader.attributes);
    this.#provider = new ProviderConnection(loader, server, "python", () => this.#filesRan);
  }

  /** The stages of the bundle that the tools files need. */
  get stages() {
    return this.#loader.python.hasTools ? /** @type {const} */ (["authoring"]) : [];
  }

  /** Resolves once the tools files have run. It rejects only if Python cannot start. */
  async start() {
    if (!this.#filesRan) {
      const [running, records] = await Promise.all([
        this.#interpreter.start([...this.stages]),
        this.#loader.loadRecords(),
      ]);
      if (!this.#filesRan && running.bundle) this.#suggestRecording(records?.unrecordedUrls ?? this.#urls);
      this.connect(running);
    }
    await this.#filesRan;
  }

  /** @param {RunningInterpreter} running */
  connect({ interpreter, bundle }) {
    if (this.#filesRan) return;
    interpreter.start_tool_host(this.#provider.channel.port, bundle);
    this.#loader.python.hasStartedFiles = true;
    this.#filesRan = this.#provider.channel
      .requestAsync({ type: "run_files", urls: this.#urls })
      .then((answer) => {
        this.#hasFailedFile = answer.type === "error";
        this.#provider.replacePlaceholders();
      });
  }

  /**
   * @param {ToolHostRequest} message
   * @returns {Promise<Answer>}
   */
  async request(message) {
    await this.start();
    return this.#provider.channel.requestAsync(message);
  }

  /**
   * Run the files, and call what they declare under a placeholder's name.
   * @param {Registration} placeholder
   * @param {Callback} callback
   * @param {unknown} args
   * @param {Call} call
   */
  async invokePlaceholder({ kind, key }, callback, args, call) {
    /** @param {string} message */
    const fail = (message) => this.#provider.toResult({ ...failure("ExecutionError", message), id: 0 }, call);
    try {
      await this.start();
    } catch (cause) {
      const message = `pywebmcp: Python could not start. ${messageOf(cause)}`;
      console.error(message);
      return fail(message);
    }
    const declared = this.#loader.registrations[kind].get(key);
    if (declared?.source === "python") return declared.invoke(callback, args, call);
    // The cause could hold the page's private data, so it stays in the console.
    const why = this.#hasFailedFile
      ? "did not load: a tools file failed. The page's console has the cause."
      : "was removed.";
    return fail(`"${key}" ${why}`);
  }

  /** The API was installed. */
  registerAll() {
    this.#provider.registerAll();
  }

  unregisterAll() {
    this.#provider.unregisterAll();
  }

  /** @param {string[]} unrecordedUrls */
  #suggestRecording(unrecordedUrls) {
    if (!unrecordedUrls.length) return;
    const names = (/** @type {string[]} */ urls) => urls.map((url) => url.split(/[?#]/)[0].split("/").pop());
    console.info(
      `pywebmcp: the bundle has no record of ${names(unrecordedUrls).join(", ")} as it is now, so listing ` +
        `tools starts Python. To record: pywebmcp build OUT --tools ${names(this.#urls).join(",")}`,
    );
  }
}
