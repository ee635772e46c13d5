// Finds the source file that a specifier means, with no node_modules and no build output.
import { builtinModules } from "node:module";
import { posix } from "node:path";
import type { Project, Resolver, SourceFile, Values } from "../linking/model.ts";
import { folderOf, foldersAbove } from "../linking/project.ts";
import { outside } from "../linking/values.ts";
import { OWN_MODULE } from "./names.ts";

/** Patterns with at most one `*`, each with what it may stand for. */
type Targets = [pattern: string, targets: string[]][];

export interface PackageSettings {
  exports: Targets;
  imports: Targets;
  main: string[];
}

export interface CompilerSettings {
  extends: string[];
  references: string[];
  baseUrl?: string;
  rootDir?: string;
  paths?: Targets;
}

const NODE_MODULES = new Set(builtinModules);
const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"];
const COMPONENT = /\.(vue|svelte|astro)$/;
/** Aliases that bundlers and their templates set up, with the folders that they may mean, from the package's. */
const USUAL_ALIASES: [alias: RegExp, folders: string[]][] = [
  [/^[@~]\//, ["src", "app", "resources/js", "."]],
  [/^(@@|~~)\//, ["."]],
  [/^#(?=shared\/)/, ["."]],
  [/^\$lib(\/|$)/, ["src/lib"]],
];
const ENDING = /(?:\.d)?\.([cm]?)[jt]sx?$/;
const OUTPUT_FOLDERS = /^(?:(?:dist|build|lib|out|esm?|cjs|mjs|umd|types|typings|commonjs|dist-\w+|_\w+)\/)+/;
const MOST_CONFIGS = 12;

export function resolveModule(specifier: string, file: SourceFile, resolver: Resolver): Values {
  if (specifier === OWN_MODULE) return [{ kind: "module", path: file.path, language: file.language }];
  const name = specifier.replace(/^(node|npm):/, "").replace(/\?.*/, "");
  if (specifier.startsWith("node:")) return outside(name);
  const { project } = resolver;
  return resolver.remember(resolver.memos, `typescript ${folderOf(file.path)} ${name}`, () => {
    const isRelative = /^\.\.?(\/|$)/.test(name);
    const found = isRelative
      ? relative(posix.join(folderOf(file.path), /(^|\/)\.+$/.test(name) ? `${name}/` : name), project)
      : (throughCompilerSettings(name, file, project) ??
        inPackage(name, file, project) ??
        throughUsualAlias(name, file, project));
    if (found) return [{ kind: "module", path: found.path, language: found.language }];
    // An alias that only a bundler knows may well mean the project's own code.
    return outside(name, { vague: isRelative || /^([~#$]|@\/)/.test(name) });
  });
}

function first<T, R>(items: Iterable<T>, find: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

/** Source comes before what is compiled from it, and both before a declaration file. */
function fileAt(path: string, project: Project): SourceFile | undefined {
  const withEnding = (stem: string, endings = ENDINGS) => first(endings, (ending) => project.file(stem + ending));
  if (path.endsWith("/")) return withEnding(`${path}index`);
  const written = ENDING.exec(path);
  const component = COMPONENT.test(path) ? project.file(path) : undefined;
  if (component) return component;
  if (!written) return withEnding(path) ?? withEnding(`${path}/index`) ?? withEnding(path, [".vue", "/index.vue"]);
  const format = written[1];
  const endings = format ? [`.${format}ts`, `.${format}js`, `.d.${format}ts`, ...ENDINGS] : ENDINGS;
  return withEnding(path.slice(0, written.index), endings) ?? withEnding(`${path}/index`);
}

function relative(path: string, project: Project): SourceFile | undefined {
  const folder = path.replace(/\/$/, "");
  const found = fileAt(path, project) ?? (packageAt(folder, project) && entryOf(folder, ".", project));
  if (found) return found;
  // `../core/dist/cart` means what that is built from.
  const output = path.search(/\/(dist|build|lib)\//);
  return output < 0 ? undefined : sourceOf(path.slice(0, output), path.slice(output + 1), project);
}

/** An exact pattern wins, and then the one with the longest start. */
function matching(targets: Targets, name: string): string[] {
  let best: string[] = [];
  let longest = -1;
  for (const [pattern, paths] of targets) {
    if (pattern === name) return paths;
    const [start = "", end] = pattern.split("*");
    if (end === undefined || start.length <= longest || !name.startsWith(start) || !name.endsWith(end)) continue;
    longest = start.length;
    best = paths.map((path) => path.split("*").join(name.slice(start.length, name.length - end.length)));
  }
  return best;
}

const packageAt = (folder: string, project: Project) =>
  project.manifest(`${folder}/package.json`)?.settings as PackageSettings | undefined;
const compilerAt = (path: string, project: Project) => project.manifest(path)?.settings as CompilerSettings | undefined;

function splitPackage(specifier: string): [name: string, subpath: string] {
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  return [name, `.${specifier.slice(name.length)}`];
}

function inPackage(specifier: string, from: SourceFile, project: Project): SourceFile | undefined {
  if (NODE_MODULES.has(specifier)) return undefined;
  if (specifier.startsWith("#")) {
    const folder = foldersAbove(from.path).find((above) => packageAt(above, project)) ?? "";
    const targets = matching(packageAt(folder, project)?.imports ?? [], specifier);
    return first(targets, (target) => sourceOf(folder, target, project));
  }
  const [name, subpath] = splitPackage(specifier);
  const manifest = project.packageNamed(name, from);
  return manifest ? entryOf(folderOf(manifest), subpath, project) : undefined;
}

function throughUsualAlias(specifier: string, from: SourceFile, project: Project): SourceFile | undefined {
  const [alias, folders = []] = USUAL_ALIASES.find(([pattern]) => pattern.test(specifier)) ?? [];
  const root = alias && foldersAbove(from.path).find((above) => packageAt(above, project));
  if (!root) return undefined;
  return first(folders, (folder) => fileAt(posix.join(root, folder, specifier.replace(alias, "")), project));
}

function entryOf(folder: string, subpath: string, project: Project): SourceFile | undefined {
  const { exports = [], main = [] } = packageAt(folder, project) ?? {};
  const targets = [...matching(exports, subpath), ...(subpath === "." ? [...main, "index"] : [subpath])];
  const isDeclaration = (target: string) => Number(/\.d\.[cm]?ts$/.test(target));
  targets.sort((one, other) => isDeclaration(one) - isDeclaration(other));
  return first(targets, (target) => sourceOf(folder, target, project));
}

/** The file that a package's `target` is built from, or else the target itself. */
function sourceOf(folder: string, target: string, project: Project): SourceFile | undefined {
  const path = posix.normalize(target);
  const inner = path.replace(OUTPUT_FOLDERS, "");
  const at = (...parts: string[]) => fileAt(posix.join(folder, ...parts), project);
  const literal = at(path);
  if (literal && (inner === path || /(?<!\.d)\.[cm]?tsx?$/.test(literal.path))) return literal;
  const roots = [compilerAt(`${folder}/tsconfig.json`, project)?.rootDir ?? "src", "src", "source"];
  return first(new Set(roots), (root) => at(root, inner)) ?? literal ?? at(inner) ?? at("lib", inner);
}

/** A configuration and all that it extends, the one that wins first. */
function inherited(start: string, from: SourceFile, project: Project): [folder: string, CompilerSettings][] {
  const chain: [string, CompilerSettings][] = [];
  const waiting = [start];
  for (let path = waiting.pop(); path && chain.length < MOST_CONFIGS; path = waiting.pop()) {
    const existing = [path, `${path}.json`, `${path}/tsconfig.json`].find((file) => compilerAt(file, project));
    const settings = existing && compilerAt(existing, project);
    if (!existing || !settings) continue;
    chain.push([folderOf(existing), settings]);
    for (const base of settings.extends) {
      const [name, subpath] = splitPackage(base);
      const manifest = base.startsWith(".") ? undefined : project.packageNamed(name, from);
      waiting.push(manifest ? posix.join(folderOf(manifest), subpath) : posix.join(folderOf(existing), base));
    }
  }
  return chain;
}

function throughCompilerSettings(name: string, from: SourceFile, project: Project): SourceFile | undefined {
  const config = first(foldersAbove(from.path), (folder) =>
    [`${folder}/tsconfig.json`, `${folder}/jsconfig.json`].find((path) => project.manifest(path)),
  );
  if (!config) return undefined;
  // A configuration that only lists others leaves the paths to them.
  const referenced = compilerAt(config, project)?.references.map((path) => posix.join(folderOf(config), path)) ?? [];
  const siblings = referenced.filter((path) => folderOf(path) === folderOf(config) && path.endsWith(".json"));
  return first([config, ...siblings], (path) => {
    const chain = inherited(path, from, project);
    const base = first(chain, ([folder, { baseUrl }]) => baseUrl && posix.join(folder, baseUrl)) || undefined;
    const [folder = "", settings] = chain.find(([, { paths }]) => paths) ?? [];
    const mapped = first(matching(settings?.paths ?? [], name), (target) =>
      relative(
        target.includes("{configDir}")
          ? posix.join(folderOf(config), target.slice(target.indexOf("}") + 1))
          : posix.join(base ?? folder, target),
        project,
      ),
    );
    return mapped ?? (base && !NODE_MODULES.has(name) ? fileAt(posix.join(base, name), project) : undefined);
  });
}
