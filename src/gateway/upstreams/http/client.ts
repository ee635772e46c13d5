import http from "node:http";
import { systemCodeOf } from "../../../base/errors.ts";
import { VERSION } from "../../../base/installation.ts";
import { Connections } from "../../../base/network/connections.ts";
import { UpstreamError } from "../adapter.ts";
import { replyTooLarge, retryAfterSecondsOf, unreachable, unreadableReply } from "../failures.ts";
import type { Source } from "../source.ts";
import { trustedCertificates } from "../target.ts";

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const QUOTED_CHARS = 2000;
/** Just under the five seconds after which common servers close an idle connection. */
const POOLING = { keepAlive: true, timeout: 4000 };

export interface HttpRequest {
  method: string;
  url: URL;
  /** With lower-case names. */
  headers: Record<string, string>;
  body?: Buffer;
  signal: AbortSignal;
  limit: { bytes: number; setting?: string };
  /** Whether sending it twice does no harm. */
  repeatable: boolean;
}

export interface HttpReply {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

export function lowerCased(...sets: (Readonly<Record<string, string>> | undefined)[]): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const set of sets) for (const name in set) headers[name.toLowerCase()] = set[name] ?? "";
  return headers;
}

/** One upstream's pooled HTTP connections. */
export class HttpClient {
  readonly #connections: Connections;

  constructor(source: Source) {
    this.#connections = new Connections((isSecure) => ({
      ...POOLING,
      ...(isSecure && { ca: trustedCertificates(source) }),
    }));
  }

  /** Follows redirects on the same origin. One that leads elsewhere is the reply, so credentials never leave. */
  async send(first: HttpRequest): Promise<HttpReply> {
    let request = first;
    for (let redirects = 0; ; redirects++) {
      const reply = await this.#exchange(request);
      const url = redirectOf(reply, request.url);
      if (url?.origin !== request.url.origin || redirects === MAX_REDIRECTS) return reply;
      // 307 and 308 say that nothing was done yet. After the others the work is done, and its result is fetched.
      if (reply.status >= 307 || request.repeatable) request = { ...request, url };
      else if (reply.status === 301) return reply;
      else {
        const { "content-type": _, ...headers } = request.headers;
        request = { ...request, url, headers, method: "GET", body: undefined };
      }
    }
  }

  close(): void {
    this.#connections.close();
  }

  async #exchange(request: HttpRequest): Promise<HttpReply> {
    const { method, url, body, signal, limit } = request;
    const length = body && { "content-length": body.length };
    const headers = {
      "user-agent": `loregate/${VERSION}`,
      "accept-encoding": "gzip, br",
      ...request.headers,
      ...length,
    };
    const route = await this.#connections.route(url, headers);
    const reply = await new Promise<HttpReply>((resolve, reject) => {
      let answered = false;
      const outgoing = http.request(url, { method, signal, ...route }, (incoming) => {
        answered = true;
        const chunks: Buffer[] = [];
        let size = 0;
        incoming.on("data", (chunk: Buffer) => {
          size += chunk.length;
          if (size <= limit.bytes) return void chunks.push(chunk);
          reject(replyTooLarge(limit.bytes, limit.setting));
          outgoing.destroy();
        });
        incoming.on("error", () => reject(unreachable(url.host, "the reply was cut off")));
        incoming.on("end", () => {
          resolve({ status: incoming.statusCode ?? 0, headers: incoming.headers, body: Buffer.concat(chunks, size) });
        });
      });
      outgoing.on("error", (error) => {
        const wasStale = outgoing.reusedSocket && !answered && systemCodeOf(error) === "ECONNRESET";
        if (wasStale && request.repeatable) resolve(this.#exchange(request));
        else reject(unreachable(url.host, error));
      });
      outgoing.on("upgrade", (_, socket) => {
        socket.destroy();
        reject(unreadableReply("it switches to another protocol"));
      });
      outgoing.end(body);
    });
    return reply.headers["content-encoding"] && reply.body.length > 0 ? decompressed(reply, limit) : reply;
  }
}

async function decompressed(reply: HttpReply, limit: HttpRequest["limit"]): Promise<HttpReply> {
  const { "content-encoding": encoding = "", ...headers } = reply.headers;
  if (!/^(x-)?gzip$|^(br|deflate)$/i.test(encoding)) return reply;
  const zlib = await import("node:zlib");
  const decompress: typeof zlib.unzip = /^br$/i.test(encoding) ? zlib.brotliDecompress : zlib.unzip;
  return new Promise((resolve, reject) => {
    decompress(reply.body, { maxOutputLength: limit.bytes }, (error, body) => {
      if (!error) resolve({ ...reply, headers, body });
      else if (systemCodeOf(error) === "ERR_BUFFER_TOO_LARGE") reject(replyTooLarge(limit.bytes, limit.setting));
      else reject(unreadableReply(`it is not valid ${encoding}`));
    });
  });
}

export function redirectOf({ status, headers }: HttpReply, from: URL): URL | undefined {
  return (REDIRECTS.has(status) && headers.location && URL.parse(headers.location, from.href)) || undefined;
}

/** A reply's text, in the character set that it names. */
export function textOfReply({ headers, body }: HttpReply): string {
  const charset = /charset="?([\w-]+)/i.exec(headers["content-type"] ?? "")?.[1];
  try {
    return new TextDecoder(charset).decode(body);
  } catch {
    throw unreadableReply(`its character set ${charset} is unknown`);
  }
}

const HINTS: [(status: number) => boolean, string][] = [
  [(status) => status < 400, "The gateway follows no redirect to another host. Register the final address."],
  [
    (status) => status === 401 || status === 403,
    "The server's owner can check the credentials that it is called with.",
  ],
  [(status) => status === 407, "The proxy wants a name and a password, in the address of $HTTP_PROXY."],
  [(status) => status === 429, "Wait, then call again."],
  [(status) => status < 500, "Check the arguments against the message."],
];

/** A reply that is no success, as an error with its status and the upstream's own words. */
export function httpFailure(reply: HttpReply, url: URL): UpstreamError {
  const { status, headers, body } = reply;
  const redirect = redirectOf(reply, url);
  // The address that we called may hold a key, which a redirect then repeats.
  for (const name of url.searchParams.keys()) redirect?.searchParams.delete(name);
  const text = body.toString("utf8", 0, QUOTED_CHARS * 4).trim();
  const quoted = text.length > QUOTED_CHARS ? `${text.slice(0, QUOTED_CHARS)}…` : text;
  const detail = redirect ? `it redirects to ${redirect.href}` : quoted;
  return new UpstreamError(
    "upstream_error",
    `HTTP ${status} ${http.STATUS_CODES[status] ?? ""}`.trim() + (detail && `: ${detail}`),
    HINTS.find(([fits]) => fits(status))?.[1] ?? "The service failed. A write may or may not have been made.",
    { status, retryAfterSeconds: retryAfterSecondsOf(headers["retry-after"]) },
  );
}
