import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { afterAll } from "vitest";

const made = [];
// A child of a server that was killed may still write. Unlike `rmSync`, this empties a folder again before it retries.
afterAll(async () => {
  for (const folder of made) await rm(folder, { recursive: true, force: true, maxRetries: 10 });
});

/** An empty folder that is removed after the test file. */
export function tempFolder() {
  made.push(realpathSync(mkdtempSync(path.join(os.tmpdir(), "loregate-test-"))));
  return made.at(-1);
}

/** Writes {"src/a.py": "text"} under a folder; null removes a file. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    if (content === null) rmSync(file, { recursive: true, force: true });
    else writeFileSync(file, content);
  }
  return folder;
}

export function git(folder, ...args) {
  const settings = ["user.name=test", "user.email=test@example.org", "commit.gpgsign=false", "maintenance.auto=false"];
  return execFileSync("git", [...settings.flatMap((one) => ["-c", one]), ...args], {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

export function commitAll(folder, message = "Change") {
  git(folder, "add", "--all");
  git(folder, "commit", "--quiet", "--allow-empty", "--message", message);
}

/** A git repository with these files in one commit. */
export function makeRepo(name, files, parent = tempFolder()) {
  const folder = path.join(parent, name);
  mkdirSync(folder, { recursive: true });
  git(writeFiles(folder, files), "init", "--quiet", "--initial-branch=main");
  commitAll(folder, "Start");
  return folder;
}

/** A home with these settings. Unless they name an embedder it has none, so that no test downloads a model. */
export function makeHome(settings = {}) {
  const yaml = JSON.stringify({ embedder: { provider: "none" }, ...settings }, null, 2);
  return writeFiles(tempFolder(), { "loregate.yaml": yaml });
}
