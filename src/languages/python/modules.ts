// Finds the file that a Python import means, without knowing `sys.path`.

import type { Resolver, SourceFile, Values } from "../linking/model.ts";
import { folderOf, foldersAbove, nearest, repositoryOf } from "../linking/project.ts";
import { NOTHING, outside } from "../linking/values.ts";
import { STANDARD_MODULES } from "./standard-library.ts";

const ENDINGS = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];
const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];
/** Top-level names that many repositories have and none installs. */
const NEVER_INSTALLED = /^(tests?|testing|docs?|examples?|scripts?|tools|utils|setup|conftest|benchmarks?|src|config)$/;

const withoutEnding = (path: string) => path.replace(/(\/__init__)?\.pyi?$/, "");
const lastName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export function moduleListings(path: string): string[] {
  if (!/\.pyi?$/.test(path)) return [];
  const folders = foldersAbove(path).slice(0, 2);
  return [`python module ${lastName(withoutEnding(path))}`, ...folders.map((folder) => `python folder ${folder}`)];
}

function fileAt(base: string, { project }: Resolver): Values | undefined {
  for (const ending of ENDINGS) {
    const file = project.file(base + ending);
    if (file) return [{ kind: "module", path: file.path, language: file.language }];
  }
  return undefined;
}

/** A package without `__init__.py`. */
function folderAt(path: string, { project }: Resolver): Values | undefined {
  const [inside] = project.listed(`python folder ${path}`);
  const language = inside && project.file(inside)?.language;
  return language ? [{ kind: "module", path, language }] : undefined;
}

export function submodule(place: string, name: string, resolver: Resolver): Values | undefined {
  if (/\.pyi?$/.test(place) && !/\/__init__\.pyi?$/.test(place)) return undefined;
  const base = `${withoutEnding(place)}/${name}`;
  return fileAt(base, resolver) ?? folderAt(base, resolver);
}

export function resolveModule(specifier: string, file: SourceFile, resolver: Resolver): Values {
  const dots = specifier.search(/[^.]|$/);
  const relative = specifier.slice(dots).replaceAll(".", "/");
  if (dots > 0) {
    const folder = foldersAbove(file.path)[dots - 1];
    if (!folder) return NOTHING;
    const base = relative ? `${folder}/${relative}` : folder;
    const found = fileAt(relative ? base : `${base}/__init__`, resolver) ?? folderAt(base, resolver);
    return found ?? outside(specifier.slice(dots), { vague: true });
  }
  if (STANDARD_MODULES.has(relative.split("/", 1)[0] as string)) return outside(specifier);
  return resolver.remember(resolver.memos, `python ${folderOf(file.path)} ${specifier}`, () => {
    const roots = foldersAbove(file.path).filter((folder) => !isPackage(folder, resolver) || !folder.includes("/"));
    const inRoots = (find: typeof fileAt) =>
      roots.reduce<Values | undefined>((found, root) => found ?? find(`${root}/${relative}`, resolver), undefined);
    return inRoots(fileAt) ?? installed(relative, file, resolver) ?? inRoots(folderAt) ?? outside(specifier);
  });
}

function isPackage(folder: string, { project }: Resolver): boolean {
  return project.file(`${folder}/__init__.py`) !== undefined;
}

/** A module under another root of this repository, or in a package that another repository holds. */
function installed(relative: string, from: SourceFile, resolver: Resolver): Values | undefined {
  const namesakes = resolver.project.listed(`python module ${lastName(relative)}`).map(withoutEnding);
  const bases = namesakes.filter((base) => isInstalledAs(base, relative, from, resolver));
  const base = nearest([...new Set(bases)], from.path);
  return base ? fileAt(base, resolver) : undefined;
}

/**
 * Whether the module at `base` can be imported by the name `relative`. For `import shop.cart`:
 *
 *     base  store/backend/src/shop/cart       root  store/backend/src       home  store/backend       top  shop
 */
function isInstalledAs(base: string, relative: string, from: SourceFile, resolver: Resolver): boolean {
  const top = relative.split("/", 1)[0] as string;
  if (base === relative) return isPackage(top, resolver);
  if (!base.endsWith(`/${relative}`)) return false;
  const root = base.slice(0, -relative.length - 1);
  const holdsPackage = isPackage(`${root}/${top}`, resolver);
  const home = /\/(src|lib)$/.test(root) ? folderOf(root) : root;
  if (home === root && isPackage(root, resolver)) return false;
  const isLoose = !holdsPackage && home === root;
  if (!isLoose && repositoryOf(base) === repositoryOf(from.path)) return true;
  if (NEVER_INSTALLED.test(top)) return false;
  const manifests = MANIFESTS.flatMap((name) => resolver.project.manifest(`${home}/${name}`) ?? []);
  if (!isLoose) return manifests.length > 0 || !home.includes("/");
  // A loose file beside a manifest is installed only if the package is named after it.
  return manifests.some(({ provides }) => provides.some((name) => name.startsWith(top.replaceAll("_", "-"))));
}
