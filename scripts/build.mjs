// Builds dist/. Packages under "dependencies" load from node_modules; all others are bundled.
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { programOf } from "./chunks.mjs";
import { makeCodeCache } from "./code-cache.mjs";
import { writeNotices } from "./notices.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const common = { bundle: true, format: "cjs", platform: "node", target: "node20.19", logLevel: "warning" };

/** gray-matter only splits front matter here, so its own YAML library would be loaded for nothing. */
const withoutSecondYaml = {
  name: "without a second YAML library",
  setup: ({ onLoad }) =>
    onLoad({ filter: /gray-matter[\\/]lib[\\/]engines\.js$/ }, () => ({ contents: "module.exports = {};" })),
};

/** What is imported dynamically becomes a chunk of its own, so that a command loads only what it uses. */
async function bundleProgram() {
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: ["src/cli/entries.ts"],
    mainFields: ["module", "main"],
    alias: {
      "@modelcontextprotocol/server/_shims": "./scripts/sdk-shims.mjs",
      "@modelcontextprotocol/client/_shims": "./scripts/sdk-shims.mjs",
      "raw-body": "./scripts/sdk-shims.mjs",
    },
    plugins: [withoutSecondYaml],
    external: Object.keys(dependencies),
    format: "esm",
    splitting: true,
    outdir: "dist",
    sourcemap: "external",
    sourcesContent: false,
    define: { "import.meta.url": "packageUrl" },
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: "none",
    write: false,
    metafile: true,
  });
  const { program, sourceMap } = programOf(outputFiles);
  // A new file, since a running server reads on from the old one.
  rmSync("dist/program.js", { force: true });
  writeFileSync("dist/program.js", program);
  writeFileSync("dist/program.js.map", sourceMap);
  refuseInstalled(Object.keys(metafile.inputs));
  return Object.keys(metafile.inputs);
}

/** Users would get such a package twice. */
function refuseInstalled(bundledFiles) {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const folders = new Set(
    bundledFiles.map((file) => /node_modules\/(.*node_modules\/)?(@[^/]+\/)?[^/]+/.exec(file)?.[0]),
  );
  const twice = [...folders].filter((folder) => folder in packages && !packages[folder].dev);
  if (twice.length > 0) throw new Error(`Both bundled and installed: ${twice.join(", ")}`);
}

async function bundleLaunchers() {
  await build({ ...common, entryPoints: ["src/cli/launch.ts"], outfile: "dist/loregate.js" });
  for (const entry of ["updater", "analysis-worker"]) copyFileSync("dist/loregate.js", `dist/${entry}.js`);
  chmodSync("dist/loregate.js", 0o755);
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/assets", { recursive: true });
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');

// Each file in build/ makes one kind of asset, and may return the files of other packages that it used.
const steps = readdirSync("scripts/build").map(async (name) =>
  (await import(`./build/${name}`)).default("dist/assets"),
);
const used = await Promise.all([bundleProgram(), bundleLaunchers(), ...steps]);
writeNotices(
  "dist/THIRD-PARTY-NOTICES.txt",
  used.flatMap((files) => (Array.isArray(files) ? files : [])),
);
makeCodeCache();
