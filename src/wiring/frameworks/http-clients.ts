// HTTP requests, by the shape that all clients share: fetch, axios, requests, net/http, HttpClient and their kin.
import { Op } from "../../languages/code.ts";
import { familyOf } from "../../languages/traits.ts";
import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { callsAfter } from "../toolkit/code-file.ts";
import type { Found } from "../toolkit/found.ts";
import { isRouter } from "../toolkit/routers.ts";
import { ADDRESS_SETTING } from "../toolkit/setting-names.ts";
import type { Term } from "../toolkit/term.ts";
import { learn, learnFilled, methodNamed, methodOf, type Text } from "../toolkit/text.ts";

const VERBS = "[gG]et|[pP]ost|[pP]ut|[pP]atch|[dD]elete|[dD]el|[hH]ead|[oO]ptions|GET|POST|PUT|PATCH|DELETE";
const VERB_CALLS = `(?:_|api_?|http_?)?(${VERBS})(?:For(?:Object|Entity|Location)|(?:String|Stream|ByteArray|FromJson|AsJson|Json)?Async|JSON|Json|_json|Form)?`;
const VERB = new RegExp(`^${VERB_CALLS}$`);
/** Calls that take the method as an argument or an option. */
const SENDS =
  ".*[fF]etch.*|.*([rR]equest|[aA]pi|API)|NewRequest\\w+|HttpRequestMessage|[eE]xchange|axios|ajax|ky|got|\\$?http|urlopen|useSWR\\w*|httpResource|EventSource|inject|[oO]pen|[sS]tream|_?[cC]all|_?[sS]end|[dD]o|uri|url|newBuilder";
/** Of those, the ones that mean something else unless a method comes with them. */
const NEEDS_METHOD = /^(open|stream|exchange|_?call|_?send|do)$/i;
const BUILDS = /^(uri|url|newBuilder)$/;
const CLIENT =
  /client|http|json$|axios|request|fetch|agent|session|^rest|rest(y|_|Template)|api|service|mvc|^(ky|got|reqwest|\$|cy|instance)\b|supertest|faraday|guzzle|^conn(ection)?$|^dio$/i;
const COLLECTION =
  /^(Map|WeakMap|Set|dict|\w*HashMap|Dictionary|Headers|URLSearchParams)\b|\.(Map|\w*HashMap)$|redis|cache/i;
/** There `get "/pets"` declares a route. */
const ROUTE_TABLE = /\/config\/routes(\/.+)?\.rb$/;
const ADDRESS = /^(?!(?!https?:|wss?:|lb:)[a-z]+:[a-z/])[^\s<>]*\/[^\s<>]*$/;

export const httpClients = defineFramework({
  appliesTo: {},
  isFallback: true,
  calls: { [`${VERB_CALLS}|${SENDS}`]: addRequests },
});

const verbOf = (name: string) => VERB.exec(name)?.[1]?.toUpperCase().replace(/^DEL$/, "DELETE");

function addRequests(call: Term, found: Found): void {
  const { name, args, receiver } = call;
  // A decorator, as a compiler writes it.
  if (/^[A-Z][a-z]+$/.test(name) && familyOf(call.file.language) === "typescript") return;
  if (ROUTE_TABLE.test(call.file.path) || receiver?.name === "Route") return;
  const names = receiver ? [receiver.name, ...receiver.typeNames] : [name, ...call.callee.typeNames];
  if (names.some((known) => COLLECTION.test(known))) return;
  const verb = verbOf(name);
  // `uri(builder -> builder.path("/pets").build())`
  const built =
    /^(uri|httpResource)$/.test(name) && args[0]?.symbol?.anonymous ? args[0].valueOf(args[0].symbol) : undefined;
  const leading = built ? [built.entry("url") ?? built] : args.slice(0, verb ? 1 : 3);
  const addresses = addressesIn(call, leading, verb !== undefined);
  if (addresses.length === 0 || (receiver ? isRouter(receiver) : name === "url")) return;

  const written = call.option("method", "type");
  const given = verb ?? [...(written ? [written] : []), ...leading].map(methodOf).find(Boolean);
  if (!given && NEEDS_METHOD.test(name)) return;
  const chained = BUILDS.test(name) ? (methodBefore(call) ?? methodAfter(call)) : undefined;
  const hasHiddenOptions = written !== undefined || (name === "fetch" && args[1] && args[1].entries.length === 0);
  const assumed = hasHiddenOptions || name.startsWith("NewRequest") ? undefined : "GET";
  const method = given ?? chained ?? methodOfWrappers(call) ?? assumed;

  const isCertain = (!verb && !BUILDS.test(name)) || chained || [name, ...names].some((known) => CLIENT.test(known));
  for (const address of addresses) {
    const { text: url, settings } = withBase(address, receiver ?? call.callee);
    found.request({ method, url, baseFrom: settings[0], possible: !isCertain });
  }
}

function addressesIn(call: Term, leading: Term[], isVerb: boolean): Text[] {
  const isPython = familyOf(call.file.language) === "python";
  const key = leading[0]?.expression;
  // What a dictionary is asked for, which is most of Python's `get`.
  if (isVerb && isPython && key?.[0] === Op.string && !key[1].includes("/")) return [];
  const withoutQuery = (term: Term) =>
    learnFilled(term).map((one) => ({ ...one, text: one.text.replace(/[?#].*/s, "") }));
  const isAddress = ({ text, settings: [base] }: Text) =>
    ADDRESS.test(text) || (/^\{\}[a-z][\w-]*$/i.test(text) && ADDRESS_SETTING.test(base?.name ?? ""));
  const texts = leading.map(withoutQuery);
  const addresses = texts.map((all) => all.filter(isAddress)).find((all) => all.length > 0);
  if (addresses) return addresses;
  const option = isVerb && isPython && key ? undefined : call.option("url", "uri", "path");
  if (option) return withoutQuery(option).filter(isAddress);
  // A word alone is an address only to a client that is known to have a base.
  const words = (isVerb && !isPython && texts[0]?.filter(({ text }) => /^(\{\})?[a-z][\w-]*$/i.test(text))) || [];
  return words.length > 0 && call.receiver?.isA(/axios|HttpClient/) ? words : [];
}

/** Where a wrapper's body hides the method, its name or its caller's options may tell. */
function methodOfWrappers({ frame }: Term): string | undefined {
  if (!frame) return undefined;
  const written = frame.call.option("method");
  return verbOf(frame.call.name) ?? (written && methodOf(written)) ?? methodOfWrappers(frame.call);
}

function methodAfter(call: Term): string | undefined {
  const names = callsAfter(call).map(({ name }) => name);
  return names.map(methodNamed).find(Boolean) ?? (names.includes("build") ? "GET" : undefined);
}

/** `client.post().uri(…)` */
function methodBefore(call: Term): string | undefined {
  const { receiver } = call;
  if (!receiver?.isCall) return undefined;
  const [first] = receiver.args;
  return receiver.name === "method" && first ? methodOf(first) : methodNamed(receiver.name);
}

/** Only the page's own `fetch` and the clients of tests are known to add nothing to a path. */
function withBase(address: Text, client: Term): Text {
  const { text } = address;
  if (text.startsWith(HOLE) || /^\w+:\/\//.test(text)) return address;
  const option = client.origin().option("baseURL", "baseUrl", "base_url", "base_uri", "prefixUrl");
  const [base] = option ? learn(option) : [];
  if (base) return { text: `${base.text}/${text}`, settings: base.settings };
  return client.name === "fetch" && text.startsWith("/") ? address : { text: `${HOLE}/${text}`, settings: [] };
}
