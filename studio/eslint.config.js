// It is run from the repository's root, since the page is inside the library's crate.

import js from "@eslint/js";
import globals from "globals";

const page = "crates/clangor/src/studio/page";
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 120],
      "max-lines": ["error", 400],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Names are text." }))],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  { files: [`${page}/*.js`], ignores: [`${page}/*-worklet.js`], languageOptions: { globals: globals.browser } },
  { files: [`${page}/*-worklet.js`], languageOptions: { globals: globals.audioWorklet } },
  // The tests hold functions that are run in the page.
  { files: ["studio/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
