// Shows the binary content of a result: an image, a sound, or a file to save.

import { element, note } from "./dom.js";
import { formatBytes } from "./text.js";

/**
 * @param {string} base64
 * @param {string} mimeType
 */
export function mediaBlock(base64, mimeType = "application/octet-stream") {
  /** @type {Uint8Array<ArrayBuffer>} */
  let bytes;
  try {
    bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  } catch {
    return note(`This ${mimeType} content is not valid base64.`);
  }
  // With its own type, a file of HTML or SVG could be opened as a page.
  const save = element(
    "a",
    { href: `data:application/octet-stream;base64,${base64}`, download: fileName(mimeType) },
    "Save",
  );
  const figure = element(
    "figure",
    {},
    element("figcaption", {}, `${mimeType}, ${formatBytes(bytes.length)} `, save),
  );
  const src = `data:${mimeType};base64,${base64}`;
  if (mimeType.startsWith("audio/"))
    figure.prepend(orExplain(element("audio", { src, controls: true }), "media-src"));
  if (mimeType.startsWith("image/")) {
    drawImage(new Blob([bytes], { type: mimeType }))
      // An SVG image needs an <img>, in which its scripts do not run.
      .catch(() => orExplain(element("img", { src, alt: `An ${mimeType} image` }), "img-src"))
      .then((image) => figure.prepend(image));
  }
  return figure;
}

/** @param {string} mimeType */
const fileName = (mimeType) => `result.${/^(?:image|audio|video)\/(\w+)/.exec(mimeType)?.[1] ?? "bin"}`;

/**
 * A canvas, unlike an <img>, needs nothing from the Content-Security-Policy.
 * @param {Blob} blob
 */
async function drawImage(blob) {
  const bitmap = await createImageBitmap(blob);
  const { width, height } = bitmap;
  const canvas = element("canvas", {
    width,
    height,
    role: "img",
    ariaLabel: `An image of ${width} by ${height} pixels`,
  });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas;
}

/**
 * @param {HTMLElement} media
 * @param {string} directive
 */
function orExplain(media, directive) {
  const text = `This cannot be shown: its data is damaged, or the page's Content-Security-Policy lacks data: in ${directive}.`;
  media.onerror = () => media.replaceWith(note(text));
  return media;
}
