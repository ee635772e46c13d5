// How code reads the keys of its configuration: Spring and its kin, ASP.NET, Laravel, Django, Flask, Viper, NestJS.
import { Op } from "../../languages/code.ts";
import { familyOf } from "../../languages/traits.ts";
import { HOLE } from "../findings.ts";
import { ANY_NAME, defineFramework, type Rule } from "../framework.ts";
import { argumentOf, isClientCall, isLike, isOwn } from "../toolkit/clients.ts";
import { lineFrom } from "../toolkit/code-file.ts";
import { type Declaration, definitionOf } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { matchesInCode } from "../toolkit/matches.ts";
import { isVariableName, PLACEHOLDER, settingOf } from "../toolkit/placeholders.ts";
import { readSetting } from "../toolkit/settings.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";
import { eventOf } from "../toolkit/topics.ts";

const DEEPEST_CLASS = 3;
const NAMES_A_PLACE = "\\w*([tT]opic|[qQ]ueue|[eE]xchange|[rR]outingKey|[cC]hannel|[uU]r[li])\\w*";
const ANNOTATED_TEXT = /@\w+\((?:[^()"]|"(?:[^"\\\n]|\\.)*"){0,400}/g;

/** Each field of a class that is bound to a section stands for its key. */
function bind(type: Declaration | undefined, prefix: string, found: Found, depth = 0): void {
  for (const field of type && depth < DEEPEST_CLASS && !prefix.includes(HOLE) ? type.fields.values() : []) {
    if (field.symbol.kind === "constant") continue;
    const key = `${prefix}.${field.name}`;
    found.at(field).reads("config", key, { handler: field, fallback: HOLE });
    const inner = eventOf(field.value);
    if (inner?.symbol.kind !== "enum") bind(inner, key, found.at(field), depth + 1);
  }
}

/** The key behind `properties.getMail().queue()`, or the prefix of the class that is bound. */
function boundKey(term: Term | undefined, depth = 0): string | undefined {
  const annotation = eventOf(term)?.annotation(/^ConfigurationProperties$/);
  if (annotation) return textOf(argumentOf(annotation, "prefix", "value", 0));
  const section = term?.receiver && depth < DEEPEST_CLASS ? boundKey(term.receiver, depth + 1) : undefined;
  return section && `${section}.${term?.name.replace(/^get(.)/, (_, first: string) => first.toLowerCase())}`;
}

/** So that a topic's name or an address is followed to its key. The use itself is found through the field. */
const readBound: Rule<Term> = (term, found) =>
  !found.isLinking(term.file) && term.args.length === 0 && found.reads("config", boundKey(term), { fallback: HOLE });

const readKey =
  (clients: RegExp): Rule<Term> =>
  (call, found) =>
    isClientCall(call, clients) && readSetting(call, call.args[0], found, { fallback: call.args[1] });

export const jvmConfiguration = defineFramework({
  appliesTo: { family: "jvm" },
  calls: {
    "get(Required)?Property|get(Optional)?Value|get(String|Int|Long|Boolean|Duration)|property(OrNull)?": readKey(
      /^(Environment|env|environment|(Application)?Config|ConfigFactory|ConfigProvider)$/,
    ),
    [NAMES_A_PLACE]: readBound,
  },
  members: { "\\w*([pP]rop(ertie)?s|[cC]onfig\\w*|[sS]ettings)": readBound },
  annotations: {
    Value(annotation, on, found) {
      for (const [, key = "", fallback] of textOf(argumentOf(annotation, "value", 0)).matchAll(PLACEHOLDER))
        found.reads(settingOf(key).thing, key, { fallback, handler: on.symbol.kind === "field" ? on : undefined });
    },
    "ConfigProperty|Property": (annotation, on, found) =>
      readSetting(annotation, annotation.option("name"), found, {
        fallback: annotation.option("defaultValue"),
        handler: on,
      }),
    ConditionalOnProperty(annotation, _, found) {
      const prefix = annotation.option("prefix");
      for (const name of argumentOf(annotation, "name", "value", 0)?.items ?? [])
        found.reads("config", prefix ? `${textOf(prefix)}.${textOf(name)}` : name, { fallback: HOLE });
    },
    "ConfigurationProperties|ConfigMapping"(annotation, on, found) {
      const prefix = textOf(argumentOf(annotation, "prefix", "value", 0));
      found.reads("config", prefix, { fallback: HOLE });
      bind(on.symbol.body === undefined ? eventOf(on.value) : on, prefix, found);
    },
  },
  // Any annotation may hold a placeholder, also one on a parameter, which readers do not keep.
  source({ text }, found) {
    for (const [[written], here] of text.includes("${") ? matchesInCode(text, ANNOTATED_TEXT, found) : [])
      for (const { 1: key = "", 2: fallback, index } of written.matchAll(PLACEHOLDER))
        here
          .at(here.line + written.slice(0, index).split("\n").length - 1)
          .reads(settingOf(key).thing, key, { fallback });
  },
});

const CONFIGURATION = /^(I?Configuration\w*|_?config(uration)?)$/;
const isSection = (term: Term) => term.isCall && /^Get(Required)?Section$/.test(term.name);

/** With the sections that lead to it. */
function wholeKey(owner: Term | undefined, key: Term | string | undefined): string {
  const section = owner?.origin();
  const written = textOf(key).replaceAll(":", ".");
  return section && isSection(section) ? `${wholeKey(section.receiver, section.args[0])}.${written}` : written;
}

function bindSection(call: Term, found: Found): void {
  const section = [call.receiver, ...call.args].map((one) => one?.origin()).find((one) => one && isSection(one));
  const type = call.typeArguments[0] ?? call.receiver?.typeArguments[0] ?? call.args.at(-1);
  if (call.name === "BindConfiguration") bind(eventOf(type), wholeKey(undefined, call.args[0]), found);
  else if (section) bind(eventOf(type), wholeKey(section.receiver, section.args[0]), found);
}

export const dotnetConfiguration = defineFramework({
  appliesTo: { family: "csharp" },
  calls: {
    "Get(Required)?(Value|Section)"(call, found) {
      const fallback = call.name === "GetSection" ? HOLE : call.args[1];
      if (isLike(call.receiver, CONFIGURATION))
        readSetting(call, wholeKey(call.receiver, call.args[0]), found, { fallback });
    },
    GetConnectionString: (call, found) => readSetting(call, `ConnectionStrings.${textOf(call.args[0])}`, found),
    "Configure|Get|Bind|BindConfiguration": bindSection,
  },
  members: {
    "I?Configuration\\w*|_?config(uration)?|Get(Required)?Section"(member, found) {
      if (member.expression[0] !== Op.member) readSetting(member, wholeKey(member.owner, member.key), found);
    },
  },
});

const TAGGED_KEY = /\b(?:ya?ml|toml|ini|mapstructure|koanf|json):"([a-z][\w.-]*)/;

function bindTags(type: Declaration, prefix: string, found: Found, depth = 0): void {
  for (const field of depth < DEEPEST_CLASS && found.isLinking(type.symbol.file) ? type.fields.values() : []) {
    const tag = found.isLinking(field.symbol.file) && TAGGED_KEY.exec(definitionOf(field.symbol)?.signature ?? "")?.[1];
    if (!tag) continue;
    const inner = eventOf(field.value);
    if (inner?.symbol.kind === "struct") bindTags(inner, `${prefix}${tag}.`, found, depth + 1);
    else found.at(field).reads("config", prefix + tag, { handler: field, fallback: HOLE });
  }
}

/** Whichever library fills it, a struct's tags are the keys. */
export const goConfiguration = defineFramework({
  appliesTo: { family: "go", files: /(config|setting)[^/]*(\/[^/]+)?\.go$/ },
  classes: {
    [ANY_NAME]: (type, found) => /^([cC]onfig(uration)?|Settings)$/.test(type.name) && bindTags(type, "", found),
  },
});

/** Each key at the line that takes its value from a variable, if one does, so that its readers are that one's too. */
function declareEntries(object: Term | undefined, prefix: string, found: Found, depth = 0): void {
  for (const [name, value] of depth < DEEPEST_CLASS ? (object?.entries ?? []) : []) {
    const read = found.isLinking(value.file) ? variableIn(value) : undefined;
    found.at((read && lineFrom(read, found.line)) || found.line).declares("config", `${prefix}.${name}`);
    declareEntries(value, `${prefix}.${name}`, found, depth + 1);
  }
}

function variableIn(value: Term, depth = 0): Term | undefined {
  if (value.owner?.name === "env") return value;
  if (value.expression[0] === Op.record) return undefined;
  return depth < DEEPEST_CLASS ? value.parts.map((part) => variableIn(part, depth + 1)).find(Boolean) : undefined;
}

/** A parameter that has a type goes by that. */
const FLASK = /app$|^Flask$/;

export const otherConfiguration = defineFramework({
  appliesTo: { family: ["php", "python", "typescript", "go"] },
  calls: {
    config(call, found) {
      if (familyOf(call.file.language) !== "php" || call.receiver) return;
      readSetting(call, call.args[0], found, { thing: "config", fallback: call.args[1] });
      for (const [key] of call.args[0]?.entries ?? []) found.declares("config", key);
    },
    "get|getOrThrow|has|string|integer|boolean|Get(String|Int|Bool|Duration|Float)\\w*|Get|IsSet"(call, found) {
      const { receiver, args, file } = call;
      if (!receiver || !/^(Config|ConfigService|_?config(Service)?|nconf|[vV]iper)$/.test(receiver.name) || isOwn(call))
        return;
      const isFlasks = file.language.name === "python" && FLASK.test(receiver.receiver?.name ?? "");
      const isLibrarys =
        /^(Config|ConfigService|configService)$/.test(receiver.name) ||
        receiver.isA(/^(config|nconf)\b|viper|ConfigService$/);
      if (isFlasks) readSetting(call, args[0], found, { thing: "config", fallback: args[1] });
      else if (isLibrarys) readSetting(call, args[0], found, { fallback: args[1] });
    },
    "(Must)?(String|Int|Bool|Duration|Float)\\w*|Exists": (call, found) =>
      call.file.language.name === "go" &&
      call.receiver?.isA(/koanf/) &&
      readSetting(call, call.args[0], found, { thing: "config", fallback: HOLE }),
    registerAs({ args: [name, maker] }, found) {
      const made = maker?.target();
      if (made) declareEntries(maker?.valueOf(made), textOf(name), found);
    },
    SetDefault: (call, found) => isLike(call.receiver, /viper/i) && found.declares("config", call.args[0]),
    BindEnv: ({ args }, found) => found.reads("env", args[1] ?? textOf(args[0]).toUpperCase(), { fallback: HOLE }),
  },
  members: {
    "settings|config"(member, found) {
      const { owner, key, file, expression } = member;
      if (file.language.name !== "python" || !isVariableName(textOf(key))) return;
      const isKey =
        expression[0] === Op.member ? owner?.isA(/^django\.conf\b/) : FLASK.test(owner?.receiver?.name ?? "");
      if (isKey) readSetting(member, key, found, { thing: "config" });
    },
  },
});
