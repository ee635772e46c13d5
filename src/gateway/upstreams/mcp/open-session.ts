import { LoregateError } from "../../../base/errors.ts";
import type { JsonObject } from "../../../base/json.ts";
import { type RequestContext, UpstreamError } from "../adapter.ts";
import { isUrl, type Source } from "../source.ts";
import type { Link } from "./link.ts";
import type { Listener } from "./rpc.ts";
import { type Generation, Session } from "./session.ts";

/** Some older processes stay silent when anything comes before `initialize`. */
const LONGEST_SILENCE_MS = 15_000;
/** Statuses that say nothing of which protocols a server speaks. */
const OTHER_REASONS = new Set([401, 403, 429, 502, 503, 504]);

export interface Opening {
  /** It is spoken if the server knows it, and else the other one. */
  generation: Generation;
  declared: JsonObject;
  listener: Listener;
}

/** The generation in which the registry reads a server. Most processes know only the older one. */
export function usualGeneration({ command }: Source): Generation {
  return command ? "stateful" : "stateless";
}

/** Tries each way of talking that the server may know, for as long as it answers that it does not. */
export async function openSession(source: Source, opening: Opening, context: RequestContext): Promise<Session> {
  const failures: UpstreamError[] = [];
  for (const [generation, makeLink] of await waysTo(source, opening.generation, context)) {
    const session = new Session(makeLink(), opening.declared, opening.listener);
    const isTrial = source.command !== undefined && generation === "stateless" && opening.generation === "stateless";
    try {
      await (isTrial ? tryStateless(session, context) : session.open(generation, context));
      return session;
    } catch (error) {
      await session.close();
      context.signal.throwIfAborted();
      if (isTrial) continue;
      if (!(error instanceof UpstreamError) || OTHER_REASONS.has(error.httpStatus ?? 0)) throw error;
      if (failures.length === 0 && error.code !== "upstream_error") throw error;
      failures.push(error);
    }
  }
  throw failures[0];
}

/** A process that refuses the newer protocol in good order need not be started again for the older. */
async function tryStateless(session: Session, context: RequestContext): Promise<void> {
  const silence = AbortSignal.timeout(Math.min(LONGEST_SILENCE_MS, context.limits.reply_seconds * 500));
  try {
    await session.open("stateless", { ...context, signal: AbortSignal.any([context.signal, silence]) });
  } catch (error) {
    if (!session.isUsable || silence.aborted) throw error;
    await session.open("stateful", context);
  }
}

async function waysTo(
  { command, address = "", transport }: Source,
  first: Generation,
  { headers, limits, log }: RequestContext,
): Promise<[Generation, () => Link][]> {
  const both = (link: () => Link): [Generation, () => Link][] => [
    [first, link],
    [first === "stateful" ? "stateless" : "stateful", link],
  ];
  if (command) {
    const { StdioLink } = await import("./stdio-link.ts");
    return both(() => new StdioLink(command, limits.reply_bytes, log));
  }
  if (!isUrl(address) || !URL.canParse(address)) {
    const hint = "Set it with `loregate registry edit NAME --url URL`.";
    throw new LoregateError("invalid_arguments", "The server's address is not a URL.", hint);
  }
  const { HttpLink } = await import("./http-link.ts");
  const link = (kind: "http" | "sse") => () => new HttpLink(address, kind, headers, limits.reply_bytes);
  const streamable = transport === "sse" ? [] : both(link("http"));
  return transport === "http" ? streamable : [...streamable, ["stateful", link("sse")]];
}
