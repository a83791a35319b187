// Lints the viewer's page, its build script and its tests.
import js from "@eslint/js";
import ts from "typescript-eslint";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "html"].map((property) => ({
  property,
  message: "Names from a user's program must stay text: build elements with core/dom.ts.",
}));

export default ts.config(
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-restricted-properties": ["error", ...markup] } },
  {
    files: ["**/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  // Tests mix Node's globals with the browser's, in the functions that they send to the page.
  { files: ["**/*.js"], rules: { "no-undef": "off" } },
);
