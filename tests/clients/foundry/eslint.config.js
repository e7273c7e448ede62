import js from "@eslint/js";
import globals from "globals";

const foundry = ["ChatMessage", "Combat", "CONFIG", "Hooks", "Roll", "canvas", "foundry", "game", "ui"];

export default [
  js.configs.recommended,
  {
    languageOptions: {
      globals: { ...globals.browser, ...Object.fromEntries(foundry.map((name) => [name, "readonly"])) },
    },
  },
];
