// What the rules for variables and configuration keys share.
import { Op, UNKNOWN } from "../../languages/code.ts";
import type { SourceFile } from "../../languages/linking/model.ts";
import { HOLE, type Setting, type Thing } from "../findings.ts";
import { thingKey } from "../thing-names.ts";
import type { Found, Name, Target, TextFound } from "./found.ts";
import { isVariableName } from "./placeholders.ts";
import { endingKeysOf, NAMES_A_TOPIC } from "./setting-names.ts";
import { Term } from "./term.ts";
import { choicesOf, textOf } from "./text.ts";

const TOPIC_IN_VALUE = /^(?:https?:\/\/.*\/|arn:.*:)?([A-Za-z][\w.*#>/-]{0,120})$/;
const KEY = /^\d*[A-Za-z_][\w.:/[\]-]*$/;
/** Frameworks that take such a variable for the key that it spells. */
const SPELLS_A_KEY = /^(SPRING|SERVER|MANAGEMENT|EUREKA|LOGGING|QUARKUS|MICRONAUT)_|[A-Za-z]__[A-Za-z]|^[A-Z][a-z]/;

/** What `APP_MAIL_HOST`, `App__MailHost` and `app.mail-host` share. */
export const variableKey = (name: string): string => `variable ${name.replace(/[_.:-]/g, "").toLowerCase()}`;

/** Under it are offered the settings that hold an address and have this name, or lie in the section of this name. */
export const addressKey = (name: string): string => `address in ${variableKey(name)}`;

const defaults = new WeakMap<SourceFile, Map<number, Term>>();

/** The `"80"` in `read ?? "80"`, also where a helper returns one or the other. */
function defaultOf(read: Term, found: Found): Term | undefined {
  const { file, frame, context } = read;
  if (frame) {
    const result = new Term(context, file, read.valueOf(frame.callee).id, frame);
    const arms = choicesOf(result.expression[0] === Op.instance ? (result.earlier ?? result) : result);
    return arms && arms.length > 1 ? arms.findLast((arm) => arm.argument ?? arm.earlier?.argument) : undefined;
  }
  if (!found.isLinking(file)) return undefined;
  if (!defaults.has(file)) {
    const pairs = file.code.expressions.flatMap((_, id) => {
      const arms = choicesOf(read.at(id)) ?? [];
      // `read ?? throw …` has no default.
      return arms.slice(0, arms.at(-1)?.id === UNKNOWN ? 0 : -1).map((arm) => [arm.id, arms.at(-1) as Term] as const);
    });
    defaults.set(file, new Map(pairs));
  }
  return defaults.get(file)?.get(read.id);
}

interface Read {
  /** By default, a name in capitals is a variable's and any other a key. */
  thing?: Thing;
  fallback?: Name;
  handler?: Target;
}

/** `read` is the expression that gives the setting's value. */
export function readSetting(read: Term, written: Name, found: Found, { thing, fallback, handler }: Read = {}): void {
  const name = textOf(written);
  if (!KEY.test(name)) return;
  const kind = thing ?? (isVariableName(name) ? "env" : "config");
  found.reads(kind, name, { fallback: fallback ?? defaultOf(read, found), handler });
}

/** A file of configuration or of a deployment gives a setting its value. */
export function setSetting({ thing, name }: Setting, value: unknown, found: TextFound): void {
  if (!KEY.test(name)) return;
  found.declares(thing, name);
  if (thing === "env") found.add({ kind: "offer", key: variableKey(name), value: name });
  if (thing === "env" && SPELLS_A_KEY.test(name)) {
    const key = name.includes("__") ? name.replaceAll("__", ".") : name.toLowerCase().replaceAll("_", ".");
    setSetting({ thing: "config", name: key }, value, found);
  }
  offerTopic({ thing, name }, value, found);
}

/** Lets code find the topic that a setting names. `owner` is the service that is given it, in a file about several. */
export function offerTopic({ thing, name }: Setting, value: unknown, found: TextFound, owner = ""): void {
  const written = typeof value === "string" && NAMES_A_TOPIC.test(name) ? value : HOLE;
  const topic = TOPIC_IN_VALUE.exec(written.replace(/^\$\{[\w.-]+:-?(.+)\}$/, "$1"))?.[1];
  for (const key of topic ? [thingKey(thing, name), ...endingKeysOf(name)] : [])
    found.add({ kind: "offer", key, value: `${topic} ${owner}`.trim() });
}
