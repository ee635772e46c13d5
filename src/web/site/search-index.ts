import MiniSearch from "minisearch";

export interface SearchDocument {
  /** Its address, from the site's root. */
  id: string;
  title: string;
  summary: string;
  text: string;
}

declare global {
  interface Window {
    wikiDocuments?: SearchDocument[];
  }
}

const CJK = "\\p{Script=Hangul}\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}ー";
const RUNS = new RegExp(`([${CJK}]+)|(?:(?![${CJK}])[\\p{L}\\p{M}\\p{N}])+`, "gu");

/** A name counts whole and by its parts. Korean, Japanese and Chinese count by pairs of characters. */
function termsOf(text: string): string[] {
  return [...text.normalize("NFKC").matchAll(RUNS)].flatMap(([run, isCjk]) => {
    if (!isCjk) return [...new Set([run, ...run.split(/(?<=\p{Ll})(?=\p{Lu})/u)])];
    const letters = [...run];
    return letters.length === 1 ? letters : letters.slice(1).map((letter, index) => letters[index] + letter);
  });
}

const plain = (text: string) => text.normalize("NFKC").toLowerCase();

/** The documents that spell every word that was typed, the best first. */
export type Search = (typed: string) => SearchDocument[];

export async function loadSearch(script: URL): Promise<Search> {
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: script.href, onload, onerror }));
  });
  const index = new MiniSearch<SearchDocument>({
    fields: ["title", "summary", "text"],
    tokenize: termsOf,
    searchOptions: { boost: { title: 4, summary: 2 }, prefix: true },
  });
  const documents = window.wikiDocuments ?? [];
  index.addAll(documents);
  const byId = new Map(
    documents.map((one) => [one.id, { one, text: plain(`${one.title} ${one.summary} ${one.text}`) }]),
  );
  return (typed) => {
    // The index ranks by the parts of names, and those alone would find `getUser` wherever `get` and `user` stand.
    const words = plain(typed).match(/[\p{L}\p{N}_](\S*[\p{L}\p{M}\p{N}_])?/gu) ?? [];
    return index.search(typed).flatMap(({ id }) => {
      const found = byId.get(id);
      return found && words.every((word) => found.text.includes(word)) ? found.one : [];
    });
  };
}
