import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  ...typescript.configs.recommended,
  { files: ["test/**"], languageOptions: { globals: { process: "readonly", Buffer: "readonly" } } },
  {
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML'], Identifier[name='innerHTML']",
          message: "Users' text is never markup.",
        },
      ],
    },
  },
];
