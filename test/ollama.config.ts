import { defineConfig } from "vitest/config";

// The suites that `node scripts/ollama.mjs` runs beside a real Ollama. `npm test` does not see them.
export default defineConfig({
  test: { include: ["test/**/*.ollama.ts"], testTimeout: 1_800_000, fileParallelism: false },
});
