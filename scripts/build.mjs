// Builds dist/. Packages under "dependencies" load from node_modules; all others are bundled.
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/assets", { recursive: true });

const bundling = build({
  entryPoints: {
    loregate: "src/cli/main.ts",
    updater: "src/indexer/updater-process.ts",
    "analysis-worker": "src/indexer/worker.ts",
  },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  alias: {
    "@modelcontextprotocol/server/_shims": "./scripts/sdk-shims.mjs",
    "@modelcontextprotocol/client/_shims": "./scripts/sdk-shims.mjs",
  },
  external: Object.keys(dependencies),
  // Bundled CommonJS packages still require() Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
  logLevel: "warning",
});

// Each file in build/ makes one kind of asset.
const steps = readdirSync("scripts/build").map(async (name) =>
  (await import(`./build/${name}`)).default("dist/assets"),
);
await Promise.all([bundling, ...steps]);
chmodSync("dist/loregate.js", 0o755);
