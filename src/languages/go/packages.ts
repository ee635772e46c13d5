// A package is a folder. Its import path is that of the go.mod above it, and the folders between.
import type { FileFacts } from "../facts.ts";
import type { Resolver, SourceFile, Values } from "../linking/model.ts";
import { existingNamespace } from "../linking/names.ts";
import { folderOf, foldersAbove, repositoryOf } from "../linking/project.ts";
import { NOTHING, outside } from "../linking/values.ts";

/** Before an import path, it stands for a scope that binds that package under the name in its package clause. */
export const OWN_NAME = "?";
/** Starts the name of a namespace that all folders share. */
export const EVERYWHERE = "*";

/** Programs and external tests share a folder with a package without being part of it. */
export function namespaceKey(path: string, name: string): string {
  if (name.startsWith(EVERYWHERE)) return name;
  const isApart = name === "main" || name.endsWith("_test") || name.includes(" ");
  return isApart ? `${folderOf(path)} ${name}` : folderOf(path);
}

const nameListing = (folder: string, name: string): string => `go folder ${folder} holds ${name}`;

export function packageListings(path: string, { code }: FileFacts): string[] {
  const name = code?.scopes.find(({ kind }) => kind === "namespace")?.name;
  return name ? [nameListing(folderOf(path), name)] : [];
}

export function resolveImport(specifier: string, file: SourceFile, resolver: Resolver): Values {
  const asksName = specifier.startsWith(OWN_NAME);
  const folder = folderFor(asksName ? specifier.slice(OWN_NAME.length) : specifier, file, resolver);
  if (asksName) return folder ? [{ kind: "namespace", key: OWN_NAME + folder, viewer: file }] : NOTHING;
  return (folder && existingNamespace(resolver, folder, file)) || outside(specifier);
}

export function packageByOwnName(place: string, name: string, { project }: Resolver): Values | undefined {
  if (!place.startsWith(OWN_NAME)) return undefined;
  const key = place.slice(OWN_NAME.length);
  const [path] = project.listed(nameListing(key, name));
  const viewer = path && project.file(path);
  return viewer ? [{ kind: "namespace", key, viewer }] : undefined;
}

export function goModOf(path: string, { project }: Resolver): string | undefined {
  return foldersAbove(path)
    .map((folder) => `${folder}/go.mod`)
    .find((manifest) => project.manifest(manifest));
}

function folderFor(importPath: string, file: SourceFile, resolver: Resolver): string | undefined {
  for (let module = importPath; module; module = folderOf(module)) {
    const manifest = resolver.project.packageNamed(module, file);
    if (manifest) return folderOf(manifest) + importPath.slice(module.length);
  }
  // Without a go.mod, a repository lies in GOPATH under its own name.
  const parts = importPath.split("/");
  const own = parts.indexOf(repositoryOf(file.path), 1);
  return own > 0 && parts[0]?.includes(".") && !goModOf(file.path, resolver) ? parts.slice(own).join("/") : undefined;
}
