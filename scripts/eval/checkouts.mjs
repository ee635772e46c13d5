// The repositories and API descriptions that a set names, at its commits.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const CACHE = path.join(os.tmpdir(), "loregate-eval");

// A git hook's GIT_DIR, or the user's line-ending and filter settings, must not reach these checkouts.
const GIT_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"))),
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_CONFIG_NOSYSTEM: "1",
};

export function git(cwd, ...args) {
  return execFileSync("git", args, { cwd, env: GIT_ENV, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity }).trim();
}

function findGitDirectory(folder) {
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const isGit = (dir) => ["HEAD", "objects"].every((name) => fs.existsSync(path.join(dir, name)));
  const here = [folder, path.join(folder, ".git")].find(isGit);
  return (
    here ??
    fs
      .readdirSync(folder)
      .map((name) => findGitDirectory(path.join(folder, name)))
      .find(Boolean)
  );
}

/**
 * A repository that borrows the source's objects but has no ref and keeps no reflog:
 * its history ends at whatever commit it is moved to.
 */
export function emptyCheckout(bench, group, { name, github }) {
  const expectedAt = path.resolve(bench.repos, github.replace("/", "+"));
  const source = findGitDirectory(expectedAt);
  if (!source) throw new Error(`There is no git directory under ${expectedAt}. Clone ${github} from GitHub into it.`);
  const folder = path.join(bench.folder, "checkouts", group, name);
  fs.mkdirSync(folder, { recursive: true });
  git(folder, "init", "--quiet");
  git(folder, "config", "core.logAllRefUpdates", "false");
  fs.writeFileSync(path.join(folder, ".git/objects/info/alternates"), `${path.join(source, "objects")}\n`);
  const shallow = path.join(source, "shallow");
  if (fs.existsSync(shallow)) fs.copyFileSync(shallow, path.join(folder, ".git/shallow"));
  return folder;
}

export function moveTo(bench, folder, commit) {
  // A source may lack its largest files, so success is read from HEAD and not from the exit status.
  const options = { cwd: folder, env: GIT_ENV };
  const { stderr } = spawnSync("git", ["checkout", "--quiet", "--force", "--detach", commit], options);
  if (fs.readFileSync(path.join(folder, ".git/HEAD"), "utf8").trim() !== commit) {
    throw new Error(`Cannot check out ${commit} of ${path.basename(folder)}: ${String(stderr).trim()}`);
  }
  const absent = git(folder, "ls-files", "--deleted").split("\n").filter(Boolean);
  if (absent.length > 0) bench.log?.(`warning: the source lacks ${absent.length} file(s), such as ${absent[0]}`);
  return folder;
}

/** `from` is "npm PACKAGE VERSION FILE" or "github OWNER/NAME COMMIT FILE". */
export function specFile(bench, api) {
  const [origin, name, version, file] = api.from.split(" ");
  if (origin === "github") {
    return path.join(moveTo(bench, emptyCheckout(bench, api.name, { name: api.name, github: name }), version), file);
  }
  const cached = path.join(CACHE, "specs", `${name}@${version}`, file);
  if (!fs.existsSync(cached)) {
    const pack = ["pack", `${name}@${version}`, "--json", "--ignore-scripts", "--pack-destination", bench.folder];
    const [{ filename }] = JSON.parse(execFileSync("npm", pack, { encoding: "utf8", stdio: "pipe" }));
    execFileSync("tar", ["-xzf", filename, `package/${file}`], { cwd: bench.folder });
    fs.mkdirSync(path.dirname(cached), { recursive: true });
    fs.renameSync(path.join(bench.folder, "package", file), cached); // Whole or absent, for runs side by side.
  }
  return cached;
}
