import assert from "node:assert/strict";
import { test } from "node:test";
import { unmetConstraint } from "../../loader/inspector/constraints.js";

for (const [schema, good, bad, words] of [
  [{ type: "integer", maximum: 10 }, [10], [1.5, "ten"], "an integer"],
  [{ type: "number" }, [1.5], ["1,5"], "a number"],
  [{ minimum: 0 }, [0], [-1], "at least 0"],
  [{ maximum: 10 }, [10], [12], "at most 10"],
  [{ exclusiveMinimum: 0 }, [0.1], [0], "more than 0"],
  [{ exclusiveMaximum: 1 }, [0], [1], "less than 1"],
  [{ multipleOf: 0.1 }, [0.3, -0.7], [0.35], "a multiple of 0.1"],
  [{ minLength: 2 }, ["ab"], ["😀"], "of length 2 or more"],
  [{ maxLength: 1 }, ["😀"], ["ab"], "of length 1 or less"],
  [{ minItems: 1 }, [["a"]], [[]], "a list of 1 or more"],
  [{ maxItems: 1 }, [["a"]], [["a", "b"]], "a list of 1 or fewer"],
  [{ pattern: "^a" }, ["ab"], ["ba"], "a match for ^a"],
  [{ pattern: "(?P<python>a)" }, ["a"], []],
  [{ format: "email" }, ["a@b.test"], ["a", "a b@c"], "an email address"],
  [{ format: "uri" }, ["urn:a"], ["example.com"], "a URL such as https://example.com/"],
  [{ format: "date" }, ["2028-02-29"], ["2030-02-29", "1/2/2030", "soon"], "a date such as 2030-12-31"],
  [
    { format: "date-time" },
    ["2030-01-01T23:59:59.5+02:00"],
    ["2030-01-01", "2030-02-30T10:00:00Z", "2030-01-01T25:00:00Z"],
    "a time such as 2030-12-31T18:30:00Z",
  ],
]) {
  test(`an answer is checked against ${JSON.stringify(schema)}`, () => {
    for (const value of good) assert.equal(unmetConstraint(value, schema), undefined);
    for (const value of bad) assert.equal(unmetConstraint(value, schema), words);
  });
}
