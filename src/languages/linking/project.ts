// The only way to other files. Every read records the key that `changedKeys` gives when its answer changes.

import { hash32 } from "../../base/hash.ts";
import {
  type Code,
  type CodeSymbol,
  type Expression,
  type ExpressionId,
  type Manifest,
  mix,
  Op,
  type Scope,
} from "../code.ts";
import type { FileFacts, Workspace } from "../facts.ts";
import {
  Aspect,
  keyOfSymbol,
  listingKey,
  listingOfScope,
  memberKey,
  packageListing,
  SHAPE,
  sharedKey,
} from "../keys.ts";
import { type Memo, Tracker } from "./memo.ts";
import type { FileScope, LinkedSymbol, Project, Semantics, SourceFile, Values } from "./model.ts";

const NO_CODE: Code = {
  expressions: [[Op.unknown]],
  symbols: [],
  scopes: [{ kind: "file", id: 0, names: [], values: [] }],
  uses: [],
};

class LoadedScope implements FileScope {
  readonly memos = new Map<string, Memo<Values>>();
  private byName: Map<string, ExpressionId[]> | undefined;

  constructor(
    readonly file: SourceFile,
    readonly data: Scope,
  ) {}

  get owner(): LinkedSymbol | undefined {
    return this.data.owner === undefined ? undefined : this.file.symbol(this.data.owner);
  }

  get bindings(): Map<string, ExpressionId[]> {
    this.byName ??= group(this.data.names.map((name, at) => [name, this.data.values[at] as ExpressionId]));
    return this.byName;
  }
}

class LoadedFile implements SourceFile {
  readonly code: Code;
  readonly hash: number;
  readonly scopes: FileScope[];
  readonly results = new Map<ExpressionId, Memo<Values>>();
  readonly callees = new Map<Expression, Memo<Values>>();
  readonly targets = new Map<Expression, Memo<Values>>();
  private readonly symbols: LinkedSymbol[] = [];

  constructor(
    readonly path: string,
    readonly language: Semantics,
    readonly facts: FileFacts,
  ) {
    this.code = facts.code ?? NO_CODE;
    this.hash = hash32(path);
    this.scopes = this.code.scopes.map((scope) => new LoadedScope(this, scope));
  }

  scope(index: number): FileScope {
    return this.scopes[index] as FileScope;
  }

  symbol(index: number): LinkedSymbol {
    const code = this.code.symbols[index] as CodeSymbol;
    const definition = this.facts.definitions[code.definition ?? -1];
    this.symbols[index] ??= {
      file: this,
      index,
      key: keyOfSymbol(code, this.facts.definitions),
      name: definition?.name ?? "",
      kind: definition?.kind ?? code.anonymous?.[0] ?? "function",
      flags: code.flags ?? 0,
      body: code.body,
      anonymous: !definition,
      memos: new Map(),
    };
    return this.symbols[index];
  }
}

