// What frames of different origins post to each other. `pywebmcp` names the type of each message.

/** What a page says of one of its iframes. */
export interface FramePolicy {
  /** Its place in the page's `frames`. */
  index: number;
  /** What follows `tools` in its `allow` attribute. Undefined if that does not mention tools. */
  directive?: string;
  srcOrigin?: string;
  isSameOrigin: boolean;
}

export type Message =
  /** The only message that is posted to `*`. The loader answers it. */
  | { pywebmcp: "get_policy"; id: number }
  | { pywebmcp: "policy"; id: number; frames: FramePolicy[] }
  | { pywebmcp: "list"; id: number }
  | { pywebmcp: "tools"; id: number; descriptors: object[] }
  | { pywebmcp: "toolchange" }
  /** It transfers a port, on which the rest of the call happens. `input` is JSON text. */
  | { pywebmcp: "call"; name: string; input: string };

/** On a call's port. A frame that is going away is no message's `source`, but its ports still deliver. */
export type CallMessage =
  | { type: "accepted" }
  | { type: "result"; text: string | null }
  | { type: "error"; name: string; message: string }
  | { type: "cancel" };
