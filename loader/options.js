// Reads only what sleeping needs. Python reads the same sources in full, and reports what is wrong with them.

/** The attributes of our script tag, without their `data-webmcp-` prefix. @type {Record<string, string>} */
export const attributes = {};

/** @param {string} name */
export const word = (name) => attributes[name]?.trim().toLowerCase();

/**
 * The options objects, weakest first. A source that cannot be read is an `Error`.
 * @param {unknown} [argument]
 * @returns {any[]}
 */
function sources(argument) {
  let json;
  try {
    json = JSON.parse(attributes.options?.trim() || "{}");
  } catch (error) {
    json = error;
  }
  const tabServer = { channelId: attributes["channel-id"]?.trim() || undefined };
  return [
    /** @type {any} */ (window).__webModelContextOptions,
    json,
    tabServer.channelId && { transport: { tabServer } },
    argument,
  ];
}

export const autoInitialize = () =>
  word("auto-initialize")
    ? word("auto-initialize") !== "false"
    : sources().findLast((source) => source?.autoInitialize !== undefined)?.autoInitialize !== false;

/** @param {unknown} [argument] */
export function readOptions(argument) {
  const all = sources(argument);
  /** @param {(transport: any) => any} pick */
  const last = (pick) =>
    all.map((source) => pick(source?.transport ?? {})).findLast((value) => value != null);
  const create = last((transport) => transport.create);
  const broken = all[1] instanceof Error;
  if (broken) console.error(`pywebmcp: data-webmcp-options is not JSON: ${all[1].message}`);
  /**
   * @param {string} server
   * @param {string} standard
   */
  const channel = (server, standard) =>
    broken || create || last((t) => t[server]) === false
      ? undefined
      : (last((t) => t[server]?.channelId) ?? standard);
  return {
    create,
    eager: create || word("boot") === "eager",
    tab: channel("tabServer", "mcp-default"),
    iframe: parent !== window && channel("iframeServer", "mcp-iframe"),
    open: !!(last((t) => t.iframeServer?.allowedOrigins) ?? attributes["allowed-origins"]),
    text: JSON.stringify([all[0], attributes, argument], (_, value) =>
      typeof value === "function" ? "function" : value,
    ),
  };
}
