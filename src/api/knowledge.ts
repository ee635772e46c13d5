// What the API answers about the wiki, the code and the index. The server builds these, and the app shows them.
import type { Tier } from "../graph/provenance.ts";
import type { IndexStatus } from "../indexer/health/status.ts";
import type { Verdict } from "../wiki/claims/ledger.ts";
import type { ClaimState } from "../wiki/claims/standing.ts";

export type { FileNote } from "../graph/figures.ts";
export type { Finding } from "../indexer/health/health.ts";
export type { RepoStatus } from "../indexer/health/status.ts";
export type { ListedTool } from "../tools/listing.ts";
export type { Answer } from "../tools/meta.ts";

export type Link =
  | { kind: "page"; id: string }
  | { kind: "decision"; path: string }
  | { kind: "source"; path: string; first?: number; last?: number }
  | { kind: "symbol"; path: string; target: string }
  | { kind: "search"; query: string }
  | { kind: "anchor"; id: string }
  | { kind: "external"; url: string };

/** Markdown as a tree. No HTML travels, so a page's text cannot become markup. */
export type DocNode =
  | string
  | { type: "element"; tag: string; children: DocNode[]; id?: string; align?: string; start?: number }
  | { type: "link"; to: Link; children: DocNode[] }
  | { type: "code"; language: string; text: string }
  | { type: "mark"; claim: number };

export interface Doc {
  title?: string;
  nodes: DocNode[];
  headings: { id: string; text: string; level: number }[];
}

export interface Lines {
  path: string;
  first: number;
  last: number;
}

export interface Excerpt extends Lines {
  lines: readonly string[];
}

export interface ClaimView {
  /** Names it in an address, whatever is written before it. */
  key: string;
  text: string;
  state: ClaimState;
  tier: Tier;
  reason?: string;
  citations: (Lines & { isLost?: true })[];
  verdicts: Omit<Verdict, "spans">[];
}

export interface DecisionRow {
  id: string;
  title: string;
  status: string;
  path: string;
  summary: string;
}

export interface DecisionView extends DecisionRow {
  doc: Doc;
  code: { path: string; symbol: string; target?: string }[];
}

export interface PageView {
  id: string;
  doc: Doc;
  author: "facts" | "model" | "other";
  writer?: string;
  commit?: string;
  /** The folder or file that it is about. */
  code?: string;
  claims: ClaimView[];
  decisions: DecisionRow[];
  notes: string[];
}

export interface TreeNode {
  id: string;
  children: TreeNode[];
}

export interface ModuleCard {
  id: string;
  summary: string;
  files: number;
  modules: number;
  languages: string[];
  dependsOn: string[];
}

export interface Overview {
  modules: ModuleCard[];
  /** The page about the whole workspace, where one was written. */
  page?: PageView;
}

export interface SymbolRow {
  name: string;
  kind: string;
  path: string;
  line: number;
  /** Its name in an address. */
  target: string;
}

export interface FolderView {
  kind: "folder";
  path: string;
  module?: string;
  entries: { path: string; files?: number; lines?: number; about?: string }[];
}

export interface FileView {
  kind: "file";
  path: string;
  module?: string;
  evidence?: string;
  lines: readonly string[];
  outline: { name: string; kind: string; depth: number; target: string }[];
  /** The names that lead somewhere: on this line, this word means that file or symbol. */
  names: [line: number, word: string, means: "file" | "symbol", target: string][];
  notes: string[];
}

/** A wiki's file is read as its page. */
export type SourceView = FolderView | FileView | { kind: "elsewhere"; to: Link };

export interface Use {
  kind: string;
  symbol: string;
  path: string;
  line: number;
  possible: boolean;
  text?: string;
  /** Where the line is a definition's, its name in an address. */
  target?: string;
}

/** The lines that spell a name and that no edge accounts for. */
export interface Mentions {
  uses: Use[];
  total: number;
  notes: string[];
}

export interface SymbolView extends SymbolRow {
  signature: string;
  doc?: string;
  /** How a framework calls it. */
  entry?: string;
  callers: Use[];
  callees: Use[];
  mentions: Mentions;
  totals: { callers: number; callees: number };
}

export interface SearchHit extends Excerpt {
  source: string;
  title: string;
  to: Link;
}

export interface SearchResults {
  modules: string[];
  files: string[];
  symbols: SymbolRow[];
  hits: SearchHit[];
  tools: { server: string; name: string; access: string; description: string }[];
  /** Where a list is cut: the `limit` that gives more. */
  more?: number;
  notes: string[];
}

/** Asked every few seconds: whether anything on screen may be out of date. */
export interface Pulse {
  index: IndexStatus["index"];
  progress?: IndexStatus["progress"];
  /** Changes when the settings file does, and with it the next two. */
  settings: string;
  /** Changes when the index or a verdict does. */
  knowledge: string;
  /** Changes when the registry, a waiting call or a confirmed one does. */
  gateway: string;
  pending: number;
  waiting: number;
}

export interface StatusView extends IndexStatus {
  version: string;
  backends: { role: string; name: string }[];
  /** `text` and `file` name folders on the server's disk, so only an admin gets them. */
  clients: { client: string; title: string; text?: string; language?: string; file?: string }[];
}
