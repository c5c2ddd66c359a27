// Reads the options that apply before Python starts. Python reads the same sources in full, and reports mistakes.
// tests/cases/options.json holds both to the same precedence.

/** @import { LoaderOptions } from "./types.js" */

import { logProblem } from "./problems.js";

/** The attributes of our script tag, without their `data-webmcp-` prefix. @type {Record<string, string>} */
export const attributes = {};

/** The document's base URL when the tag ran. `pushState` may have changed it by the time an address is used. */
let baseUrl = "";

/**
 * The absolute form of an address on the tag.
 * @param {string} address
 */
export const resolveAddress = (address) => URL.parse(address, baseUrl)?.href ?? address;

/** @param {Element | null | undefined} tag */
export function readAttributes(tag) {
  baseUrl = document.baseURI;
  const prefix = "data-webmcp-";
  for (const { name, value } of tag?.attributes ?? []) {
    if (name.startsWith(prefix)) attributes[name.slice(prefix.length)] = value;
  }
}

/**
 * The value of an attribute in which case and spaces do not matter.
 * @param {string} name
 */
export const keyword = (name) => attributes[name]?.trim().toLowerCase();

const windowOptions = () => /** @type {any} */ (window).__webModelContextOptions;

/** The object in `data-webmcp-options`, or an `Error`. */
function attributeOptions() {
  try {
    return JSON.parse(attributes.options?.trim() || "{}");
  } catch (error) {
    return error;
  }
}

export function shouldAutoInitialize() {
  const attribute = keyword("auto-initialize");
  if (attribute) return attribute !== "false";
  return (attributeOptions()?.autoInitialize ?? windowOptions()?.autoInitialize) !== false;
}

/**
 * @param {any} argument what `initializeWebModelContext` was given
 * @returns {LoaderOptions}
 */
export function readOptions(argument) {
  const fromAttribute = attributeOptions();
  const isBroken = fromAttribute instanceof Error;
  if (isBroken) logProblem("error", `data-webmcp-options is not JSON: ${fromAttribute.message}`);
  const channelId = attributes["channel-id"]?.trim();
  const strongestFirst = [
    argument?.transport,
    channelId && { tabServer: { channelId } },
    fromAttribute?.transport,
    windowOptions()?.transport,
  ];
  /** @param {(transport: any) => any} select */
  const setting = (select) =>
    strongestFirst.map((transport) => select(transport ?? {})).find((value) => value != null);

  const createTransport = setting((transport) => transport.create);
  /**
   * @param {string} server
   * @param {string} defaultChannel
   */
  function channelOf(server, defaultChannel) {
    if (isBroken || createTransport || setting((transport) => transport[server]) === false) return undefined;
    return setting((transport) => transport[server]?.channelId) ?? defaultChannel;
  }
  const allowedOrigins =
    setting((transport) => transport.iframeServer?.allowedOrigins) ?? attributes["allowed-origins"];
  return {
    createTransport,
    startsEagerly: !!createTransport || keyword("boot") === "eager",
    tabChannel: channelOf("tabServer", "mcp-default"),
    iframeChannel: parent === window ? undefined : channelOf("iframeServer", "mcp-iframe"),
    hasAllowedOrigins: !!allowedOrigins,
    sources: JSON.stringify({ window: windowOptions(), attributes, argument }, (_key, value) =>
      typeof value === "function" ? "function" : value,
    ),
  };
}
