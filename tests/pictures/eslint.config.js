import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
  // The checks run in Node, and hand some of their functions to the browser.
  { files: ["tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
