// Puts a field's bounds into words, and checks the answer to an elicitation, since a wrong one ends the call.

/** @import { Schema } from "./schemas.js" */

/**
 * By keyword: the words for a limit, and whether a value keeps to it.
 * @type {Record<string, [(limit: any) => string, (value: any, limit: any) => boolean]>}
 */
const BOUNDS = {
  minimum: [(limit) => `at least ${limit}`, (value, limit) => value >= limit],
  exclusiveMinimum: [(limit) => `more than ${limit}`, (value, limit) => value > limit],
  maximum: [(limit) => `at most ${limit}`, (value, limit) => value <= limit],
  exclusiveMaximum: [(limit) => `less than ${limit}`, (value, limit) => value < limit],
  multipleOf: [(step) => `a multiple of ${step}`, (value, step) => +(value / step).toFixed(9) % 1 === 0],
  minLength: [(limit) => `of length ${limit} or more`, (value, limit) => [...`${value}`].length >= limit],
  maxLength: [(limit) => `of length ${limit} or less`, (value, limit) => [...`${value}`].length <= limit],
  minItems: [(limit) => `a list of ${limit} or more`, (value, limit) => value.length >= limit],
  maxItems: [(limit) => `a list of ${limit} or fewer`, (value, limit) => value.length <= limit],
  pattern: [(pattern) => `a match for ${pattern}`, matches],
};

/** By format or type. @type {Record<string, [string, (value: any) => boolean]>} */
const KINDS = {
  integer: ["an integer", Number.isInteger],
  number: ["a number", Number.isFinite],
  email: ["an email address", (text) => /^[^\s@]+@[^\s@]+$/.test(text)],
  uri: ["a URL such as https://example.com/", (text) => URL.canParse(text)],
  date: ["a date such as 2030-12-31", isDate],
  "date-time": ["a time such as 2030-12-31T18:30:00Z", isDateTime],
};

/** `Date` alone would take 30 February for a day in March. @param {string} text */
function isDate(text) {
  return new Date(text).toJSON()?.slice(0, 10) === text;
}

/** @param {string} text */
function isDateTime(text) {
  const [, date] = /^(.{10})T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]\d\d:\d\d)$/.exec(text) ?? [];
  return !!date && isDate(date);
}

/** @type {(text: string, pattern: string) => boolean} */
function matches(text, pattern) {
  try {
    return new RegExp(pattern, "u").test(text);
  } catch {
    // Only Python can read this pattern.
    return true;
  }
}

/** @param {Schema} schema */
const boundsOf = (schema) =>
  Object.entries(BOUNDS)
    .filter(([keyword]) => keyword in schema)
    .map(([keyword, [describe, test]]) => ({
      text: describe(schema[keyword]),
      allows: (/** @type {unknown} */ value) => test(value, schema[keyword]),
    }));

/** @param {Schema} schema */
export const describeBounds = (schema) => boundsOf(schema).map(({ text }) => text);

/**
 * What a value must be and is not, if anything.
 * @param {unknown} value
 * @param {Schema} schema
 */
export function unmetConstraint(value, schema) {
  const [kind, isOfKind] = KINDS[schema.format] ?? KINDS[schema.type] ?? [];
  if (isOfKind && !isOfKind(value)) return kind;
  return boundsOf(schema).find(({ allows }) => !allows(value))?.text;
}
