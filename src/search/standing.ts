import type { FileRole } from "../graph/model.ts";
import type { Corpus, CorpusFile } from "./corpus.ts";

/** What a file counts for, unless the query asks for its kind. */
const ROLE_WEIGHTS: Record<FileRole, number> = {
  own: 1,
  data: 0.6,
  example: 0.55,
  test: 0.5,
  generated: 0.4,
  vendored: 0.4,
};
const ASKS_FOR: Partial<Record<FileRole, RegExp>> = {
  test: /\b(tests?|specs?|fixtures?)\b|\btest(_|[A-Z])/i,
  example: /\b(examples?|samples?|demos?|benchmarks?)\b/i,
  data: /\b(ya?ml|toml|manifest|workflow|translations?)\b|\.(json|xml|ini|cfg)\b/i,
};
const OUTDATED_FOLDER = /\/(legacy|deprecated|compat|old)\//i;
const VERSION_FOLDER = /^(.*?)\/v(\d+)\//;
const CHANGELOG = /\/(change(s|log)|history|news|releases?|whatsnew)(\/|\.[a-z]+$|$)/i;

const latestVersions = new WeakMap<Corpus, Map<string, number>>();

/** How much each kind of file counts for this query, from 0 to 1. */
export function roleWeights(query: string): Record<FileRole, number> {
  const asked = Object.entries(ASKS_FOR).filter(([, pattern]) => pattern.test(query));
  return { ...ROLE_WEIGHTS, ...Object.fromEntries(asked.map(([role]) => [role, 1])) };
}

export function isChangelog(path: string): boolean {
  return CHANGELOG.test(path);
}

/** Less than 1 for what tells of the past, and for declarations that only repeat code. */
export function currency({ path, source }: CorpusFile): number {
  if (source === "docs") return isChangelog(path) ? 0.6 : 1;
  return OUTDATED_FOLDER.test(path) || /\.(d\.ts|pyi)$/.test(path) ? 0.8 : 1;
}

/** Whether a file lies in a folder such as `v1` beside a later version, and the query does not ask for it. */
export function isSuperseded(corpus: Corpus, { path }: CorpusFile, query: string): boolean {
  const [, parent = "", version] = VERSION_FOLDER.exec(path) ?? [];
  if (version === undefined || new RegExp(String.raw`\bv${version}\b`, "i").test(query)) return false;
  let latest = latestVersions.get(corpus);
  if (!latest) {
    latest = new Map();
    for (const file of corpus.files) {
      const [, folder, number] = VERSION_FOLDER.exec(file.path) ?? [];
      if (folder) latest.set(folder, Math.max(Number(number), latest.get(folder) ?? 0));
    }
    latestVersions.set(corpus, latest);
  }
  return Number(version) < (latest.get(parent) ?? 0);
}
