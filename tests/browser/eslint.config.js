import js from "@eslint/js";
import globals from "globals";

// Paths are from the repository's root.
export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["tests/browser/*.js"], languageOptions: { globals: globals.node } },
  { files: ["tests/browser/page/*.js", "examples/three/*.js"], languageOptions: { globals: globals.browser } },
];
