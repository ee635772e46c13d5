import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import spawn from "cross-spawn";
import { systemCodeOf } from "../../base/errors.ts";
import { type Endpoint, failed, type Provider, USED_UP, unavailable, usedUp, withoutBounds } from "./provider.ts";

interface Result {
  type?: string;
  subtype?: string;
  is_error?: boolean;
  result?: string;
  stop_reason?: string;
  structured_output?: unknown;
  modelUsage?: Record<string, { outputTokens?: number }>;
}

/** Claude Code in print mode, with the user's own login. It gets no tools, servers, settings or project. */
export const claudeCli: Provider = {
  async complete(endpoint, { system, prompt, schema, signal }) {
    const args = [
      ...[
        "-p",
        "--model",
        endpoint.model,
        "--output-format",
        "json",
        "--json-schema",
        JSON.stringify(withoutBounds(schema)),
      ],
      // On one line, since a Windows command line cannot hold more.
      ...["--system-prompt", system.replaceAll("\n", " ")],
      ...["--tools", "", "--strict-mcp-config", "--no-session-persistence"],
      // The user's settings may hold hooks, which would be given the prompt, and a key.
      ...["--setting-sources=", "--settings", JSON.stringify({ disableAllHooks: true })],
    ];
    const { output, errors } = await runClaude(endpoint, args, prompt, signal);
    const result = resultIn(output);
    if (result?.stop_reason === "refusal") return { text: "", end: "refused" };
    if (!result || result.is_error || result.subtype !== "success") {
      const said = (result?.result || result?.subtype || errors || output).replace(/\s+/g, " ").trim().slice(0, 300);
      if (USED_UP.test(said)) throw usedUp(`claude failed: ${said}`);
      if (!/log ?in|api key|authenticat/i.test(said)) throw failed(`claude failed: ${said}`);
      throw unavailable(`claude is not signed in: ${said}`, "Run `claude` once and sign in.");
    }
    // It may have used a small model on the side.
    const used = Object.entries(result.modelUsage ?? {}).sort(
      ([, a], [, b]) => (b.outputTokens ?? 0) - (a.outputTokens ?? 0),
    );
    const model = (used.find(([name]) => name.includes(endpoint.model)) ?? used[0])?.[0];
    return { text: JSON.stringify(result.structured_output) ?? result.result ?? "", model, end: "complete" };
  },

  check: (endpoint, signal) => runClaude(endpoint, ["--version"], "", signal),
};

async function runClaude({ setting, url, apiKey }: Endpoint, args: string[], prompt: string, signal: AbortSignal) {
  // The shell's key would be billed in place of the login, and its address would be sent the login's token.
  const env = {
    ...process.env,
    ANTHROPIC_BASE_URL: url || undefined,
    ANTHROPIC_API_KEY: apiKey || undefined,
    ANTHROPIC_AUTH_TOKEN: undefined,
  };
  // Print mode trusts the settings and hooks of the folder that it starts in.
  const cwd = mkdtempSync(path.join(os.tmpdir(), "loregate-claude-"));
  try {
    const child = spawn("claude", args, { cwd, env, signal, killSignal: "SIGKILL", windowsHide: true });
    child.stdin?.on("error", () => {}).end(prompt);
    const [output, errors] = await Promise.all([
      child.stdout ? text(child.stdout) : "",
      child.stderr ? text(child.stderr) : "",
      once(child, "close"),
    ]);
    return { output, errors };
  } catch (error) {
    if (systemCodeOf(error) !== "ENOENT") throw error;
    throw unavailable(
      "The command `claude` is not on the PATH.",
      `Install Claude Code, or change ${setting}.provider in loregate.yaml.`,
    );
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** With `verbose` in the user's settings, the output is a list of all messages. */
function resultIn(output: string): Result | undefined {
  try {
    return ([JSON.parse(output)].flat() as Result[]).findLast(({ type }) => type === "result");
  } catch {
    return undefined;
  }
}
