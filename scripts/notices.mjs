// The licences of the packages whose code or data the build puts into dist/.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

export function writeNotices(target, usedFiles) {
  const folders = usedFiles.flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/"))?.[0] ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[sc]e|notice|copying)/i.test(entry.name))
      .map((entry) => readFileSync(`${folder}/${entry.name}`, "utf8").trim());
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  writeFileSync(target, `${[...new Set(notices)].sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
}
