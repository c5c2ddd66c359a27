import assert from "node:assert/strict";
import { test } from "node:test";
import { rewritePseudoClasses } from "../../loader/selectors.js";

test("the tool pseudo-classes become attribute selectors, in any case", () => {
  assert.equal(
    rewritePseudoClasses("form:tool-form-active, :not(:TOOL-Submit-Active) {}"),
    "form[data-tool-form-active], :not([data-tool-submit-active]) {}",
  );
});

for (const [place, css] of Object.entries({
  "a comment": "/* a\n:tool-form-active */",
  "a string": `[title=":tool-form-active"], [title='\\':tool-form-active']`,
  "a URL": "a { background: url(x:tool-form-active) }",
  "an escaped class name": ".a\\:tool-form-active",
  "a pseudo-element": "a::tool-form-active",
  "a longer name": "a:tool-form-active-x",
})) {
  test(`the same text in ${place} is left alone`, () => assert.equal(rewritePseudoClasses(css), css));
}
