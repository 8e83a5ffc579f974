import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", ".rig", "dist"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/rigs/readers/*.js"], languageOptions: { globals: globals.node } },
];
