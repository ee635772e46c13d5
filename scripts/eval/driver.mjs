// Drives the built loregate command from outside, as a user or an MCP client would.
import { execFile, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

/**
 * @typedef {object} Options
 * @property {string} home Passed as --home. Required, so that no check touches the user's own home.
 * @property {string} [project] The folder with the product's package.json. Default: the current folder.
 * @property {string} [cwd] Where the command runs. Default: the current folder.
 * @property {NodeJS.ProcessEnv} [env] Laid over this process's environment.
 * @property {number} [timeoutMs] For the command, or for each request to a server.
 */

const DEFAULT_TIMEOUT_MS = 60_000;
const EXIT_GRACE_MS = 2_000;
const STDERR_TAIL_CHARS = 2_000;

/** The absolute path of the file that the project's package.json names as its "bin". */
export function findExecutable(project = ".") {
  const manifest = path.resolve(project, "package.json");
  if (!existsSync(manifest)) throw new Error(`loregate is not built: there is no ${manifest}.`);
  const { bin } = JSON.parse(readFileSync(manifest, "utf8"));
  const file = typeof bin === "string" ? bin : bin?.loregate;
  if (!file) throw new Error(`loregate is not built: ${manifest} has no "bin" for loregate.`);
  const executable = path.resolve(project, file);
  if (!existsSync(executable)) throw new Error(`loregate is not built: there is no ${executable}. Build it first.`);
  return executable;
}

/** @param {string[]} args @param {Options} options */
function invocation(args, { project, home, cwd, env }) {
  const executable = findExecutable(project);
  const [file, ...script] = /\.[cm]?[jt]s$/.test(executable) ? [process.execPath, executable] : [executable];
  // --home leads, because whatever follows a "--" belongs to another program.
  return { file, argv: [...script, "--home", path.resolve(home), ...args], cwd, env: { ...process.env, ...env } };
}

/**
 * Runs one command to its end. `status` is null when it was killed, as it is at the time-out.
 * @param {string[]} args
 * @param {Options & {input?: string}} options
 * @returns {Promise<{status: number | null, stdout: string, stderr: string, timedOut: boolean}>}
 */
export function run(args, options) {
  return new Promise((resolve, reject) => {
    const { file, argv, cwd, env } = invocation(args, options);
    const timeout = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const child = execFile(
      file,
      argv,
      { cwd, env, timeout, killSignal: "SIGKILL", maxBuffer: Infinity },
      (error, stdout, stderr) => {
        if (typeof error?.code === "string") reject(new Error(`loregate cannot start: ${error.message}`));
        else resolve({ status: child.exitCode, stdout, stderr, timedOut: error?.killed ?? false });
      },
    );
    child.stdin?.on("error", () => {}).end(options.input); // A command need not read its input.
  });
}

/**
 * Starts `loregate stdio ARGS…` and completes the MCP handshake. The caller must close() the client.
 * @param {string[]} args
 * @param {Options} options
 */
export async function connect(args, options) {
  const client = new Client(args, options);
  try {
    const clientInfo = { name: "loregate-eval", version: "1.0.0" };
    client.server = await client.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    client.send({ method: "notifications/initialized" });
    return client;
  } catch (cause) {
    await client.close();
    throw new Error(`loregate stdio cannot start: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** JSON-RPC over a child's standard input and output, one message a line. */
export class Client {
  /** @type {any} The server's answer to `initialize`. */
  server;
  stderr = "";
  #child;
  #exited;
  #timeoutMs;
  #lastId = 0;
  /** @type {Error | undefined} Set once the server can answer no more. */
  #broken;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #pending = new Map();

  /** @param {string[]} args @param {Options} options */
  constructor(args, options) {
    const { file, argv, cwd, env } = invocation(["stdio", ...args], options);
    const child = spawn(file, argv, { cwd, env });
    this.#child = child;
    this.#timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.#exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
    child.on("error", (error) => this.#fail(error.message));
    child.on("close", (status, signal) => {
      this.#fail(`the server ended (${signal ?? `exit ${status}`}): ${this.stderr.slice(-STDERR_TAIL_CHARS).trim()}`);
    });
    child.stdin.on("error", () => {}); // "close" reports why.
    child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    let unfinished = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) if (line.trim()) this.#receive(line);
    });
  }

  /** @param {object} message */
  send(message) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  /** @param {string} method @param {object} [params] @returns {Promise<any>} */
  request(method, params = {}, timeoutMs = this.#timeoutMs) {
    if (this.#broken) return Promise.reject(this.#broken);
    const id = ++this.#lastId;
    const answer = new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
    const expire = () => this.#pending.get(id)?.reject(new Error(`no answer to ${method} in ${timeoutMs} ms`));
    const timer = setTimeout(expire, timeoutMs);
    this.send({ id, method, params });
    return answer.finally(() => {
      clearTimeout(timer);
      this.#pending.delete(id);
    });
  }

  /** @returns {Promise<any[]>} */
  async listTools() {
    let page = await this.request("tools/list");
    const tools = [...page.tools];
    while (page.nextCursor) {
      page = await this.request("tools/list", { cursor: page.nextCursor });
      tools.push(...page.tools);
    }
    return tools;
  }

  /**
   * A tool's own error is a result, not an exception. `answer` is the parsed text block; undefined if it is not JSON.
   * @param {string} name @param {object} [args] @param {number} [timeoutMs]
   * @returns {Promise<{isError: boolean, answer: any, text: string, result: any}>}
   */
  async callTool(name, args = {}, timeoutMs) {
    const result = await this.request("tools/call", { name, arguments: args }, timeoutMs);
    const text = result.content?.find((/** @type {any} */ block) => block.type === "text")?.text ?? "";
    return { isError: result.isError === true, answer: parseJson(text), text, result };
  }

  /** Ends the server's input, and kills this one child if it stays. */
  async close() {
    this.#child.stdin.end();
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), EXIT_GRACE_MS);
    await this.#exited;
    clearTimeout(timer);
    this.#child.stdout.destroy(); // A grandchild may still have the pipes open.
    this.#child.stderr.destroy();
  }

  /** @param {string} line */
  #receive(line) {
    const message = parseJson(line);
    if (message?.jsonrpc !== "2.0") return this.#fail(`standard output is not JSON-RPC: ${line.slice(0, 200)}`);
    const { id, method, result, error } = message;
    if (method === "ping") this.send({ id, result: {} });
    if (method) return;
    if (error) this.#pending.get(id)?.reject(new Error(`JSON-RPC error ${error.code}: ${error.message}`));
    else this.#pending.get(id)?.resolve(result);
  }

  /** @param {string} reason */
  #fail(reason) {
    this.#broken ??= new Error(reason);
    for (const { reject } of this.#pending.values()) reject(this.#broken);
  }
}

/** @param {string} text @returns {any} */
function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
