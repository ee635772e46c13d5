// Finds a template by its name, and what it is rendered with.
import { posix } from "node:path";
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../../languages/code.ts";
import { offerListing } from "../../languages/keys.ts";
import { closest } from "../../languages/linking/conventions.ts";
import type { Resolver, SourceFile, Value, Values } from "../../languages/linking/model.ts";
import { folderOf, repositoryOf } from "../../languages/linking/project.ts";
import { each, NOTHING } from "../../languages/linking/values.ts";
import type { Builder } from "../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../languages/reading/drafts.ts";
import {
  GIVES,
  offerRendering,
  type Rendering,
  renderingTopic,
  SHARES,
  templateListing,
} from "../../languages/templates/topics.ts";
import { addCall, type DraftCall, stringsOf, symbolOf } from "./drafts.ts";

const ROOT = /\/(templates?|views?|partials|layouts|_?includes|_default)\/$/i;

export function asTemplates(paths: readonly string[], { project }: Resolver): Values {
  return each(paths, (path) => {
    const language = project.file(path)?.language;
    return language ? [{ kind: "module", path, language }] : NOTHING;
  });
}

/** The templates whose path ends in this name, with or without extensions. */
export function pathsEndingIn(name: string, file: SourceFile, { project }: Resolver): string[] {
  const fits = (path: string) => `${path}.`.includes(`/${name}.`, path.lastIndexOf("/") - name.length);
  return project.listed(templateListing(file.path, name)).filter(fits);
}

/** Engines look in a folder of templates, or beside the file that asks. Failing those, the name has to be enough. */
export function templatesNamed(written: string, file: SourceFile, resolver: Resolver): Values {
  const isRelative = written.startsWith(".");
  const name = isRelative
    ? posix.join(folderOf(file.path), written).replace(/^[^/]*\//, "")
    : written.replace(/^(\/|@\w+\/)/, "");
  const paths = pathsEndingIn(name, file, resolver);
  const rootOf = (path: string) => path.slice(0, path.lastIndexOf(`/${name}`) + 1);
  const inRoots = paths.filter((path) => ROOT.test(rootOf(path)));
  // Where both have the name, a template means the partial, and code the page.
  const preferred = inRoots.filter((path) => rootOf(path).endsWith("/partials/") === Boolean(file.language.isRendered));
  const inRoot = preferred.length > 0 ? preferred : inRoots;
  const beside = paths.filter(
    (path) => rootOf(path) === `${isRelative ? repositoryOf(file.path) : folderOf(file.path)}/`,
  );
  const saysEnough = /[./]/.test(name) && !isRelative;
  const [found = []] = [isRelative ? [] : inRoot, beside, saysEnough ? paths : []].filter((some) => some.length > 0);
  const exact = found.filter((path) => path.endsWith(`/${name}`));
  return asTemplates(closest(exact.length > 0 ? exact : found, file.path, String), resolver);
}

/** Makes a call of code render a template. */
export function addRendering(builder: Builder, rendering: Rendering, place: Pick<DraftCall, "line" | "owner">): void {
  addCall(builder, offerRendering(builder, rendering), place);
}

const constants = new WeakMap<Builder, Map<string | undefined, SymbolDraft>>();

/** The texts of a string, or of a constant of this file. */
export function namesIn(builder: Builder, id: ExpressionId = UNKNOWN): string[] {
  const expression = builder.at(id);
  const byName =
    constants.get(builder) ??
    new Map(
      builder.symbols
        .filter(({ kind }) => /^(constant|variable|field)$/.test(kind))
        .map((symbol) => [symbol.definition?.name, symbol]),
    );
  constants.set(builder, byName);
  const constant =
    symbolOf(builder, id) ??
    (expression[0] === Op.name || expression[0] === Op.member ? byName.get(expression[1]) : undefined);
  return constant ? stringsOf(builder, constant.code.value ?? constant.inferred[0]) : stringsOf(builder, id);
}

/** What a function has put into maps under literal keys: `data["user"] = user`. */
export function storedBy(builder: Builder, owner: number): ExpressionId[] {
  return builder.stores
    .filter(({ from }) => (from?.index ?? -1) === owner)
    .map(({ key, value }) => builder.named(key, value));
}

const isFile = (file: SourceFile) => (target: Value) => target.kind === "module" && target.path === file.path;

function offersFor(name: string, key: string, file: SourceFile, resolver: Resolver): [SourceFile, Values][] {
  const { project } = resolver;
  return project
    .sharing(offerListing(file.path, renderingTopic(name)), key)
    .flatMap((scope) =>
      (project.bound(scope, key) ?? []).map((id): [SourceFile, Values] => [
        scope.file,
        resolver.evaluate(scope.file, id),
      ]),
    );
}

/** All that a file, or the template of a name in it, is rendered with. */
export function dataOf(file: SourceFile, resolver: Resolver, defined = ""): Values {
  const isTarget = defined ? (target: Value) => target.kind === "symbol" && target.symbol.file === file : isFile(file);
  return resolver.remember(file.scope(0).memos, `data ${defined}`, () =>
    each(offersFor(defined || file.path, GIVES, file, resolver), ([, [pair]]) => {
      const [targets = NOTHING, data = NOTHING] = pair?.kind === "tuple" ? pair.items : [];
      // Where several files define the name, which one gets this is not known.
      return targets.some(isTarget) && (!defined || targets.length === 1) ? data : NOTHING;
    }),
  );
}

/** What a template's variable holds: from those that render it, and from those that include or extend it. */
export function variableOf(name: string, file: SourceFile, resolver: Resolver, isShared = true): Values {
  return resolver.remember(file.scope(0).memos, `variable ${name}`, () => {
    const inData = (data: Value) =>
      resolver.ownMember(data, name, Meaning.any) ?? resolver.ownMember(data, `$${name}`, Meaning.any) ?? NOTHING;
    const given = resolver.read(each(dataOf(file, resolver), inData));
    return given.length > 0 || !isShared
      ? given
      : each(sharersOf(file, resolver), (sharer) => variableOf(name, sharer, resolver));
  });
}

export function sharersOf(file: SourceFile, resolver: Resolver): SourceFile[] {
  const sharers = offersFor(file.path, SHARES, file, resolver).filter(([, targets]) => targets.some(isFile(file)));
  return [...new Set(sharers.map(([sharer]) => sharer))];
}
