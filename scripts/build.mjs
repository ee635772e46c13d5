// Builds dist/. Packages under "dependencies" load from node_modules; all others are bundled.
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { makeCodeCache } from "./code-cache.mjs";
import { writeNotices } from "./notices.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const common = { bundle: true, format: "cjs", platform: "node", target: "node20.19", logLevel: "warning" };

/** One script, since only a script can be started from a code cache. What is imported dynamically still runs on demand. */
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
    external: Object.keys(dependencies),
    outfile: "dist/program.js",
    sourcemap: "external",
    sourcesContent: false,
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "packageUrl" },
    banner: { js: '(function (require, module, packageUrl) { "use strict";' },
    footer: { js: "})" },
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: "none",
    write: false,
    metafile: true,
  });
  // One wide character, in a regular expression, would double the memory that the text takes.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  for (const { path, text } of outputFiles) writeFileSync(path, text.replace(/[\x80-\uffff]/g, escaped));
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
