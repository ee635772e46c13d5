import net from "node:net";
import { unreachable } from "../failures.ts";
import { Inbox } from "../inbox.ts";
import type { Source } from "../source.ts";
import { type Target, trustedCertificates } from "../target.ts";

/** Many Thrift servers give each connection a thread of a small pool, so an idle one is not held for long. */
const IDLE_MS = 2000;

/** A connection, which carries one call at a time. */
export class Connection {
  readonly inbox = new Inbox();
  /** How many calls it has carried to their end. */
  uses = 0;
  #failure: Error | undefined;
  #wake: (() => void) | undefined;

  constructor(readonly socket: net.Socket) {
    const fail = (error: Error) => {
      this.#failure ??= error;
      this.#wake?.();
    };
    socket.on("data", (chunk: Buffer) => {
      this.inbox.add(chunk);
      if (this.#wake) this.#wake();
      // Nobody is reading, so this is a server that talks out of turn.
      else if (this.inbox.size > chunk.length) socket.pause();
    });
    socket
      .on("error", fail)
      .on("close", () => fail(new Error("it closed the connection before its reply was complete")));
  }

  get isUsable(): boolean {
    return !this.#failure && this.socket.readyState === "open" && this.inbox.size === 0;
  }

  /** Resolves when the bytes are with the system. */
  send(bytes: Buffer): Promise<void> {
    return new Promise((resolve, reject) => {
      this.socket.write(bytes, (error) => (error ? reject(this.#failure ?? error) : resolve()));
    });
  }

  /** Waits for more bytes, or for `timeoutMs` at most. Without a timeout it throws once none can come. */
  async more(timeoutMs?: number): Promise<void> {
    if (this.#failure && timeoutMs === undefined) throw this.#failure;
    if (this.#failure) return;
    this.socket.resume();
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      if (timeoutMs !== undefined) timer = setTimeout(resolve, timeoutMs);
    });
    clearTimeout(timer);
    this.#wake = undefined;
  }

  async read(count: number): Promise<Buffer> {
    for (;;) {
      const bytes = count === 0 ? Buffer.alloc(0) : this.inbox.take(count);
      if (bytes) return bytes;
      await this.more();
    }
  }
}

/** One upstream's connections. One that saw any fault is closed, so no reply is ever taken for another call's. */
export class SocketPool {
  #idle: Connection[] = [];
  #closed = false;

  constructor(
    private readonly source: Source,
    private readonly target: Target,
  ) {}

  async use<Result>(signal: AbortSignal, work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const connection = this.#takeIdle() ?? (await this.#open());
    const { socket } = connection;
    const abort = () => socket.destroy();
    signal.addEventListener("abort", abort);
    try {
      signal.throwIfAborted();
      const result = await work(connection);
      connection.uses++;
      if (this.#closed) socket.destroySoon();
      else {
        socket.setTimeout(IDLE_MS).unref();
        this.#idle.push(connection);
      }
      return result;
    } catch (error) {
      socket.destroy();
      throw unreachable(this.target.authority, error);
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }

  close(): void {
    this.#closed = true;
    for (const { socket } of this.#idle.splice(0)) socket.destroy();
  }

  #takeIdle(): Connection | undefined {
    for (let connection = this.#idle.pop(); connection; connection = this.#idle.pop()) {
      connection.socket.setTimeout(0).ref();
      if (connection.isUsable) return connection;
      connection.socket.destroy();
    }
    return undefined;
  }

  async #open(): Promise<Connection> {
    const { host, port, tls } = this.target;
    const servername = net.isIP(host) ? undefined : host;
    const socket = tls
      ? (await import("node:tls")).connect({ host, port, servername, ca: trustedCertificates(this.source) })
      : net.connect({ host, port });
    const connection = new Connection(socket.setNoDelay().on("timeout", () => socket.destroy()));
    socket.on("close", () => {
      this.#idle = this.#idle.filter((idle) => idle !== connection);
    });
    return connection;
  }
}
