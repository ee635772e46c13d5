import { execFileSync } from "node:child_process";
import { appendFileSync, statSync } from "node:fs";
import path from "node:path";

let count = 0;

/** The repository's own Python or TypeScript file at the 90th percentile of size: a typical one to work in. */
export function fileToEdit(repo) {
  const files = execFileSync("git", ["ls-files", "-z", "*.py", "*.ts"], {
    cwd: repo,
    encoding: "utf8",
    maxBuffer: Infinity,
  })
    .split("\0")
    .filter((name) => name && !/test|example|bench|docs|\.d\.ts/.test(name))
    .map((name) => path.join(repo, name))
    .sort((a, b) => statSync(a).size - statSync(b).size);
  return files[Math.floor(files.length * 0.9)];
}

/** Appends a function. Gives its name, and a parameter that no answer can hold before this edit is indexed. */
export function appendFunction(file) {
  const name = `freshlyAdded${process.pid}x${count}`;
  const parameter = `marker${count++}x`;
  const code = file.endsWith(".py")
    ? `def ${name}(${parameter}):\n    pass`
    : `export function ${name}(${parameter}) {}`;
  appendFileSync(file, `\n\n${code}\n`);
  return { name, parameter };
}
