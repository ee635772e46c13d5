// The one way to learn a string: through constants in any file, templates, format strings, defaults, functions that
// build it, and the parameters of a wrapper. What the code does not spell out is a HOLE.

import { wordSet } from "../../base/words.ts";
import { Op } from "../../languages/code.ts";
import { isFunction } from "../../languages/linking/values.ts";
import { HOLE, HTTP_METHODS, type Setting } from "../findings.ts";
import { PLACEHOLDER as SETTING, settingOf } from "./placeholders.ts";
import { settingSpeltBy } from "./setting-names.ts";
import { Term } from "./term.ts";

const MOST_PARTS = 96;
const MOST_CHOICES = 4;
const LONGEST_TEXT = 50_000;
const PLACEHOLDER = /%[sdvq]|\{\w*\}/g;
/** Python's `%` leaves its pattern as it is. */
const UNKNOWN_PARTS = /(\{\}|%(\(\w+\))?(s|d(?![\da-f])))+/g;
const FORMATS = new Set(["format", "Format", "Sprintf", "formatted"]);

/** Calls whose result reads like their first argument, or else like their receiver. */
const KEEP_TEXT =
  wordSet(`URL Uri URI create Parse parse Request toString ToString to_string String str as_str clone into
  to_owned to_s unwrap TrimRight TrimSuffix TrimLeft TrimPrefix rtrim ltrim fromUriString fromHttpUrl fromUri fromPath toUriString encodeURI
  string Value`);
/** Methods whose result reads like their receiver, whatever they are given. */
const TRIMS = wordSet(`trim Trim TrimEnd TrimStart trimEnd trimStart strip rstrip lstrip chomp removesuffix removeSuffix
  trim_end_matches expect freeze build buildAndExpand expand encode toUri queryParam queryParams queryParamIfPresent`);
/** Methods that add their arguments to their receiver, and what they put before each. */
const APPENDS = new Map([
  ["concat", ""],
  ["path", ""],
  ["pathSegment", "/"],
]);
/** What gives the text of an enum's member. */
const UNWRAPS = /^(get)?(value|name|key|topic|queue|channel|subject|routingKey)(Name)?$/i;
const REPLACES = wordSet("replace Replace sub");
const JOIN_PATHS = wordSet("urljoin JoinPath urlJoin joinURL");

/** Whether a method's result may spell out its receiver. */
export const keepsReceiver = (name: string): boolean =>
  [KEEP_TEXT, TRIMS, REPLACES, FORMATS, APPENDS].some((names) => names.has(name));

export interface Text {
  text: string;
  /** The settings that its parts come from, in their order. */
  settings: Setting[];
}

interface Progress {
  partsLeft: number;
  /** Which of the values to take wherever there are several, and the most that were seen. */
  choice: number;
  choices: number;
  settings: Setting[];
}

const start = (choice: number): Progress => ({ partsLeft: MOST_PARTS, choice, choices: 1, settings: [] });

/** One text for each value that a condition may choose. */
export function learn(term: Term | string | undefined): Text[] {
  if (typeof term === "string") return [{ text: term, settings: [] }];
  const texts: Text[] = [];
  for (let choice = 0, choices = 1; choice < Math.min(choices, MOST_CHOICES); choice++) {
    const progress = start(choice);
    const text = textIn(term, progress);
    if (!texts.some((known) => known.text === text)) texts.push({ text, settings: progress.settings });
    choices = Math.max(choices, progress.choices);
  }
  return texts;
}

/** The same where a framework fills in `${key:default}`. */
export function learnFilled(term: Term | string | undefined): Text[] {
  return learn(term).map(({ text, settings }) => ({
    text: text.replace(SETTING, (_, key: string, fallback?: string) => {
      settings.push(settingOf(key));
      return fallback || HOLE;
    }),
    settings,
  }));
}

export const textOf = (term: Term | string | undefined): string =>
  typeof term === "string" ? term : textIn(term, start(0));

function textIn(term: Term | undefined, progress: Progress): string {
  return term ? read(term, progress).slice(0, LONGEST_TEXT).replaceAll(UNKNOWN_PARTS, HOLE) : HOLE;
}

/** The arms of `a ?? b`, `a or b` or `a.unwrap_or(b)`. */
export function choicesOf(term: Term): Term[] | undefined {
  const { expression } = term;
  if (expression[0] === Op.union) return term.parts;
  if (term.isCall && /^(unwrap_or|orElse)$/.test(term.name)) return [term.receiver ?? term.at(), ...term.args];
  return expression[0] === Op.operator && expression[1] === "common" ? term.at(expression[2]).parts : undefined;
}

