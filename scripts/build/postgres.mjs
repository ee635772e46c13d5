// What only replicas need, in bundles of their own, so that a home on SQLite never reads it.
import { build } from "esbuild";

export default async function bundleForPostgres(assets) {
  const { metafile } = await build({
    entryPoints: {
      "postgres-driver": "src/base/postgres/driver.ts",
      "postgres-worker": "src/base/postgres/worker.ts",
      dbos: "@dbos-inc/dbos-sdk",
    },
    outdir: assets,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    // Their optional parts, which are never switched on.
    external: ["pg-native", "@dbos-inc/dbos-enterprise", "@opentelemetry/*", "winston", "winston-transport"],
    minify: true,
    keepNames: true,
    legalComments: "none",
    logLevel: "warning",
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}
