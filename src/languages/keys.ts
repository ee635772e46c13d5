// The keys under which linking looks things up in other files.
import { hash32 } from "../base/hash.ts";
import { type CodeSymbol, mix, type Scope } from "./code.ts";
import type { Definition } from "./facts.ts";
import { familyOf, type Traits } from "./traits.ts";

/** What is asked about a file, a scope or a symbol, beside its names. */
export enum Aspect {
  existence = 1,
  manifest,
  exports,
  wildcards,
  names,
  header,
  value,
  forwards,
  marks,
}

/** Stands for the bases, wildcards or re-exports of the scopes that share a listing. */
export const SHAPE = "*";

export const listingKey = (listing: string): number => hash32(`listing ${listing}`);
/** One name in all the scopes that share a listing. */
export const sharedKey = (listing: string, name: string): number => mix(listingKey(listing), hash32(name));
/** The types and namespaces of a repository that have a member of some name. */
export const memberKey = (path: string, name: string): number => hash32(`member ${path.split("/", 1)[0]} ${name}`);
/** For `linking/barrels.ts`: that any file exports a name, and that what any re-export leads to may have changed. */
export const exportedNameKey = (name: string): number => hash32(`exported ${name}`);
export const REEXPORTS_KEY = hash32("reexports");
export const packageListing = (language: Traits, name: string): string => `${familyOf(language)} package ${name}`;
export const namespaceListing = (language: Traits, key: string): string => `${familyOf(language)} namespace ${key}`;
export const extensionListing = (language: Traits, name: string): string => `${familyOf(language)} extends ${name}`;
export const manifestListing = (folder: string): string => `manifests in ${folder}`;
export const offerListing = (path: string, topic: string): string => `${path.split("/", 1)[0]} offers ${topic}`;

export function namespaceKeyOf(language: Traits, path: string, name: string): string {
  return language.namespaceKey?.(path, name) ?? name;
}

/** The listing under which a scope meets its other parts, if it has any. */
export function listingOfScope(language: Traits, path: string, { kind, name }: Scope): string | undefined {
  if (name === undefined) return undefined;
  if (kind === "offers") return offerListing(path, name);
  return kind === "namespace"
    ? namespaceListing(language, namespaceKeyOf(language, path, name))
    : extensionListing(language, language.extensionKey?.(path, name) ?? name);
}

export function keyOfSymbol(symbol: CodeSymbol, definitions: Definition[]): number {
  return symbol.anonymous?.[1] ?? (definitions[symbol.definition as number] as Definition).key;
}
