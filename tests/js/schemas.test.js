import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { z as z4 } from "zod";
import { z as z3 } from "zod-3";
import { convertSchema } from "../../loader/schemas.js";

const listed = (schema, side = "input") => JSON.parse(JSON.stringify(convertSchema(schema, side).jsonSchema));

test("JSON Schema is passed on as it is, with no parser", () => {
  const schema = { type: "object", properties: { a: { type: "string" } } };
  assert.deepEqual(convertSchema(schema, "input"), { jsonSchema: schema });
});

for (const [version, z] of Object.entries({ "Zod 3": z3, "Zod 4": z4 })) {
  const shape = {
    query: z
      .string()
      .min(2)
      .describe("What to find")
      .refine((text) => text !== "no", "Not that"),
    limit: z.number().int().min(1).max(100).default(10),
    kind: z.enum(["a", "b"]).optional(),
  };
  for (const [form, schema] of Object.entries({ shape, object: z.object(shape) })) {
    describe(`a ${version} ${form}`, () => {
      const { parse } = convertSchema(schema, "input");

      test("is listed with its constraints", () => {
        const { required, properties } = listed(schema);
        assert.deepEqual(required, ["query"]);
        assert.deepEqual(properties, {
          query: { type: "string", minLength: 2, description: "What to find" },
          limit: { type: "integer", minimum: 1, maximum: 100, default: 10 },
          kind: { type: "string", enum: ["a", "b"] },
        });
      });

      test("fills in defaults", async () => {
        assert.deepEqual((await parse({ query: "ok" })).value, { query: "ok", limit: 10 });
      });

      test("names each field that it refuses, also for a rule that JSON Schema lacks", async () => {
        const { issues } = await parse({ query: "no", limit: 0 });
        assert.deepEqual(issues.map(({ path }) => path.join()).sort(), ["limit", "query"]);
        assert.ok(issues.some(({ message }) => message === "Not that"));
      });
    });
  }

  test(`a ${version} union is refused as input, and allowed as output`, () => {
    const union = z.union([z.object({}), z.object({})]);
    assert.throws(() => convertSchema(union, "input"), /its root is not an object/);
    assert.equal(listed(union, "output").anyOf.length, 2);
  });
}

describe("a recursive field of a shape", () => {
  const tree = z4.object({
    get kids() {
      return z4.array(tree);
    },
  });

  for (const [name, pointer] of [
    ["tree", "tree"],
    ["a/b", "a~1b"],
    ["a~1b", "a~01b"],
    ["50% $&", "50%25%20%24%26"],
  ]) {
    test(`named ${name} refers to itself`, () => {
      const field = listed({ [name]: tree }).properties[name];
      assert.equal(field.properties.kids.items.$ref, `#/properties/${pointer}`);
    });
  }

  test("reports the whole path of an issue", async () => {
    const { issues } = await convertSchema({ "a/b": tree }, "input").parse({ "a/b": { kids: [{}] } });
    assert.deepEqual(issues[0].path, ["a/b", "kids", 0, "kids"]);
  });
});

test("any Standard Schema that offers JSON Schema is listed and parsed", async () => {
  const schema = toStandardJsonSchema(v.object({ n: v.optional(v.number(), 3) }));
  assert.deepEqual(listed(schema).properties, { n: { type: "number", default: 3 } });
  assert.deepEqual((await convertSchema(schema, "input").parse({})).value, { n: 3 });
});

for (const [schema, cause] of [
  [{ when: z3.date() }, "ZodDate cannot be converted"],
  [{ tree: z3.lazy(z3.string) }, "ZodLazy cannot be converted"],
  [{ when: z4.date() }, "Date cannot be represented"],
  [v.object({}), "it lacks ~standard.jsonSchema"],
]) {
  test(`a schema is refused because ${cause}`, () => {
    assert.throws(() => convertSchema(schema, "input"), { message: new RegExp(`^${cause}`) });
  });
}
