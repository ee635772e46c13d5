// Which occurrences of a word provably mean something other than the thing that is sought.
import { groupBy } from "../../base/collections.ts";
import { fileNode } from "../../graph/catalog.ts";
import { type GraphNode, type IndexedFile, isThing } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { linesUsing, type SettledUses, settledUses, tagOf } from "../../graph/settled.ts";
import { kindsAt } from "../../languages/lexical.ts";
import { holderTag } from "../../languages/linking/settled.ts";
import { languageNamed } from "../../languages/registry.ts";
import type { Occurrence, Spelt } from "./grep.ts";

/** What may stand before a local: no dot, arrow, sigil or colon that makes the word a member, symbol or tag. */
const NOT_BARE = /(?:(?<!\.\.)\.\s*|->\s*|[:@#</\\-])$/;
const NOTHING_SETTLED: SettledUses = { tags: new Map(), locals: [] };

/** Whether code defines it, so that every use of it that the linker resolved says so. */
export function isCode(node: GraphNode): boolean {
  return node.kind !== "operation" && !isThing(node) && languageNamed(node.file.language) !== undefined;
}

/**
 * Gives the function that drops a file's occurrences of other things. `ours` are the definitions whose uses stay.
 * A column or a message's field has twins in code, so for such a thing only its own kind and the locals are others.
 */
export function namesakeFilter(
  { catalog }: Reading,
  ours: readonly GraphNode[],
  files: readonly IndexedFile[],
): (spelt: Spelt) => Occurrence[] {
  const inCode = ours.length > 0 && ours.every(isCode);
  // A test is handed a fixture as a parameter of the same name.
  const isHandedOn = ours[0]?.kind === "function" && ours[0].file.role === "test";
  const ids = new Set(ours.map(({ id }) => id));
  const isOther = (node: GraphNode) =>
    !ids.has(node.id) && (inCode || (!isCode(node) && ours.some(({ kind }) => kind === node.kind)));
  const holders = ours.flatMap(({ file, qualifiedName }) => `${file.path}/${qualifiedName}`.split(/[./]/));
  const tags = new Set([...ours.map(tagOf), ...holders.map(holderTag)]);
  const byWord = new Map<string, ReturnType<typeof lookUp>>();
  const lookUp = (word: string) => {
    const others = catalog.symbolsNamed(word).filter(isOther);
    const otherFiles = inCode
      ? catalog.filesWithStem([word]).filter(({ id }) => !ours.some(({ file }) => file.id === id))
      : [];
    const byEdges = [...others.filter((node) => !isCode(node)), ...otherFiles.map(fileNode)];
    return {
      settled: settledUses(catalog, word, files),
      defined: groupBy(others, ({ file }) => file.id),
      used: linesUsing(
        catalog,
        byEdges.map(({ id }) => id),
      ),
    };
  };

  return ({ file, text, occurrences, isCurrent }) => {
    if (!isCurrent) return occurrences;
    let kinds: Map<number, string> | undefined;
    const kindOf = ({ offset }: Occurrence) => {
      const offsets = () => occurrences.map((one) => one.offset);
      kinds ??= new Map(kindsAt(text, offsets()).map((kind, index) => [occurrences[index]?.offset ?? 0, kind]));
      return kinds.get(offset);
    };
    const left = [...groupBy(occurrences, ({ spelling }) => spelling)].flatMap(([word, ofWord]) => {
      const known = byWord.get(word) ?? lookUp(word);
      byWord.set(word, known);
      const { tags: settled, locals: bound } = known.settled.get(file.id) ?? NOTHING_SETTLED;
      // What a function imports for itself is no other thing, also when the import is broken.
      const locals = bound.filter(
        ([first, last]) => !ofWord.some((one) => first <= one.line && one.line <= last && isImported(text, one)),
      );
      const defined = known.defined.get(file.id) ?? [];
      const used = new Set(known.used.get(file.id));
      if (settled.size + locals.length + defined.length + used.size === 0) return ofWord;
      return [...groupBy(ofWord, ({ line }) => line)].flatMap(([line, onLine]) => {
        const meanings = settled.get(line) ?? [];
        if (meanings.some((tag) => tags.has(tag))) return onLine;
        const isItsComment = defined.some((node) => node.firstLine <= line && line < node.line);
        const hasLocal =
          !(isHandedOn && file.role === "test") && locals.some(([first, last]) => first <= line && line <= last);
        const open = onLine.filter(
          (one) =>
            !(isItsComment && kindOf(one) === "comment") && !(hasLocal && isBare(text, one) && kindOf(one) === "code"),
        );
        const resolved = Math.max(inCode ? meanings.length : 0, Number(used.has(line)));
        const definitions = defined.filter((node) => node.line === line && !open.some((one) => isUnpacked(text, one)));
        return open.length > resolved + definitions.length ? open : [];
      });
    });
    if (left.length === occurrences.length) return occurrences;
    // Where `Title` is another field, so is the "title" in its tag, or in `Title: form("title")`.
    const linesNaming = (some: Occurrence[]) =>
      new Set(some.flatMap((one) => (one.spelling === ours[0]?.name ? one.line : [])));
    const named = linesNaming(occurrences);
    const open = linesNaming(left);
    const isOthers = (one: Occurrence) =>
      inCode && named.has(one.line) && !open.has(one.line) && kindOf(one) === "string";
    return left.filter((one) => !isOthers(one)).sort((a, b) => a.offset - b.offset);
  };
}

/** `const { save } = useStore()` defines a variable, and names what it takes too. */
function isUnpacked(text: string, { offset }: Occurrence): boolean {
  return (
    /\b(const|let|var)\s*\{([^;()}]*,)?\s*$/.test(text.slice(Math.max(0, offset - 400), offset)) &&
    /^[\w$]+\s*[,}=]/.test(text.slice(offset, offset + 120))
  );
}

function isImported(text: string, { offset }: Occurrence): boolean {
  return (
    /\bimport +([\w, ]*|\([\w,\s]*)$/.test(text.slice(Math.max(0, offset - 400), offset)) ||
    /^[\w,:\s]*\}?\s*=\s*(await import|require)\(/.test(text.slice(offset, offset + 400))
  );
}

/** Whether it stands as a variable does. In `{ title }`, `title: x` and `f(title=x)` it also names a field. */
function isBare(text: string, { offset, spelling }: Occurrence): boolean {
  const before = text.slice(Math.max(0, offset - 400), offset);
  if (NOT_BARE.test(before.slice(-40))) return false;
  if (!/[{(,]\s*$/.test(before)) return true;
  const after = text.slice(offset + spelling.length, offset + spelling.length + 40);
  if (/^\s*(:(?![:=])|=(?![=>]))/.test(after)) return false;
  return !(/^\s*[,}]/.test(after) && /\{[^()[\]{};]*$/.test(before));
}
