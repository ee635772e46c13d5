// Tells SQL in a string from prose.
import { Op, Use } from "../../../languages/code.ts";
import type { SourceFile } from "../../../languages/linking/model.ts";
import { HOLE } from "../../findings.ts";
import { readSql } from "../../sql/read.ts";
import type { SqlUse } from "../../sql/uses.ts";
import type { Term } from "../term.ts";
import { textOf } from "../text.ts";

const NAME = String.raw`(?:[^\s(),;\\]|\\")+`;
const STARTS = [
  String.raw`select\s[^]*?(\b|\\[nt])from\s`,
  String.raw`with\s+(recursive\s+)?${NAME}\s*(\([^()]*\)\s*)?as\b`,
  String.raw`(insert|replace|merge)\s+(\w+\s+){0,2}into\s+${NAME}\s*(\(|\{|$|(as|values|select|set|default|using)\b|\w+\s+using\b)`,
  String.raw`update\s+(${NAME}\s+){1,4}(set|join)\b`,
  String.raw`delete\s+(\w+\s+)?from\s+${NAME}\s*($|;|\{|(\w+\s+){0,2}(where|using|returning|join)\b)`,
  String.raw`create\s+(\w+\s+){0,3}(table|view|index|trigger)\s+(if not exists\s+|concurrently\s+)*(${NAME}\s*)?(\(|(as|on|using|before|after)\b)`,
  String.raw`alter\s+table\s+(${NAME}\s+){1,4}(add|drop|alter|rename|modify|change)\b`,
  String.raw`(drop|truncate)\s+(table|view)\s+(if exists\s+)?${NAME}\s*($|[;,]|cascade\b|restart\b)`,
  String.raw`(from|((left|right|inner|cross)\s+(outer\s+)?)?join)\s+(${NAME}\s+){1,3}(where|on|(left|inner)\s+join|join|order\s+by)\s`,
  String.raw`(begin|pragma|set|do|drop\s+(index|type|trigger)|create\s+(type|extension|schema)|alter\s+(type|index))\b[^]{0,400};`,
];
const LEAD = String.raw`^(?:\s|\\[nt]|\(|\{\}|--.*\n|/\*[^*]*\*/)*`;
/** A literal keeps its escapes as they are written. */
const BLANK = String.raw`(?:\s|\\[nt])`;
export const STATEMENT = new RegExp(`${LEAD}(${STARTS.join("|").replace(/(?<!\[\^)\\s/g, BLANK)})`, "i");
/** A condition on `alias.column`, which means something beside a statement that gives the alias. */
export const CONDITION =
  /^\s*(\(|(and|or|not|where|order by)\s+)*(\w+\()?\w+\.\w+(\s*(=|<|>|!=|@@|@>|::)|\s+(is|in|not|i?like|between|asc|desc)\b)|^\s*not \w+\.\w+\s*$/i;
/** A part of a WITH clause. */
export const SUBQUERY = /^(\s|\\n|,)*\w+\s+as\s*\((\s|\\n)*select\s/i;
/** A condition with a query inside. */
export const NESTED = /^(\s|\\n)*(and|or|where)\s[^()]{0,80}\b(exists|in)\s*\((\s|\\n)*select\s/i;
const SIGNS = /[*=?(;]|\$\d|\w_\w|\w\.\w/;

/** `getTable("entry")` adds the prefix that a model leaves out too. */
const textOfPart = (part: Term): string => {
  const text = textOf(part);
  return text.includes(HOLE) && /table(_?name)?$/i.test(part.name) && part.isCall ? textOf(part.args[0]) : text;
};

/** The text with each of its lines in place, whatever its constants hold. */
export function sqlTextOf(term: Term, read: (part: Term) => string = textOfPart): string {
  const parts = term.expression[0] === Op.template ? term.parts : [term];
  return parts
    .map((part) => (part.expression[0] === Op.string ? part.expression[1] : read(part).replace(/--.*|\n/g, " ")))
    .join("");
}

/** "select a file from disk" is SQL too, so what has no other sign of it counts only for tables that exist. */
export function usesOfStatement(text: string, guess?: (alias: string) => string | undefined): SqlUse[] {
  if (SUBQUERY.test(text)) return readSql(`WITH ${text}`, guess).uses;
  if (NESTED.test(text)) return readSql(`SELECT ${HOLE} WHERE ${text.replace(/and|or|where/i, "")}`, guess).uses;
  const verb = /^\w+/.exec(STATEMENT.exec(text)?.[1] ?? "")?.[0];
  if (!verb) return [];
  const isUpper = verb === verb.toUpperCase();
  const isSentence = !isUpper && verb !== verb.toLowerCase();
  const isFragment = /^(from|left|right|inner|cross|join)$/i.test(verb);
  const { uses } = readSql(isFragment ? `SELECT ${HOLE} ${text}` : text, guess);
  if (!isFragment && (isUpper || (!isSentence && /^(create|alter|insert)$/.test(verb)))) return uses;
  const isSigned = SIGNS.test(text.replace(/[?.]\s*$/, ""));
  if (isSentence && !isSigned) return [];
  return !isSentence && !isFragment && /[*=]|\$\d/.test(text) ? uses : uses.map((use) => ({ ...use, tentative: true }));
}

interface Names {
  /** With the table that all statements mean by it. */
  aliases: Map<string, string | undefined>;
  /** Those that a WITH gives. */
  subqueries: Set<string>;
}

const namesByFile = new WeakMap<SourceFile, Names>();

/** A query is often put together from several strings, so each is read with the names that the others give. */
export function namesAround(term: Term): Names {
  const known = namesByFile.get(term.file);
  if (known) return known;
  const names: Names = { aliases: new Map(), subqueries: new Set() };
  namesByFile.set(term.file, names);
  const { aliases, subqueries } = names;
  const { uses } = term.file.code;
  for (let at = 0; at < uses.length; at += 4) {
    const string = uses[at] === Use.observed ? term.at(uses[at + 1]) : undefined;
    const text = string?.expression[0] === Op.template ? sqlTextOf(string, () => HOLE).toLowerCase() : "";
    for (const [, name = ""] of text.matchAll(/(?:\\n|\b)(\w+)\s+as\s*\(/g)) subqueries.add(name);
    for (const [name, table] of STATEMENT.test(text) ? readSql(text).aliases : [])
      aliases.set(name, aliases.has(name) && aliases.get(name) !== table ? undefined : table);
  }
  return names;
}
