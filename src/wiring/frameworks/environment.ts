// How code reads and sets environment variables, in every language.
import { LAST_ARGUMENT, Op } from "../../languages/code.ts";
import { folderOf } from "../../languages/linking/project.ts";
import { isFunction } from "../../languages/linking/values.ts";
import { HOLE } from "../findings.ts";
import { defineFramework, type Rule } from "../framework.ts";
import { argumentOf, isOwn } from "../toolkit/clients.ts";
import type { Found, Name, TextFound } from "../toolkit/found.ts";
import { matchesInCode } from "../toolkit/matches.ts";
import { isVariableName } from "../toolkit/placeholders.ts";
import { readSetting, setSetting } from "../toolkit/settings.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";

const ENVIRONMENT = /^(environ|_?ENV|getenv|[eE]nv)$/;
const RUSTS_VAR = /\b(env|dotenvy?)\.var/;
const QUOTED = String.raw`\s*["']([A-Za-z_]\w*)["']`;
/** What readers keep no text of: C's strings, Rust's macros, Swift's and Dart's subscripts. */
const READS = new RegExp(
  String.raw`(?:\b(?:(?:secure_)?getenv|(?:option_)?env!|fromEnvironment|get_env|fetch_env!?|sys\.env(?:\.get\w*)?|ENV\.fetch)\(|\b(?:environment|ENV)\[)${QUOTED}(?:\s*(?:,|[)\]]\s*(?:\?\?|\|\||or))\s*(?:"([^"\n]*)")?())?|\$ENV\{["']?(\w+)|\$env:(\w+)`,
  "g",
);
const ASSIGNS = new RegExp(
  String.raw`\b(?:process\.env\.(\w+)|(?:process\.env|environ|_?ENV)\[${QUOTED}\])\s*(?:\|\||\?\?)?=(?![=~])`,
  "g",
);
const PHP_READS = /\$_ENV\[["'](\w+)["']\](?!\s*=[^=])/g;
const ASPIRE = /\.WithEnvironment\(\s*"(\w+)"(?:,\s*"([^"\n]*)")?/g;
/** Viper takes a key in capitals from the environment. */
const STRUCT_TAG = /`[^`\n]*\b(?:env:"|envconfig:"|mapstructure:"(?=[A-Z][A-Z\d_]+"))([A-Za-z_]\w*)[^`\n]*`/g;
const TAG_PREFIX = /(?:PrefixLookuper|envconfig\.(?:Must)?Process|SetEnvPrefix)\("(\w+?)_?"/;

function read(term: Term, name: Name, found: Found, fallback?: Name): void {
  if (/^\w+$/.test(textOf(name))) readSetting(term, name, found, { thing: "env", fallback });
}

function fallbackOf(call: Term): Name {
  const block = call.option(LAST_ARGUMENT)?.symbol;
  return block && isFunction(block) ? call.valueOf(block) : argumentOf(call, "default", "defaultValue", 1);
}

const readByCall: Rule<Term> = (call, found) => read(call, argumentOf(call, "key", 0), found, fallbackOf(call));

/** Anything may be called `env`, so only the runtime's own has names in lower case. */
function isEnvironment(owner: Term | undefined, name: Name): boolean {
  if (!owner || !ENVIRONMENT.test(owner.name)) return false;
  const isRuntimes = /^(process|os|Deno|Bun|System|sys)$/.test(owner.receiver?.name ?? "") || owner.name === "ENV";
  // In WSGI and Rack, `environ` and `env` are the request.
  if (
    !isRuntimes &&
    (owner.receiver?.name === "request" ||
      /^(HTTP|REQUEST|REMOTE|PATH|CONTENT|QUERY|SCRIPT|SERVER)_/.test(textOf(name)))
  )
    return false;
  return isRuntimes || isVariableName(textOf(name));
}

function readInText(text: string, found: TextFound, inStrings = false): void {
  for (const [[, quoted, fallback, hasFallback, perl, powerShell], here] of matchesInCode(
    text,
    READS,
    found,
    inStrings,
  ))
    here.reads("env", quoted ?? perl ?? powerShell, {
      fallback: fallback ?? (hasFallback === undefined ? undefined : HOLE),
    });
}

export const environment = defineFramework({
  appliesTo: { files: /\.(exs?|lua|p[lm]|scala|sbt|groovy|gradle|ps1|cr|mm?|ya?ml(\.erb)?)$/, everywhere: true },
  calls: {
    "[gG]etenv|LookupEnv|GetEnvironmentVariable": (call, found) => !isOwn(call) && readByCall(call, found),
    // Laravel's helper, django-environ and python-decouple.
    env: (call, found) => isEnvironment(call.callee, call.args[0]) && readByCall(call, found),
    config: (call, found) => call.callee.isA(/^decouple\b/) && readByCall(call, found),
    "get|getOrDefault|fetch|\\[\\]|(has_)?key\\?|include\\?|var(_os)?|str|bool|int|float|list|json|url|path|db(_url)?":
      (call, found) =>
        (isEnvironment(call.receiver, call.args[0]) || (call.name.startsWith("var") && call.callee.isA(RUSTS_VAR))) &&
        readByCall(call, found),
    "[sS]etenv|putenv|SetEnvironmentVariable|set_var|stubEnv|setdefault|withEnv"(call, found) {
      const [name] = textOf(call.args[0]).split("=");
      if (call.name !== "setdefault" || isEnvironment(call.receiver, name)) found.declares("env", name);
    },
  },
  members: {
    "environ|_?ENV|[eE]nv|getenv"(member, found) {
      if (isEnvironment(member.owner, member.key)) read(member, member.key, found);
    },
    // A Go package that takes in the whole environment, and then looks names up in its own map.
    "\\w*([oO]ptions|[sS]ettings|[cC]onfig|[vV]ars)"(member, found) {
      const { expression, file, context, key } = member;
      const isLookedUp = file.language.name === "go" && expression[0] === Op.index && isVariableName(textOf(key));
      if (isLookedUp && context.offers.under("environ").some(({ path }) => folderOf(path) === folderOf(file.path)))
        read(member, key, found, HOLE);
    },
  },
  annotations: {
    option: (annotation, _, found) => found.reads("env", annotation.option("envvar"), { fallback: HOLE }),
  },
  text({ path, text }, found) {
    const isYaml = /\.ya?ml/.test(path);
    if (!isYaml || text.includes("<%")) readInText(text, found, isYaml);
  },
  source({ text, family }, found) {
    if (!/env/i.test(text)) return;
    if (/^(c|rust|swift|dart)$/.test(family)) readInText(text, found);
    // Code in other projects asks for what Aspire gives them, so that is read from the text.
    for (const [[, name = "", value], here] of family === "csharp" ? matchesInCode(text, ASPIRE, found) : [])
      setSetting({ thing: "env", name }, value, here);
    for (const [[, dotted, quoted], here] of matchesInCode(text, ASSIGNS, found))
      here.declares("env", dotted ?? quoted);
    for (const [[, name], here] of family === "php" ? matchesInCode(text, PHP_READS, found) : [])
      here.reads("env", name);
    if (family === "go" && text.includes("os.Environ()")) found.add({ kind: "offer", key: "environ", value: "" });
    const prefix = family === "go" ? TAG_PREFIX.exec(text)?.[1]?.toUpperCase() : undefined;
    const tags =
      family === "go" ? STRUCT_TAG : /#\[(?:arg|clap|structopt|envconfig)\([^\]]*?\b(?:env|from) *= *"(\w+)"[^\]]*\]/g;
    for (const [[tag, name = ""], { from, line }] of /^(go|rust)$/.test(family)
      ? matchesInCode(text, tags, found, true)
      : []) {
      const fallback =
        /default\w*(?::| *= *)"([^"]*)"|default=([^,"]*)/i
          .exec(tag)
          ?.slice(1)
          .find((one) => one !== undefined) ?? (tag.includes("mapstructure") ? HOLE : undefined);
      found.add({
        kind: "named",
        relation: "reads",
        thing: "env",
        name: prefix && !name.startsWith(prefix) ? `${prefix}_${name}` : name,
        from,
        line,
        fallback,
        handler: { path: "", key: from },
      });
    }
  },
});
