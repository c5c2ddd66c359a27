/**
 * Reads what a document shows: its title, alerts and field errors, and a part of its text. Returns JSON text.
 *
 * @param {{ maxItems: number, maxLength: number, textRange: [number, number] | null }} options
 */
({ maxItems, maxLength, textRange }) => {
  const ALERTS = `[role=alert], [role=alertdialog], [role=status], .alert, .errornote, .messagelist > li,
    .messages > li, .flash`;
  const ERRORS = ".errorlist, .invalid-feedback, .field-error, .error-message";
  const INVALID = '[aria-invalid]:not([aria-invalid=false], [aria-invalid=""])';

  // The prototypes' methods are used because a named form or image can shadow those of `document`.
  const all = (selector) => [...Document.prototype.querySelectorAll.call(document, selector)];
  const isShown = (element) => element.checkVisibility?.({ visibilityProperty: true }) ?? true;
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text and scripts must be left out
  const visibleText = (element) => element?.innerText ?? element?.textContent ?? "";
  const textOf = (element) => (isShown(element) ? visibleText(element) : "").replace(/\s+/g, " ").trim();
  const referencedBy = (field, attribute) =>
    (field.getAttribute(attribute) ?? "")
      .split(/\s+/)
      .map((id) => Document.prototype.getElementById.call(document, id))
      .filter(Boolean);

  const reported = [];

  /** The texts of the elements, except those that are part of an element that is reported already. */
  function unreportedTexts(elements) {
    const texts = [];
    for (const element of elements) {
      if (texts.length === maxItems) break;
      const text = textOf(element);
      if (!text || reported.some((other) => other.contains(element))) continue;
      reported.push(element);
      texts.push(text);
    }
    return texts;
  }

  function fieldError(field) {
    const described = ["aria-errormessage", "aria-describedby"].flatMap((name) => referencedBy(field, name));
    reported.push(...described);
    const label = field.labels?.[0] ? textOf(field.labels[0]) : field.getAttribute("aria-label");
    const name = field.getAttribute("name") || label || field.getAttribute("id") || "A field";
    return `${name}: ${[...new Set(described)].map(textOf).filter(Boolean).join(" ") || "invalid"}`;
  }

  const bounded = (texts) => [...new Set(texts)].slice(0, maxItems).map((text) => text.slice(0, maxLength));
  const invalidFields = all(INVALID).filter(isShown).slice(0, maxItems).map(fieldError);
  const alerts = unreportedTexts(all(ALERTS));
  const otherErrors = unreportedTexts(all(ERRORS));
  const root = all("body")[0] ?? all(":root")[0];
  const characters = textRange ? [...visibleText(root)] : [];
  return JSON.stringify({
    title: Reflect.get(Document.prototype, "title", document).slice(0, maxLength),
    alerts: bounded(alerts),
    fieldErrors: bounded([...invalidFields, ...otherErrors]),
    text: textRange ? characters.slice(...textRange).join("") : "",
    textLength: characters.length,
  });
};
