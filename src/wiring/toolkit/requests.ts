// HTTP requests whose address the code spells out, in whole or in part.
import { Op } from "../../languages/code.ts";
import { HOLE, type Request } from "../findings.ts";
import type { Term } from "./term.ts";
import { methodNamed, methodOf, textOf, textsOf } from "./text.ts";

const VERB =
  /^(?:_|api_?|http_?)?(get|post|put|patch|delete|del|head|options)(?:For(?:Object|Entity|Location)|(?:String|Stream|ByteArray|FromJson|AsJson|Json)?Async|JSON|Json|Form)?$/i;
/** Calls that take the method as an argument or an option. */
const SENDS =
  /fetch|request$|api$|^(NewRequest\w+|HttpRequestMessage|exchange|axios|ajax|ky|got|\$?http|urlopen|useSWR|inject|open|stream|_?call|_?send|do|uri|url|newBuilder)$/i;
/** Of those, the ones that mean something else unless a method comes with them. */
const NEEDS_METHOD = /^(open|stream|exchange|_?call|_?send|do)$/i;
const BUILDS = /^(uri|url|newBuilder)$/;
const CLIENT =
  /client|http|json$|axios|request|fetch|agent|session|^rest|rest(y|_|Template)|api|service|mvc|^(ky|got|reqwest|\$|cy|instance)\b|supertest/i;
const COLLECTION =
  /^(Map|WeakMap|Set|dict|\w*HashMap|Dictionary|Headers|URLSearchParams)\b|\.(Map|\w*HashMap)$|redis|cache/i;
const ADDRESS = /^[^\s<>]*\/[^\s<>]*$/;

export const maySendRequest = (name: string): boolean =>
  VERB.test(name) || (SENDS.test(name) && !/^U(RL|RI|ri|rl)$/.test(name));

/** `methodAfter` gives the method that a later call of the chain sets. */
export function requestsOf(
  call: Term,
  methodAfter: (call: Term) => string | undefined,
): Pick<Request, "method" | "url" | "possible">[] {
  const { name, args, receiver } = call;
  // A decorator, as a compiler writes it.
  if (/^[A-Z][a-z]+$/.test(name) && call.file.language.name.endsWith("script")) return [];
  const verb = VERB.exec(name)?.[1]?.toUpperCase().replace(/^DEL$/, "DELETE");
  const leading = args.slice(0, verb ? 1 : 3);
  const urls = addressesIn(call, leading, verb !== undefined);
  if (urls.length === 0) return [];

  const written = call.option("method", "type");
  const given = verb ?? [...(written ? [written] : []), ...leading].map(methodOf).find(Boolean);
  if (!given && NEEDS_METHOD.test(name)) return [];
  const chained = BUILDS.test(name) ? (methodBefore(call) ?? methodAfter(call)) : undefined;
  const hasHiddenOptions = written !== undefined || (name === "fetch" && args[1] && args[1].entries.length === 0);
  const method = given ?? chained ?? (hasHiddenOptions || name.startsWith("NewRequest") ? undefined : "GET");

  const names = receiver ? [receiver.name, ...receiver.typeNames] : [name, ...call.callee.typeNames];
  if (names.some((known) => COLLECTION.test(known))) return [];
  const isCertain = (!verb && !BUILDS.test(name)) || chained || [name, ...names].some((known) => CLIENT.test(known));
  return urls.map((url) => ({ method, url: withBase(url, receiver ?? call.callee), possible: !isCertain }));
}

function addressesIn(call: Term, leading: Term[], isVerb: boolean): string[] {
  const isPython = call.file.language.name === "python";
  const key = leading[0]?.expression;
  // What a dictionary is asked for, which is most of Python's `get`.
  if (isVerb && isPython && key?.[0] === Op.string && !key[1].includes("/")) return [];
  const withoutQuery = (term: Term) => textsOf(term).map((text) => text.replace(/[?#].*/s, ""));
  const texts = leading.map(withoutQuery);
  const addresses = texts.map((all) => all.filter((text) => ADDRESS.test(text))).find((all) => all.length > 0);
  if (addresses) return addresses;
  const option = isVerb && isPython && key ? undefined : call.option("url", "uri", "path");
  if (option) return withoutQuery(option).filter((text) => ADDRESS.test(text));
  // A word alone is an address only to a client that is known to have a base.
  const words = (isVerb && !isPython && texts[0]?.filter((text) => /^[\w-]+$/.test(text))) || [];
  return words.length > 0 && call.receiver?.typeNames.some((type) => /axios|HttpClient/.test(type)) ? words : [];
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
