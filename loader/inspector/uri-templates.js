// Expands a resource's URI template (RFC 6570) with text. The server only ever matches one.

const EXPRESSION = /\{([+#./;?&]?)([^}]*)\}/g;

/** @type {Record<string, {prefix: string, separator: string, isNamed?: boolean, keepsReserved?: boolean}>} */
const OPERATORS = {
  "": { prefix: "", separator: "," },
  "+": { prefix: "", separator: ",", keepsReserved: true },
  "#": { prefix: "#", separator: ",", keepsReserved: true },
  ".": { prefix: ".", separator: "." },
  "/": { prefix: "/", separator: "/" },
  ";": { prefix: ";", separator: ";", isNamed: true },
  "?": { prefix: "?", separator: "&", isNamed: true },
  "&": { prefix: "&", separator: "&", isNamed: true },
};

/** @param {string} list */
const namesIn = (list) => list.split(",").map((variable) => variable.replace(/[*:].*/, ""));

/** @param {string} template */
export const variablesOf = (template) =>
  [...template.matchAll(EXPRESSION)].flatMap(([, , list]) => namesIn(list));

/**
 * @param {string} template
 * @param {Record<string, unknown>} values
 */
export const expand = (template, values) =>
  template.replace(EXPRESSION, (_expression, operator, list) => {
    const { prefix, separator, isNamed, keepsReserved } = OPERATORS[operator];
    const encode = keepsReserved ? encodeURI : encodeURIComponent;
    const given = namesIn(list).filter((name) => Object.hasOwn(values, name));
    const parts = given.map((name) => `${isNamed ? `${name}=` : ""}${encode(`${values[name]}`)}`);
    return parts.length ? prefix + parts.join(separator) : "";
  });
