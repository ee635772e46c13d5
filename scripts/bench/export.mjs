// The size of an exported site, for made-up repositories whose modules all stand side by side.
// node scripts/bench/export.mjs [PAGES…]
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { loregateCommand, printTable, scratchFolder, timeCommand } from "./support/measure.mjs";

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [150, 600];

function write(file, text) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

const rows = [];
for (const modules of sizes) {
  const [home, root, site] = ["home", "wide", "site"].map((name) => path.join(scratchFolder(), name));
  write(path.join(home, "loregate.yaml"), "embedder: { provider: none }\n");
  for (let number = 0; number < modules; number++) {
    const name = `part${number}`;
    write(path.join(root, name, "pyproject.toml"), `[project]\nname = "${name}"\n`);
    write(path.join(root, name, `${name}.py`), `"""Does one part of the work."""\n\n\ndef run_${name}():\n    pass\n`);
  }
  await timeCommand(loregateCommand(home, "index", root));
  await timeCommand(loregateCommand(home, "wiki", "export", site));
  const files = readdirSync(site, { recursive: true }).map((name) => path.join(site, name));
  const bytes = files.map((file) => statSync(file)).reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
  const pages = files.filter((file) => file.endsWith("index.md")).length;
  rows.push([String(pages), `${(bytes / 1e6).toFixed(2)} MB`, `${(bytes / pages / 1e3).toFixed(1)} KB`]);
}
printTable(["pages", "size", "for each page"], rows);
