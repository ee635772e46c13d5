import { partsOf } from "../../base/words.ts";
import type { Clue } from "./clue.ts";
import { isAssigned } from "./shapes.ts";
import { accessedAs, inAnyCase } from "./spellings.ts";

/** Translations, views and routes have dotted names too. */
const NAMES_ANOTHER =
  /(\b(__|t|trans\w*|lang|\w*[rR]oute\w*|view|name|include|extends|can|allows|getMessage)\(\s*|=)["']$/;
/** Ends where a variable's name starts, which is no key even if it is spelt like one. */
export const AFTER_ENV = /env\w*(\.get|\.fetch)?[.[("']+$/i;
const EXPANDS = /(\$\{|\{\$|\{env[:.])$/;
const IS_SETTINGS = /^_?(config|conf|cfg|settings|env)$/i;
const HOLDS_SETTINGS = /env|conf|cfg|setting/i;

/** A name of several words is seldom anything else, where it is a whole string or a member of the settings. */
export function settingClues(thing: "env" | "config", name: string): Clue[] {
  if (!/[a-z\d][_.:]+[a-z\d]/i.test(name) || /^[a-z_]+$/.test(name)) return [];
  const judge: Clue["judge"] = (sighting, { file }) => {
    const { shape, owner = "", before, after, meanings } = sighting;
    if (meanings.length > 0) return undefined;
    if (file.language === null || file.role === "data") {
      if (thing === "env" && EXPANDS.test(before)) return { kind: "reads" };
      const isSet =
        shape === "key" || (/(^|\n)[ \t]*$/.test(before) && /^ ?=/.test(after) && !/\.ya?ml$/.test(file.path));
      if (thing === "config" && /\benv\b[^/]*$|\.ya?ml$/.test(file.path)) return undefined;
      return isSet && name === name.toUpperCase() ? { kind: "references" } : undefined;
    }
    if (thing === "env" && /(^|\n)[ \t]*export $/.test(before)) return { kind: "references" };
    if (thing === "config" && AFTER_ENV.test(before)) return undefined;
    if (shape === "member" && HOLDS_SETTINGS.test(owner))
      return { kind: isAssigned(sighting) ? "references" : "reads" };
    const isOthers = name.includes(".") && NAMES_ANOTHER.test(before);
    if (isOthers || (shape !== "literal" && shape !== "key")) return undefined;
    return { kind: "references", possible: name.includes(".") && !HOLDS_SETTINGS.test(before.replace(/^.*\n/s, "")) };
  };
  // `CONFIG.smtp_from_name()`. Two words may be any library's option, as in `config.baseUrl`.
  const inOtherCase: Clue["judge"] = ({ shape, owner = "", meanings }) =>
    shape === "member" && IS_SETTINGS.test(owner) && meanings.length === 0
      ? { kind: "reads", possible: partsOf(name).length < 3 }
      : undefined;
  // `Settings.mail.host`
  const [section = "", last] = thing === "config" ? name.split(/[.:]/).slice(-2) : [];
  const inSection = new RegExp(`(conf|cfg|setting)\\w*[\\w.?]*\\.${inAnyCase(section)}[?&]?\\.$`, "i");
  const bySection: Clue["judge"] = ({ shape, before }) =>
    shape === "member" && inSection.test(before) ? { kind: "reads" } : undefined;
  return [
    { spellings: last ? accessedAs(last, []) : [], judge: bySection },
    { spellings: [...new Set([name, name.replaceAll(".", ":")])], judge },
    { spellings: /^\w+$/.test(name) ? accessedAs(name, []).filter((word) => word !== name) : [], judge: inOtherCase },
  ];
}