export class TrackedProject implements Project {
  readonly tracker = new Tracker();
  private readonly files = new Map<string, SourceFile | undefined>();
  private readonly listings = new Map<string, readonly string[]>();
  private readonly sharedScopes = new Map<string, Map<string, FileScope[]>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly languageFor: (path: string, dialect?: string) => Semantics | undefined,
  ) {}

  file(path: string): SourceFile | undefined {
    this.tracker.lookUp(mix(hash32(path), Aspect.existence), path);
    return this.load(path);
  }

  isGenerated(file: SourceFile): boolean {
    this.tracker.lookUp(mix(file.hash, Aspect.existence), file.path);
    return file.code.isGenerated === true;
  }

  marksOf(file: SourceFile): readonly string[] {
    this.tracker.lookUp(mix(file.hash, Aspect.marks), file.path);
    return file.code.marks ?? [];
  }

  manifest(path: string): Manifest | undefined {
    this.tracker.lookUp(mix(hash32(path), Aspect.manifest), path);
    return this.load(path)?.facts.manifest;
  }

  listed(listing: string): readonly string[] {
    this.tracker.lookUp(listingKey(listing));
    return this.paths(listing);
  }

  packageNamed(name: string, from: SourceFile): string | undefined {
    return nearest(this.listed(packageListing(from.language, name)), from.path);
  }

  exportsOf(path: string): FileScope | undefined {
    this.tracker.lookUp(mix(hash32(path), Aspect.exports), path);
    const file = this.load(path);
    return file?.scope(file.code.exports ?? 0);
  }

  bound(scope: FileScope, name: string): ExpressionId[] | undefined {
    this.lookUpIn(scope.file, scope.data.id, hash32(name));
    return scope.bindings.get(name);
  }

  namesIn(scope: FileScope): string[] {
    this.lookUpIn(scope.file, scope.data.id, Aspect.names);
    return [...scope.bindings.keys()];
  }

  shape(scope: FileScope): Pick<Scope, "wildcards" | "reexports" | "offered" | "target" | "bases"> {
    this.lookUpIn(scope.file, scope.data.id, Aspect.wildcards);
    return scope.data;
  }

  sharing(listing: string, name: string): readonly FileScope[] {
    this.tracker.lookUp(sharedKey(listing, name));
    let byName = this.sharedScopes.get(listing);
    if (!byName) {
      const scopes = this.paths(listing)
        .flatMap((path) => this.load(path)?.scopes ?? [])
        .filter(({ file, data }) => listingOfScope(file.language, file.path, data) === listing);
      byName = group(scopes.flatMap((scope) => sharedNames(scope).map((shared) => [shared, scope] as const)));
      this.sharedScopes.set(listing, byName);
    }
    return byName.get(name) ?? [];
  }

  scopesDeclaring(name: string, near: SourceFile): FileScope[] {
    this.tracker.lookUp(memberKey(near.path, name));
    return (this.workspace.defining?.(name) ?? [])
      .filter((path) => repositoryOf(path) === repositoryOf(near.path))
      .flatMap((path) => this.load(path)?.scopes ?? [])
      .filter(
        ({ data: { kind }, bindings }) =>
          kind !== "file" && kind !== "offers" && (bindings.has(name) || bindings.has(`$${name}`)),
      );
  }

  header(symbol: LinkedSymbol): Omit<CodeSymbol, "value" | "forwards" | "definition" | "anonymous"> {
    this.lookUpIn(symbol.file, symbol.key, Aspect.header);
    return symbol.file.code.symbols[symbol.index] as CodeSymbol;
  }

  valueOf(symbol: LinkedSymbol): ExpressionId | undefined {
    this.lookUpIn(symbol.file, symbol.key, Aspect.value);
    return symbol.file.code.symbols[symbol.index]?.value;
  }

  forwardsOf(symbol: LinkedSymbol): readonly number[] {
    this.lookUpIn(symbol.file, symbol.key, Aspect.forwards);
    return symbol.file.code.symbols[symbol.index]?.forwards ?? [];
  }

  private lookUpIn(file: SourceFile, id: number, aspect: number): void {
    this.tracker.lookUp(mix(mix(file.hash, id), aspect), file.path);
  }

  private paths(listing: string): readonly string[] {
    let paths = this.listings.get(listing);
    if (!paths) {
      paths = this.workspace.listed(listing);
      this.listings.set(listing, paths);
    }
    return paths;
  }

  private load(path: string): SourceFile | undefined {
    if (!this.files.has(path)) {
      const facts = this.languageFor(path) && this.workspace.facts(path);
      const language = facts && this.languageFor(path, facts.dialect);
      this.files.set(path, language && new LoadedFile(path, language, facts));
    }
    return this.files.get(path);
  }
}

function sharedNames({ bindings, data }: FileScope): string[] {
  const names = [...bindings.keys()].filter((name) => !data.hidden?.includes(name));
  if (names.length > 0) names.push("");
  if (data.bases || data.reexports || data.owner !== undefined) names.push(SHAPE);
  return names;
}

function group<T>(pairs: (readonly [string, T])[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const [name, item] of pairs) {
    const items = groups.get(name);
    if (items) items.push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

export const repositoryOf = (path: string): string => path.split("/", 1)[0] as string;
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The folders around a file, from its own up to its repository. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let folder = folderOf(path); folder; folder = folderOf(folder)) folders.push(folder);
  return folders;
}

/** The path that shares the most folders with `from`. A tie has no answer. */
export function nearest(paths: readonly string[], from: string): string | undefined {
  if (paths.length < 2) return paths[0];
  for (const folder of foldersAbove(from)) {
    const inside = paths.filter((path) => path.startsWith(`${folder}/`));
    if (inside.length === 0) continue;
    const direct = inside.length > 1 ? inside.filter((path) => folderOf(path) === folder) : inside;
    return direct.length === 1 ? direct[0] : undefined;
  }
  return undefined;
}
