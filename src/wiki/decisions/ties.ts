import path from "node:path";
import type { Catalog } from "../../graph/catalog.ts";
import { folderOf, isUnder } from "../../graph/model.ts";
import { pathNamed, preferring } from "../paths.ts";

/** A name with more meanings than this ties a decision to none of them. */
const MAX_MEANINGS = 3;
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|#)[\p{L}_$][\p{L}\p{N}_$]*)*$/u;
const ORDINARY_WORD = /^[A-Za-z][a-z]*$/;

export interface Tie {
  path: string;
  /** A qualified name; empty for the whole file or folder. */
  symbol: string;
  /** Kept only so that a change to this file is noticed: it may leave the name with one meaning. */
  isVague: boolean;
}

/** The code that a name or path in a decision record stands for. What `repo` holds comes first. */
export function tiesOf(catalog: Catalog, mention: string, record: string, repo: string | undefined): Tie[] {
  const found = meaningsOf(catalog, mention, record, repo);
  const isVague = new Set(found.map((tie) => tie.path)).size > MAX_MEANINGS;
  return found.map((tie) => ({ ...tie, isVague }));
}

function meaningsOf(catalog: Catalog, mention: string, record: string, repo: string | undefined) {
  const name = mention.replace(/::|#/g, ".");
  const symbols = (NAME.test(mention) ? catalog.symbolsNamed(name.slice(name.lastIndexOf(".") + 1)) : [])
    .filter(
      ({ file, kind }) => file.role === "own" && kind !== "namespace" && (kind !== "field" || /[._A-Z]/.test(name)),
    )
    .filter(({ qualifiedName, file }) =>
      `.${file.path.replace(/\.\w+$/, "").replaceAll("/", ".")}.${qualifiedName}`.endsWith(`.${name}`),
    )
    .map(({ file, qualifiedName }) => ({ path: file.path, symbol: qualifiedName }));

  const beside = path.posix.join(folderOf(record), mention.replace(/#.*/, ""));
  const isCode = (file: string) => !["wiki", "decisions"].includes(catalog.file(file)?.source ?? "");
  const spellings = [
    ...(mention.startsWith("..") ? [beside] : []),
    mention,
    ...(NAME.test(mention) ? [name.replaceAll(".", "/")] : []),
  ];
  // A plain word may name a module, but no file by its stem: `index` and `config` would tie to anything.
  const isWord = !/[./-]/.test(mention);
  const paths =
    symbols.length > 0 && isWord
      ? []
      : [...new Set(spellings)].map((spelling) => pathNamed(catalog, spelling, repo)).find(({ length }) => length > 0);
  const files = (paths ?? []).filter((file) => isCode(file) && !(isWord && catalog.file(file)));
  const symbol = /\.\w+#([\w.$]+)$/.exec(mention)?.[1]?.replace(/^L\d+.*/, "") ?? "";
  const found = [...symbols, ...files.map((file) => ({ path: file, symbol }))];
  // In twenty repositories, some one defines `help`.
  const isChance = (file: string) => repo && ORDINARY_WORD.test(mention) && !isUnder(repo, file) && file !== mention;
  return preferring(
    repo,
    found.filter((tie) => !isChance(tie.path)),
    (tie) => tie.path,
  );
}

/** The words of a mention or a path. A change can alter a decision's ties only if it shares one with the decision. */
export function keysOf(text: string): string[] {
  return text.split(/[^\p{L}\p{N}_$-]+/u).filter((word) => word !== "");
}
