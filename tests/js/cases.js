// The tables of tests/cases, which hold a rule that exists in both languages to the same values.

import { readFileSync } from "node:fs";

export const readCases = (name) =>
  JSON.parse(readFileSync(new URL(`../cases/${name}.json`, import.meta.url), "utf-8"));