function read(term: Term, progress: Progress): string {
  if (term.expression[0] === Op.string) return term.expression[1];
  if (progress.partsLeft-- <= 0) return HOLE;
  const { expression } = term;
  const inner = (part: Term | undefined) => (part ? read(part, progress) : HOLE);
  if (expression[0] === Op.template) return term.parts.map(inner).join("");
  const choices = choicesOf(term);
  if (choices) {
    // `process.env.URL ?? "http://localhost"` is best known by its default.
    const all = choices.map(inner);
    const known = all.filter((text) => text !== HOLE && (text !== "" || !all.includes(HOLE)));
    progress.choices = Math.max(progress.choices, known.length);
    return known[progress.choice] ?? known.at(-1) ?? HOLE;
  }
  if (expression[0] === Op.operator && expression[1] === "widest")
    return term.at(expression[2]).items.map(inner).join("");
  const setting = term.context.settingReadBy(term);
  if (setting) {
    progress.settings.push({ thing: setting.thing, name: setting.name });
    return setting.fallback ?? HOLE;
  }
  const { owner, key } = term;
  if (owner && typeof key !== "string") return inner(owner.entry(inner(key)));
  const known = progress.settings.length;
  const text = term.isCall
    ? (readLibraryCall(term, inner) ?? readOwnCall(term, inner))
    : inner(term.earlier ?? gotten(term));
  if (progress.settings.length > known || !term.receiver) return text;
  // What a field starts with is only its default.
  const spelt = text === HOLE || term.symbol?.kind === "field" ? settingSpeltBy(term) : undefined;
  if (spelt && !(text !== HOLE && spelt.name.startsWith(`${term.receiver.name}.`))) progress.settings.push(spelt);
  return text === HOLE && !spelt ? readEnum(term, inner) : text;
}

/** What a getter gives. */
function gotten(term: Term): Term | undefined {
  const symbol = term.receiver && term.symbol;
  return symbol && isFunction(symbol) ? term.valueOf(symbol) : undefined;
}

/** `Topic.MADE.value`, `Topic.MADE.getName()`, and `Made.class.getSimpleName()` or `typeof(Made).Name`. */
function readEnum({ name, receiver, isCall }: Term, inner: ReadPart): string {
  if (/^(getSimpleName|Name)$/.test(name) && /^(Class|Type)$/.test(receiver?.name ?? ""))
    return receiver?.typeArguments[0]?.parts[0]?.name || HOLE;
  if (!UNWRAPS.test(name) || !/^[A-Z]/.test(receiver?.receiver?.name ?? "") || receiver?.isCall) return HOLE;
  return name === "name" && (isCall || receiver?.file.language.name === "python")
    ? (receiver?.name ?? HOLE)
    : inner(receiver);
}

type ReadPart = (part: Term | undefined) => string;

/** The calls that format, join, trim or replace text. */
function readLibraryCall(term: Term, inner: ReadPart): string | undefined {
  const { name, args, receiver } = term;
  if (FORMATS.has(name)) {
    const isOnPattern = name === "formatted" || term.file.language.name === "python";
    const [pattern, ...values] = isOnPattern ? [receiver, ...args] : args;
    let next = 0;
    return inner(pattern).replace(PLACEHOLDER, (mark) => inner(values[Number(/\d+/.exec(mark)?.[0] ?? next++)]));
  }
  if (JOIN_PATHS.has(name) || (/^join$/i.test(name) && /^(path|posixpath)$/.test(receiver?.name ?? "")))
    return args.map(inner).join("/");
  // Only a list that is written in place. One in a variable may have grown.
  const list = receiver?.expression[0] === Op.instance ? receiver.earlier : receiver;
  if (list?.expression[0] === Op.tuple && name === (args.length > 0 ? "join" : "concat"))
    return list.parts.map(inner).join(args.length > 0 ? inner(args[0]) : "");
  const joint = term.file.language.name === "python" ? undefined : APPENDS.get(name);
  if (joint !== undefined && receiver && args.length > 0) return [receiver, ...args].map(inner).join(joint);
  if (name === "URL" && args.length === 2) return `${HOLE}/${inner(args[0])}`;
  // `settings.String("key")` gives the key's value.
  if (KEEP_TEXT.has(name) && !(name === "String" && receiver && args.length > 0)) return inner(args[0] ?? receiver);
  if (TRIMS.has(name)) return inner(receiver?.name === "strings" ? args[0] : (receiver ?? args[0]));
  if (REPLACES.has(name) && args.length === 2) {
    const [sought, put] = args.map(inner) as [string, string];
    // A pattern that puts nothing in only trims.
    if (sought !== HOLE || put === "") return inner(receiver).replace(sought === HOLE ? "" : sought, () => put);
  }
  return undefined;
}

/** What a function of the project returns for these arguments. */
function readOwnCall(term: Term, inner: ReadPart): string {
  const frame = term.enter();
  if (!frame) return HOLE;
  const { file, id } = term.valueOf(frame.callee);
  const built = inner(new Term(term.context, file, id, frame));
  // A function that cannot be read most likely adds a base to the path that it is given.
  const given = built === HOLE && term.args.length === 1 ? inner(term.args[0]) : "";
  return given.startsWith("/") ? HOLE + given : built;
}

/** The HTTP method in `"post"`, `HttpMethod.Post` or `http.MethodPost`. */
export function methodOf(term: Term): string | undefined {
  const named = (text: string) => HTTP_METHODS.find((method) => method === text.replace(/^Method/, "").toUpperCase());
  if (/^(to)?(upper|lower)(case)?$/i.test(term.name) && term.isCall)
    return methodOf(term.args[0] ?? term.receiver ?? term.at());
  const made = term.origin();
  return named(textOf(term)) ?? [term, made].map((one) => (one.isCall ? undefined : named(one.name))).find(Boolean);
}

export function methodsOf(list: Term | undefined): string[] {
  return list?.items.flatMap((item) => methodOf(item) ?? []) ?? [];
}

/** The method that a name such as `get`, `MapPost` or `HttpPut` stands for. */
export function methodNamed(name: string): string | undefined {
  const word = name.replace(/^(Map|Http)|(Mapping|Exchange|Attribute)$/g, "").toUpperCase();
  return HTTP_METHODS.find((method) => method === word);
}
