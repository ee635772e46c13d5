// OpenTelemetry's SDK in a bundle of its own, which is read only when its variables are set.
import { build } from "esbuild";

export default async function bundleTelemetry(assets) {
  const { metafile } = await build({
    entryPoints: ["src/base/telemetry/otlp.ts"],
    outfile: `${assets}/otlp.cjs`,
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    minify: true,
    legalComments: "none",
    logLevel: "warning",
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}
