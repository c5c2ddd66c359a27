// Shows what the server returns for a tool, a resource or a prompt.

import { element, note } from "./dom.js";
import { mediaBlock } from "./media.js";
import { jsonBlock, textBlock } from "./text.js";

/** @param {{uri: string, mimeType?: string, text?: string, blob?: string}} contents */
const resourceContents = ({ uri, mimeType, text, blob }) => [
  note([uri, mimeType].filter(Boolean).join(" · ")),
  blob === undefined ? textBlock(`${text}`) : mediaBlock(blob, mimeType),
];

/**
 * @param {any} block
 * @returns {HTMLElement[]}
 */
function contentBlock(block) {
  if (block?.type === "text") return [textBlock(`${block.text}`)];
  if (block?.type === "image" || block?.type === "audio") return [mediaBlock(block.data, block.mimeType)];
  return block?.type === "resource" ? resourceContents(block.resource) : [jsonBlock(block)];
}

/** @param {{content: unknown[], structuredContent?: unknown}} result */
export function toolResult({ content, structuredContent }) {
  const blocks = content.length ? content.flatMap(contentBlock) : [note("No content.")];
  if (structuredContent === undefined) return blocks;
  return [...blocks, note("Structured content"), jsonBlock(structuredContent)];
}

/** @param {{contents: Parameters<typeof resourceContents>[0][]}} result */
export const resourceResult = ({ contents }) => contents.flatMap(resourceContents);

/** @param {{messages: any[]}} result those of a prompt, or of a request for sampling */
export const messagesResult = ({ messages }) =>
  messages.map((message) =>
    element("div", {}, note(`${message?.role}`), ...[message?.content].flat().flatMap(contentBlock)),
  );
