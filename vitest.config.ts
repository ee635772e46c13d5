import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // No test may download the default embedding model.
    env: { HF_HUB_OFFLINE: "1" },
    // Most tests wait for other processes, so no core need be kept free.
    maxWorkers: "100%",
    // These only end a hang. A busy machine must never reach them.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
});
