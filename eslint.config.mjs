// tsc --checkJs covers names and types, so these rules are for what it does not see.
const rules = [
  "eqeqeq", "no-constant-condition", "no-duplicate-imports", "no-empty", "no-eval", "no-fallthrough", "no-implied-eval",
  "no-self-compare", "no-shadow", "no-unreachable", "no-unused-vars", "no-useless-escape", "no-var", "prefer-const",
];

export default [
  {
    files: ["Resources/page/*.js"],
    languageOptions: { ecmaVersion: 2023, sourceType: "module" },
    rules: Object.fromEntries(rules.map((name) => [name, "error"])),
  },
];
