// What a framework, a client library or a kind of file says about itself. docs/contributing.md shows how to add one.
import type { FileFacts } from "../languages/facts.ts";
import type { CodeFile } from "./toolkit/code-file.ts";
import type { Declaration } from "./toolkit/declaration.ts";
import type { Found, TextFound } from "./toolkit/found.ts";
import type { RouterWords, Term } from "./toolkit/term.ts";

/** Each key is a regular expression for a whole name, such as "get|post" or "Map\\w+". */
export type Table<Entry> = Record<string, Entry>;
export const ANY_NAME = ".*";

/** `found` stands at the line of what the rule is shown, and in the definition around it. */
export type Rule<Subject> = (subject: Subject, found: Found) => void;

/** A call as it looks while its file is read, before any name is resolved. */
export interface Outline {
  /** Its first literal text, or its `url`, or else that of an earlier call in the chain. */
  label: string | undefined;
  /** The name before the dot, or "". */
  receiver: string;
  argumentCount: number;
}

/** One of the conditions beside `family` has to hold. Without any, it applies to all files of the family. */
export interface Applicability {
  /** "typescript" (with JavaScript), "python", "go", "jvm", "csharp", "rust", "ruby", "php"… By default, all. */
  family?: string | string[];
  /** The file imports one of these, or something below it: "kafkajs", "org.springframework.kafka". */
  imports?: (string | RegExp)[];
  /** A manifest in a folder above the file requires one of these. Maven's and Gradle's are "group:artifact". */
  dependencies?: (string | RegExp)[];
  /** Tested on the file's path, which starts with the repository's name. */
  files?: RegExp;
  /** The file has a call that looks like this. */
  calls?: Table<(call: Outline) => boolean>;
  /** It applies whatever the conditions say. They then only choose the files for `text`, and those that have routers. */
  everywhere?: boolean;
}

export interface Framework {
  appliesTo: Applicability;
  /** It is shown only the calls for which no other framework has reported anything. */
  isFallback?: boolean;

  /**
   * Calls and constructions, by the callee's last name. A rule is also shown a call inside a wrapper once for each
   * caller, with that caller's arguments in place of the parameters; `found` then stands at the caller.
   */
  calls?: Table<Rule<Term>>;
  /** `owner.name` and `owner[key]`, by the owner's last name. `Term.key` is the name or the key. Wrappers as above. */
  members?: Table<Rule<Term>>;
  /** Decorators, annotations and attributes, by their last name. `found` stands at the name of what has them. */
  annotations?: Table<(annotation: Term, on: Declaration, found: Found) => void>;
  /** Classes, structs and interfaces, by the last name of any of their ancestors. */
  classes?: Table<Rule<Declaration>>;
  /** Literals and concatenations whose text matches, at any length. `found` stands at their first line. */
  strings?: { matching: RegExp; rule: Rule<Term> };
  /** Once for each file of code, after all other rules. */
  file?: Rule<CodeFile>;
  /**
   * The text of each file that `appliesTo.files` names, whether or not a language reads it. It sees no other file,
   * so it makes no plain edges. Load a parser with `import()`.
   */
  text?(file: { path: string; text: string; facts: FileFacts }, found: TextFound): void | Promise<void>;
  /** The text of each file of code, for what its reader does not keep. A handler in this file has the path "". */
  source?(file: { text: string; family: string }, found: TextFound): void;

  /**
   * Calls whose last argument, a function without a name, becomes a definition such as `get /pets handler`, so that a
   * change inside it affects nothing beside it. With "entries", so does each function in the second argument's object.
   */
  handlers?: Table<((call: Outline) => boolean) | "entries">;
  /** The names of calls whose blocks nest, as in a table of routes. `callsAround` then knows them. */
  blocks?: string;
  routers?: RouterWords;
}

export const defineFramework = (framework: Framework): Framework => framework;
