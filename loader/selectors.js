// Makes `:tool-form-active` and `:tool-submit-active` work in selectors. Python sets an attribute for each.

/** The last alternative finds a pseudo-class. The others skip escapes, comments, strings and URLs. */
const TOKEN =
  /\\.|\/\*.*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|url\([^)"']*\)|(?<!:):(tool-(?:form|submit)-active)(?![\w-])/gis;

/**
 * Replace the pseudo-classes with attribute selectors, which have the same specificity.
 * @param {string} css a selector or a style sheet
 */
export const rewritePseudoClasses = (css) =>
  css.replace(TOKEN, (token, name) => (name ? `[data-${name.toLowerCase()}]` : token));

export function installSelectors() {
  for (const { prototype } of /** @type {any[]} */ ([Element, Document, DocumentFragment])) {
    for (const name of ["matches", "closest", "querySelector", "querySelectorAll"]) {
      if (!prototype[name]) continue;
      // A proxy keeps the method's name and length, and still looks native to libraries that check.
      prototype[name] = new Proxy(prototype[name], {
        apply: (method, receiver, args) =>
          method.apply(receiver, /:tool-/i.test(args[0]) ? [rewritePseudoClasses(`${args[0]}`)] : args),
      });
    }
  }
}
