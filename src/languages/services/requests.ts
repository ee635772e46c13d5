// HTTP requests whose address the code spells out, in whole or in part.
import { Op } from "../code.ts";
import { HOLE, type Request } from "./findings.ts";
import type { Term } from "./term.ts";
import { methodNamed, methodOf, textOf } from "./text.ts";

const VERB =
  /^(get|post|put|patch|delete|del|head|options)(?:For(?:Object|Entity|Location)|(?:String|Stream|ByteArray|FromJson|AsJson|Json)?Async|JSON|Json|Form)?$/i;
/** Calls that take the method as an argument or an option. */
const SENDS =
  /fetch|request$|api$|^(NewRequest\w+|HttpRequestMessage|exchange|axios|ajax|ky|got|http|urlopen|useSWR|inject|open|stream|uri|url|newBuilder)$/i;
/** Of those, the ones that mean something else unless a method comes with them. */
const NEEDS_METHOD = /^(open|stream|exchange)$/;
const BUILDS = /^(uri|url|newBuilder)$/;
const CLIENT =
  /client|http|axios|request|fetch|agent|session|rest[yT_]|api|service|mvc|^(ky|got|reqwest|\$|cy|instance)\b|supertest/i;
const COLLECTION =
  /^(Map|WeakMap|Set|dict|\w*HashMap|Dictionary|Headers|URLSearchParams)\b|\.(Map|\w*HashMap)$|redis|cache/i;
const ADDRESS = /^[^\s<>]*\/[^\s<>]*$/;

export const maySendRequest = (name: string): boolean =>
  VERB.test(name) || (SENDS.test(name) && !/^U(RL|RI|ri|rl)$/.test(name));

/** `methodAfter` gives the method that a later call of the chain sets. */
export function requestOf(
  call: Term,
  methodAfter: (call: Term) => string | undefined,
): Pick<Request, "method" | "url" | "possible"> | undefined {
  const { name, args, receiver } = call;
  const isPython = call.file.language.name === "python";
  const key = args[0]?.expression;
  // What a dictionary or a query is asked for.
  if (isPython && name === "get" && key?.[0] === Op.string && !key[1].includes("/")) return undefined;
  if (/^[A-Z][a-z]+$/.test(name) && call.file.language.name.endsWith("script")) return undefined;
  const verb = VERB.exec(name)?.[1]?.toUpperCase().replace(/^DEL$/, "DELETE");
  const leading = args.slice(0, verb ? 1 : 3);
  const texts = leading.map((argument) => textOf(argument).replace(/[?#].*/s, ""));
  let url = texts.find((text) => ADDRESS.test(text));
  if (url === undefined) {
    const option =
      verb && (key?.[0] === Op.string || (isPython && key)) ? undefined : call.option("url", "uri", "path");
    url = option ? textOf(option).replace(/[?#].*/s, "") : texts[0];
    // A word alone is an address only to a client that is known to have a base.
    const isWord = verb && url && /^[\w-]+$/.test(url) && !isPython;
    if (!url || !(ADDRESS.test(url) || (isWord && receiver?.typeNames.some((type) => /axios|HttpClient/.test(type)))))
      return undefined;
  }

  const written = call.option("method", "type");
  const given = verb ?? [...(written ? [written] : []), ...leading].map(methodOf).find(Boolean);
  if (!given && NEEDS_METHOD.test(name)) return undefined;
  const chained = BUILDS.test(name) ? (methodBefore(call) ?? methodAfter(call)) : undefined;
  const hasHiddenOptions = written !== undefined || (name === "fetch" && args[1] && args[1].entries.length === 0);
  const method = given ?? chained ?? (hasHiddenOptions || name.startsWith("NewRequest") ? undefined : "GET");

  const names = receiver ? [receiver.name, ...receiver.typeNames] : [name, ...call.callee.typeNames];
  if (names.some((known) => COLLECTION.test(known))) return undefined;
  const isCertain = (!verb && !BUILDS.test(name)) || chained || names.some((known) => CLIENT.test(known));
  return { method, url: withBase(url, receiver ?? call.callee), ...(!isCertain && { possible: true }) };
}

/** `client.post().uri(…)` */
function methodBefore(call: Term): string | undefined {
  const { receiver } = call;
  if (!receiver?.isCall) return undefined;
  const [first] = receiver.args;
  return receiver.name === "method" && first ? methodOf(first) : methodNamed(receiver.name);
}

/** Only the page's own `fetch` and the clients of tests are known to add nothing to a path. */
function withBase(url: string, client: Term): string {
  if (url.startsWith(HOLE) || /^\w+:\/\//.test(url)) return url;
  const made = client.origin();
  const base = made.isCall ? made.option("baseURL", "baseUrl", "base_url", "prefixUrl") : undefined;
  if (base) return `${textOf(base)}/${url}`;
  return client.name === "fetch" && url.startsWith("/") ? url : `${HOLE}/${url}`;
}
