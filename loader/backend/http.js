// One exchange of MCP's Streamable HTTP: a POST, and the messages in its reply.

/** @type {Record<number, string>} */
const STATUS_MEANINGS = {
  401: "the visitor is not signed in, or the sign-in has expired",
  403: "the request is forbidden",
};

/** The backend did not answer with MCP. The message continues a sentence that begins with the backend's name. */
export class HttpError extends Error {
  /**
   * @param {string} message
   * @param {number} [status] 0 for a redirect, and absent if there was no response
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Post a message, and yield those that come back.
 * @param {URL} url
 * @param {RequestInit} init
 * @param {(response: Response) => void} onAccepted
 */
export async function* exchange(url, init, onAccepted) {
  try {
    // Following a redirect would send the call a second time, perhaps to another origin.
    const response = await fetch(url, { ...init, method: "POST", redirect: "manual" });
    if (!response.ok) throw await describeRefusal(response);
    onAccepted(response);
    if (response.status === 202 || !response.body) return;
    const type = response.headers.get("content-type") ?? "no media type";
    if (type.includes("event-stream")) yield* readEvents(response.body);
    else if (type.includes("json")) yield await response.json();
    else throw new HttpError(`answered with ${isHtml(response) ? "an HTML page" : type}, not with MCP.`, 200);
  } catch (error) {
    if (error instanceof SyntaxError) throw new HttpError("answered with malformed JSON.", 200);
    if (!(error instanceof TypeError)) throw error;
    const cors = url.origin === origin ? "" : " Its CORS settings must allow this page.";
    throw new HttpError(`could not be reached, or the connection was lost.${cors}`);
  }
}

/** @param {Response} response */
const isHtml = (response) => response.headers.get("content-type")?.includes("html");

/** @param {Response} response */
async function describeRefusal(response) {
  const { status } = response;
  if (response.type === "opaqueredirect") {
    const causes = "The visitor probably has to sign in. If not, check the address and its final slash.";
    return new HttpError(`answered with a redirect. ${causes}`, status);
  }
  // An error page's text is left out, since it may be a traceback.
  const message = (await response.json().catch(() => {}))?.error?.message;
  const meaning =
    STATUS_MEANINGS[status] ?? (status >= 500 ? "the server failed" : "the request was refused");
  const page = isHtml(response) ? " and an HTML error page" : "";
  return new HttpError(
    `answered with HTTP ${status}${page}: ${meaning}.${message ? ` ${message}` : ""}`,
    status,
  );
}

/**
 * Yield the JSON of each server-sent event that has data.
 * @param {ReadableStream} body
 */
export async function* readEvents(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = "";
  let data = "";
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = chunk.value.split("\n");
      lines[0] = partialLine + lines[0];
      partialLine = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("data:")) data += `${line.slice(5)}\n`;
        if (line.trim()) continue;
        if (data.trim()) yield JSON.parse(data);
        data = "";
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
