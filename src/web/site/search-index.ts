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

export async function loadIndex(script: URL): Promise<MiniSearch<SearchDocument>> {
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: script.href, onload, onerror }));
  });
  const index = new MiniSearch<SearchDocument>({
    fields: ["title", "summary", "text"],
    storeFields: ["title", "summary"],
    tokenize: termsOf,
    searchOptions: { boost: { title: 4, summary: 2 }, prefix: true },
  });
  index.addAll(window.wikiDocuments ?? []);
  return index;
}
