import { LoregateError } from "../../../base/errors.ts";
import { type RequestContext, UpstreamError } from "../adapter.ts";
import { isUrl, type Source } from "../source.ts";
import type { Link } from "./link.ts";
import { ProcessClient } from "./process-client.ts";
import { Session } from "./session.ts";

type Way = [mode: "legacy" | "auto", link: () => Link];

/** Tries each way of talking that the server may know, for as long as it answers that it does not. */
export async function openSession(source: Source, context: RequestContext): Promise<Session> {
  const failures: unknown[] = [];
  for (const [mode, makeLink] of await waysTo(source, context)) {
    const Sdk = source.command && mode === "legacy" ? undefined : (await import("./sdk-client.ts")).SdkClient;
    const link = makeLink();
    const session = new Session(link, Sdk ? new Sdk(link, mode) : new ProcessClient(link));
    try {
      await session.open(context);
      return session;
    } catch (error) {
      if (!(error instanceof UpstreamError) || error.httpStatus === 401 || error.httpStatus === 403) throw error;
      if (context.signal.aborted || (failures.length === 0 && error.code !== "upstream_error")) throw error;
      failures.push(error);
    }
  }
  throw failures[0];
}

async function waysTo(
  { command, address = "", transport }: Source,
  { headers, limits }: RequestContext,
): Promise<Way[]> {
  if (command) {
    const { StdioLink } = await import("./stdio-link.ts");
    const start = () => new StdioLink(command, limits.reply_bytes);
    // `initialize` first: some older servers exit, or stay silent, when anything else comes before it.
    return [
      ["legacy", start],
      ["auto", start],
    ];
  }
  if (!isUrl(address) || !URL.canParse(address)) {
    throw new LoregateError(
      "invalid_arguments",
      "The server's address is not a URL.",
      "Set it with `loregate registry edit NAME --url URL`.",
    );
  }
  const { HttpLink } = await import("./http-link.ts");
  const url = new URL(address);
  // fetch refuses a URL with a password in it.
  const login =
    url.username &&
    Buffer.from(`${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`).toString("base64");
  const sent = { ...(login && { authorization: `Basic ${login}` }), ...headers };
  Object.assign(url, { username: "", password: "" });
  const link = (kind: "http" | "sse") => () => new HttpLink(url, kind, sent, limits.reply_bytes);
  const streamable: Way[] =
    transport === "sse"
      ? []
      : [
          ["auto", link("http")],
          ["legacy", link("http")],
        ];
  return transport === "http" ? streamable : [...streamable, ["legacy", link("sse")]];
}
