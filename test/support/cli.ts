import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

export const EXECUTABLE = fileURLToPath(new URL("../../dist/loregate.js", import.meta.url));

/** Runs the built command to its end. */
export function run(home, args, { env = {}, cwd = home, input = "" } = {}) {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: Infinity };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [EXECUTABLE, "--home", home, ...args], options, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

/** The standard output of a command that has to succeed. */
export async function loregate(home, ...args) {
  const { status, stdout, stderr } = await run(home, args);
  if (status !== 0) throw new Error(`loregate ${args.join(" ")} ended with ${status}: ${stderr || stdout}`);
  return stdout;
}

/** The answer of one of the eight tools, an error's too. */
export async function call(home, tool, args = {}) {
  const { stdout, stderr } = await run(home, ["call", tool, JSON.stringify(args)]);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}
