import js from "@eslint/js";
import globals from "globals";

export default [{ ignores: ["generated"] }, js.configs.recommended, { languageOptions: { globals: globals.node } }];
