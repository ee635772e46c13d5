// Only the build knows a target's files, so a repository is one namespace, and the nearest of two namesakes counts.
import type { Meaning } from "../code.ts";
import { SHAPE } from "../keys.ts";
import { extensionsOf } from "../linking/members.ts";
import type {
  Arguments,
  Found,
  LinkedSymbol,
  Reference,
  Resolver,
  Semantics,
  SourceFile,
  Value,
  Values,
} from "../linking/model.ts";
import { sameParameters } from "../linking/overloads.ts";
import { nearest, repositoryOf } from "../linking/project.ts";
import { each, NOTHING } from "../linking/values.ts";

/** The name that a file binds its imports to. */
export const IMPORTS = "import()";
export const AS_ARGUMENT = "argument";
const moduleListing = (name: string): string => `swift module ${name}`;

export function moduleListings(path: string): string[] {
  const [, target] = path.match(/\/Sources\/([^/]+)\//) ?? path.match(/^([^/]+)\/(?:Sources?|\1)\//) ?? [];
  return target ? [moduleListing(target)] : [];
}

/** "Name" is a file that stands for the module, and "Name.*" what the module's repository declares. */
export function resolveModule(specifier: string, file: SourceFile, { project }: Resolver): Values {
  const paths = project.listed(moduleListing(specifier.replace(".*", "")));
  const repositories = [...new Set(paths.map((path) => `${repositoryOf(path)}/`))];
  const repository = nearest(repositories, file.path);
  const path = repository && paths.find((other) => other.startsWith(repository));
  if (!path) return NOTHING;
  if (specifier.endsWith(".*")) return [{ kind: "namespace", key: repositoryOf(path), viewer: file }];
  return [{ kind: "module", path, language: file.language }];
}

const isRequirement = ({ file, index }: LinkedSymbol): boolean =>
  file.scopes.some(
    ({ owner, data }) =>
      owner?.kind === "interface" && data.values.some((id) => file.code.expressions[id]?.[1] === index),
  );

/** Of a protocol's requirement and its default, a call on the protocol means the first, and one on a type the second. */
function takesPlaceOf(other: Value, callee: Reference, resolver: Resolver): boolean {
  if (other.kind !== "symbol" || other.symbol === callee.symbol || !callee.receiver) return false;
  if (!sameParameters(resolver, other, callee) || isRequirement(other.symbol) === isRequirement(callee.symbol))
    return false;
  const [type] = resolver.lineage(callee.receiver);
  return isRequirement(other.symbol) === (type?.kind === "instance" && type.symbol.kind === "interface");
}

/** An extension in another repository counts only where that one is imported. */
export function reachableCallees(callees: Values, { file }: Arguments, resolver: Resolver): Values {
  const imported = (file.scope(0).bindings.get(IMPORTS) ?? []).flatMap((id) => resolver.evaluate(file, id));
  return callees.filter((callee) => {
    if (callee.kind !== "symbol") return true;
    if (callees.some((other) => takesPlaceOf(other, callee, resolver))) return false;
    const home = repositoryOf(callee.symbol.file.path);
    const isOnOwnType = callee.receiver?.kind === "instance" && repositoryOf(callee.receiver.symbol.file.path) === home;
    return (
      home === repositoryOf(file.path) ||
      isOnOwnType ||
      imported.some((it) => it.kind === "namespace" && it.key === home)
    );
  });
}

/** The project's protocols that extensions make a library's value conform to. */
export function protocolsOf(value: Value, language: Semantics, resolver: Resolver): Values {
  if (value.kind !== "outside" || !value.isValue || value.vague) return NOTHING;
  return extensionsOf(resolver, value, language, SHAPE)
    .flatMap(([scope]) =>
      (scope.data.bases ?? []).flatMap((id) => resolver.instances(resolver.evaluate(scope.file, id))),
    )
    .filter(({ kind }) => kind === "instance");
}

/** What those protocols give it, unless an extension of its own type does. */
export function memberByProtocol(
  owner: Value,
  name: string,
  meaning: Meaning,
  language: Semantics,
  resolver: Resolver,
): Found {
  if (owner.kind !== "outside" || extensionsOf(resolver, owner, language, name).length > 0) return undefined;
  const found = each(
    protocolsOf(owner, language, resolver),
    (type) => resolver.ownMember(type, name, meaning) ?? NOTHING,
  );
  return found.length > 0 ? found : undefined;
}
