// Ties files into crates. A module specifier is "self", "super", "crate", "extern NAME", "mod A/B" or "path FILE".
import { posix } from "node:path";
import { Op } from "../code.ts";
import type { FileFacts } from "../facts.ts";
import type { Resolver, SourceFile, Values } from "../linking/model.ts";
import { inNamespace } from "../linking/names.ts";
import { folderOf, foldersAbove } from "../linking/project.ts";
import { NOTHING, outside } from "../linking/values.ts";

export interface CargoSettings {
  /** The root file of its library, and the name that code knows it by. */
  library: string;
  libraryName: string | undefined;
  /** From the name in code to the package's. */
  crates: Record<string, string>;
}

/** The namespace that holds a package's macros, each bound as "name!". */
export const MACROS = "macros";
const STANDARD_CRATES = new Set(["std", "core", "alloc", "proc_macro"]);
const DEEPEST_MODULE = 32;

const isFolderOwner = (path: string): boolean => /\/(mod|lib|main)\.rs$/.test(path);
const declaredListing = (path: string): string => `rust module ${path}`;

export function namespaceKey(path: string): string {
  const source = path.lastIndexOf("/src/");
  return source < 0 ? folderOf(path) : path.slice(0, source);
}

/** Where a `mod` item may find its file. Any file can be a crate's root, whose modules lie beside it. */
function candidates(specifier: string, path: string): string[] {
  const folder = folderOf(path);
  if (specifier.startsWith("path ")) return [posix.join(folder, specifier.slice("path ".length))];
  if (!specifier.startsWith("mod ")) return [];
  const name = specifier.slice("mod ".length);
  const folders = isFolderOwner(path) ? [folder] : [path.slice(0, -".rs".length), folder];
  return folders.flatMap((inside) => [`${inside}/${name}.rs`, `${inside}/${name}/mod.rs`]);
}

/** A file is listed under each file that it may declare. Those beside an ordinary file count last. */
export function moduleListings(path: string, { code }: FileFacts): string[] {
  return (code?.expressions ?? []).flatMap((expression) =>
    expression[0] === Op.module
      ? candidates(expression[1], path).map((child, at) => declaredListing(at < 2 ? child : `beside ${child}`))
      : [],
  );
}

function parentOf(path: string, { project }: Resolver): string | undefined {
  for (const listing of [path, `beside ${path}`]) {
    const parents = project.listed(declaredListing(listing)).filter((parent) => parent !== path);
    const parent = parents.find((other) => other.endsWith("/lib.rs")) ?? parents[0];
    if (parent) return parent;
  }
  if (/\/(lib|main|build)\.rs$|\/(bin|tests|examples|benches)\/[^/]+$/.test(path)) return undefined;
  // A macro that cannot be read may declare it where it usually stands.
  const folder = folderOf(path.replace(/\/mod\.rs$/, ""));
  return [`${folder}/mod.rs`, `${folder}.rs`, `${folder}/lib.rs`, `${folder}/main.rs`].find((it) => project.file(it));
}

function rootOf(path: string, resolver: Resolver): string {
  let root = path;
  for (let depth = 0; depth < DEEPEST_MODULE; depth++) {
    const parent = parentOf(root, resolver);
    if (!parent) break;
    root = parent;
  }
  return root;
}

const moduleAt = (path: string | undefined, { language }: SourceFile): Values =>
  path ? [{ kind: "module", path, language }] : NOTHING;

export function resolveModule(specifier: string, file: SourceFile, resolver: Resolver): Values {
  if (specifier === "self") return moduleAt(file.path, file);
  if (specifier === "crate") return moduleAt(rootOf(file.path, resolver), file);
  if (specifier.startsWith("super")) {
    let path: string | undefined = file.path;
    for (const _ of specifier.split("::")) path &&= parentOf(path, resolver);
    return moduleAt(path, file);
  }
  if (!specifier.startsWith("extern ")) {
    const path = candidates(specifier, file.path).find((child) => resolver.project.file(child));
    return moduleAt(path, file);
  }
  const name = specifier.slice("extern ".length);
  const crate = crateNamed(name, file, resolver);
  if (crate) return crate;
  // A glob import may bring the name, and in the 2015 edition a path starts at the root.
  const places = [file.path, rootOf(file.path, resolver)].flatMap((path) => moduleAt(path, file));
  for (const place of places) {
    const modules = resolver
      .member([place], name, file)
      .filter((it) => it.kind !== "symbol" || it.symbol.body !== undefined);
    if (modules.length > 0) return modules;
  }
  return outside(name);
}

function crateNamed(name: string, file: SourceFile, resolver: Resolver): Values | undefined {
  if (STANDARD_CRATES.has(name)) return outside(name);
  const { project } = resolver;
  const settingsOf = (manifest: string) => project.manifest(manifest)?.settings as CargoSettings | undefined;
  const libraryOf = (manifest: string | undefined) => {
    const path = manifest && `${folderOf(manifest)}/${settingsOf(manifest)?.library}`;
    return path && project.file(path) ? moduleAt(path, file) : undefined;
  };
  const manifests = foldersAbove(file.path)
    .map((folder) => `${folder}/Cargo.toml`)
    .filter(settingsOf);
  const [own] = manifests.map(settingsOf);
  if (!own) return undefined;
  if (own.libraryName === name) return libraryOf(manifests[0]);
  if (Object.hasOwn(own.crates, name)) {
    // The workspace may be the one that renames it.
    const packages = manifests.flatMap((manifest) => settingsOf(manifest)?.crates[name] ?? []);
    const found = packages.map((packageName) => project.packageNamed(packageName, file)).find(Boolean);
    return libraryOf(found) ?? outside(name);
  }
  const providers = Object.values(own.crates).map((packageName) => project.packageNamed(packageName, file));
  return libraryOf(providers.find((manifest) => manifest && settingsOf(manifest)?.libraryName === name));
}

export function macroOfPlace(path: string, name: string, resolver: Resolver): Values | undefined {
  const viewer = name.endsWith("!") ? resolver.project.file(path) : undefined;
  return viewer && inNamespace(resolver, { kind: "namespace", key: namespaceKey(path), viewer }, name, new Set());
}

/** Beside the prelude, the crates that a package depends on need no import, nor do its own macros. */
export function unboundName(name: string, file: SourceFile, resolver: Resolver): Values | undefined {
  if (name.endsWith("!")) return macroOfPlace(file.path, name, resolver) ?? outside(name);
  return /^[a-z]/.test(name) ? crateNamed(name, file, resolver) : undefined;
}
