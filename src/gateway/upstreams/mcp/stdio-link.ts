import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { systemCodeOf } from "../../../base/errors.ts";
import { isJsonObject, type JsonObject, jsonIn } from "../../../base/json.ts";
import { UpstreamError } from "../adapter.ts";
import type { Source } from "../source.ts";
import { ErrorOutput } from "./error-output.ts";
import { brokeOff, FLOOD_MESSAGES, type Link, replyTooLarge, restMsAfter } from "./link.ts";
import { ProcessTree } from "./process-tree.ts";

const NEWLINE = 0x0a;
const FLOOD_BYTES = 32_768;

type Command = NonNullable<Source["command"]>;

/**
 * A server that runs as a process. Unlike the SDK's transport it ends the whole tree of processes, keeps integers
 * exact, reads past stray output, and says why a server died.
 */
export class StdioLink implements Link {
  onMessage: Link["onMessage"] = () => {};
  onClose = () => {};
  failure: UpstreamError | undefined;
  readonly #errors: ErrorOutput;
  readonly #tree: ProcessTree;
  #line: Buffer[] = [];
  #lineBytes = 0;
  #unsent = "";
  #closing: Promise<void> | undefined;

  constructor(
    private readonly command: Command,
    private readonly maxMessageBytes: number,
    log?: (text: string) => void,
  ) {
    this.#errors = new ErrorOutput(log);
    this.#tree = new ProcessTree(command);
    const { child } = this.#tree;
    child.on("error", (error) => this.#fail(this.#cannotStart(error)));
    // What it wrote last is still to be read, and a process that it started may hold the pipes open.
    child.on("exit", () => void this.#tree.end().then(() => this.#fail(this.#ended())));
    child.stdout.on("end", () => void this.#tree.end());
    child.stdin.on("error", () => {});
    child.stdout.on("data", (chunk: Buffer) => this.#read(chunk));
    child.stderr.on("data", (chunk: Buffer) => {
      this.#errors.add(chunk);
      if (chunk.length >= FLOOD_BYTES) rest(child.stderr, restMsAfter(FLOOD_MESSAGES));
    });
  }

  get hasExited(): boolean {
    const { exitCode, signalCode } = this.#tree.child;
    return exitCode !== null || signalCode !== null;
  }

  async send(message: JsonObject): Promise<void> {
    if (this.failure) throw this.failure;
    const { stdin } = this.#tree.child;
    if (stdin.writableLength > this.maxMessageBytes) this.#fail(brokeOff("The server does not read its input."));
    // Messages of one turn of the event loop go in one write.
    if (this.#unsent === "") setImmediate(() => this.#flush());
    this.#unsent += `${JSON.stringify(message)}\n`;
  }

  close(): Promise<void> {
    if (!this.#closing) {
      this.#flush();
      this.#closing = this.#tree
        .end()
        .then(() => this.#errors.end(this.failure && `[loregate] ${this.failure.message.split("\n")[0]}`));
      this.onClose();
    }
    return this.#closing;
  }

  #flush(): void {
    if (this.#unsent !== "") this.#tree.child.stdin.write(this.#unsent);
    this.#unsent = "";
  }

  #fail(failure: UpstreamError): void {
    if (!this.#closing) this.failure = failure;
    void this.close();
  }

  #read(chunk: Buffer): void {
    let news = 0;
    let strayLines = 0;
    for (let start = 0; start < chunk.length && !this.#closing; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      this.#line.push(chunk.subarray(start, end));
      this.#lineBytes += end - start;
      start = end + 1;
      if (this.#lineBytes > this.maxMessageBytes) this.#fail(replyTooLarge(this.maxMessageBytes));
      if (newline < 0 || this.#closing) break;
      const message = this.#endLine();
      const method = message?.method;
      if (!message || (method === "notifications/progress" && news >= FLOOD_MESSAGES)) strayLines++;
      else {
        if (method) news++;
        this.onMessage(message);
      }
    }
    rest(this.#tree.child.stdout, restMsAfter(news, strayLines));
  }

  #endLine(): JsonObject | undefined {
    const message = jsonIn(Buffer.concat(this.#line).toString());
    this.#line = [];
    this.#lineBytes = 0;
    return isJsonObject(message) && message.jsonrpc === "2.0" ? message : undefined;
  }

  #cannotStart(error: Error): UpstreamError {
    const { program, cwd } = this.command;
    const missing = cwd && !existsSync(cwd) ? `its folder ${cwd} does not exist` : "there is no such program";
    const reason = systemCodeOf(error) === "ENOENT" ? missing : error.message;
    const hint =
      "Check that it is installed, and give its full path if it is not on loregate's PATH. Nothing was sent.";
    return new UpstreamError("upstream_unavailable", `Cannot start ${program}: ${reason}.`, hint);
  }

  #ended(): UpstreamError {
    const { exitCode, signalCode } = this.#tree.child;
    const { lastWords } = this.#errors;
    const how = signalCode ? `by ${signalCode}` : `with status ${exitCode}`;
    return brokeOff(`${this.command.program} ended ${how}.${lastWords ? `\nIts last output:\n${lastWords}` : ""}`);
  }
}

function rest(stream: Readable, ms: number): void {
  if (ms === 0) return;
  stream.pause();
  setTimeout(() => stream.resume(), ms);
}
