// Builds the browser app, and the assets of an exported site, into dist/web. Mermaid comes already built and split, so it is only copied.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const WEB = "dist/web";
const SITE_LIBRARIES = [
  "preact/LICENSE",
  "lucide-preact/LICENSE",
  "minisearch/LICENSE.txt",
  "@fontsource-variable/inter/LICENSE",
];
const BROWSER = {
  bundle: true,
  minify: true,
  metafile: true,
  target: ["chrome123", "firefox128", "safari17.5"],
  loader: { ".woff2": "file" },
  logLevel: "warning",
};

async function buildApp() {
  const { metafile } = await build({
    ...BROWSER,
    entryPoints: { app: "src/web/main.tsx", style: "src/web/styles/app.css" },
    outdir: `${WEB}/static/hashed`,
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    format: "esm",
    splitting: true,
    alias: { mermaid: "/app/static/mermaid/mermaid.esm.min.mjs" },
    external: ["/app/*"],
  });
  const outputOf = (source) => Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === source);
  const urlOf = (file) => `/app/${path.posix.relative(WEB, file)}`;
  const [script, { imports }] = outputOf("src/web/main.tsx");
  const tags = [
    `<link rel="stylesheet" href="${urlOf(outputOf("src/web/styles/app.css")[0])}">`,
    `<script type="module" src="${urlOf(script)}"></script>`,
    ...imports
      .filter(({ kind }) => kind === "import-statement")
      .map((chunk) => `<link rel="modulepreload" href="${urlOf(chunk.path)}">`),
  ];
  const page = readFileSync("src/web/index.html", "utf8");
  writeFileSync(`${WEB}/index.html`, page.replace("<!-- bundles -->", tags.join("\n    ")));
  return Object.keys(metafile.inputs);
}

/** One classic script, since a page that is opened from a disk may load no module. */
async function buildSite() {
  const { metafile } = await build({
    ...BROWSER,
    entryPoints: ["src/web/site/main.tsx", "src/web/styles/site.css"].map((source) => ({ in: source, out: "site" })),
    outdir: `${WEB}/site`,
    format: "iife",
  });
  // An export is passed on without the package, so it carries the licences of what it holds.
  const licences = SITE_LIBRARIES.map(
    (licence) => `${path.dirname(licence)}\n\n${readFileSync(`node_modules/${licence}`)}`,
  );
  writeFileSync(`${WEB}/site/licenses.txt`, licences.join("\n\n"));
  return Object.keys(metafile.inputs);
}

function copyFiles() {
  const mermaid = "node_modules/mermaid";
  const copy = (from, to, filter) => cpSync(from, `${WEB}/static/${to}`, { recursive: true, filter });
  copy(`${mermaid}/dist/mermaid.esm.min.mjs`, "mermaid/mermaid.esm.min.mjs");
  copy(`${mermaid}/dist/chunks`, "mermaid/chunks", (file) => path.basename(file) !== "esm" && !file.endsWith(".map"));
  for (const notice of ["LICENSE", "THIRD_PARTY_NOTICES"]) copy(`${mermaid}/${notice}`, `mermaid/${notice}.txt`);
  copy("node_modules/@fontsource-variable/inter/LICENSE", "inter-license.txt");
  for (const folder of ["static", "site"]) cpSync("src/web/icon.svg", `${WEB}/${folder}/icon.svg`);
}

export default async function buildWeb() {
  const building = Promise.all([buildApp(), buildSite()]);
  copyFiles();
  return (await building).flat();
}
