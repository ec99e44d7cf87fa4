import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["app/**", "bench/**", "tests/**"], languageOptions: { globals: globals.browser } },
  { files: ["bench/**", "tests/**"], languageOptions: { globals: globals.node } },
];
