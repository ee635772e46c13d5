import { execFile } from "node:child_process";
import { LoregateError, systemCodeOf } from "./errors.ts";

// A repository's own configuration must not start programs, and our reads must not take the user's index lock.
const SAFE_OPTIONS = [
  "--no-optional-locks",
  ...["diff.autoRefreshIndex=false", "core.fsmonitor=false", "core.quotePath=false"].flatMap((one) => ["-c", one]),
];
// Set when we are started from a git hook, where they would point every command at that one repository.
const INHERITED_LOCATIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY)$/;

/** The standard output of a git command that is run in `folder`, with `variables` added to its environment. */
export async function git(
  folder: string,
  args: readonly string[],
  input?: string,
  variables?: NodeJS.ProcessEnv,
): Promise<string> {
  try {
    return await run(folder, [], args, input, variables);
  } catch (error) {
    // A filter such as git-lfs may not be installed. Without it git still knows what is tracked and what is ignored.
    if (!/^(status|diff|blame)$/.test(args[0] ?? "")) throw error;
    const keys = await run(folder, [], ["config", "--name-only", "--get-regexp", "^filter\\."]).catch(() => "");
    if (!keys) throw error;
    const emptied = keys
      .trim()
      .split("\n")
      .flatMap((key) => ["-c", `${key}=`]);
    return run(folder, emptied, args, input, variables);
  }
}

function run(
  folder: string,
  settings: readonly string[],
  args: readonly string[],
  input?: string,
  variables?: NodeJS.ProcessEnv,
): Promise<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED_LOCATIONS.test(name)));
  const options = { env: { ...env, ...variables, GIT_NO_LAZY_FETCH: "1" }, maxBuffer: 1024 ** 3, windowsHide: true };
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(
      "git",
      ["-C", folder, ...SAFE_OPTIONS, ...settings, ...args],
      options,
      (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const missing = systemCodeOf(error) === "ENOENT";
        const reason = missing ? "git is not installed" : stderr.trim().split("\n")[0] || error.message;
        const hint = missing ? "Install git and put it on the PATH." : "Run that git command there to see more.";
        reject(new LoregateError("git_failed", `git ${args[0]} failed: ${reason}`, hint, { cause: error }));
      },
    );
    // If git ends before it has read all, its own error says why.
    stdin?.on("error", () => {}).end(input);
  });
}
