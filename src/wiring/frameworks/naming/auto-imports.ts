// Nuxt, and the bundler plugins that copy it, import components and composables by the folders that they lie in.
import { Meaning, Op } from "../../../languages/code.ts";
import { pascalCase } from "../../../languages/components/names.ts";
import { offerListing } from "../../../languages/keys.ts";
import { closest } from "../../../languages/linking/conventions.ts";
import type { Found, Resolver, SourceFile, Values } from "../../../languages/linking/model.ts";
import { folderOf, repositoryOf } from "../../../languages/linking/project.ts";
import { each, NOTHING, outside } from "../../../languages/linking/values.ts";
import { familyOf } from "../../../languages/traits.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";

const AUTO_IMPORTS = "auto-imports";
const CONFIGURATION = /^(nuxt|vite|vue|webpack|quasar)\.config\.[cm]?[jt]s$/;
const PLUGIN = /unplugin-(auto-import|vue-components)/;
const COMPONENT = /\/components\/(.+?)(?:\.(?:client|server|global))*\.vue$/;
const COMPOSABLE = /\/(composables|utils|stores)\/.+(?<!\.(d|test|spec))\.m?[jt]s$/;

const componentListing = (path: string) => `${repositoryOf(path)} components`;
const composableListing = (path: string) => `${repositoryOf(path)} composables`;

export const autoImports: NamingUnit = {
  marks: {
    typescript(builder, fileName, text) {
      if (CONFIGURATION.test(fileName) && (fileName.startsWith("nuxt") || PLUGIN.test(text)))
        builder.offer(AUTO_IMPORTS, "root", builder.literal("boolean"));
      // The same names may also be imported from two modules that Nuxt makes up.
      for (const name of /#(imports|components)\b/.test(text) ? builder.expressions : []) {
        const module = name[0] === Op.member ? builder.at(name[2]) : undefined;
        if (module?.[0] === Op.module && /^#(imports|components)$/.test(module[1]))
          name.splice(0, 4, Op.provided, name[1] as string, AUTO_IMPORTS);
      }
    },
  },
  listings(path) {
    if (COMPONENT.test(path)) return [componentListing(path)];
    return COMPOSABLE.test(path) ? [composableListing(path)] : [];
  },

  unboundName: (name, file, resolver) => imported(name, file, resolver, file.language.name === "vue"),
  provides: { [AUTO_IMPORTS]: (name, file, resolver) => imported(name, file, resolver, true) ?? outside(name) },
};

function imported(name: string, file: SourceFile, resolver: Resolver, mayBeComponent: boolean): Found {
  if (familyOf(file.language) !== "typescript" || file.language.builtins?.has(name)) return undefined;
  const roots = resolver.project.sharing(offerListing(file.path, AUTO_IMPORTS), "root");
  // The outermost, since a layer's names are the whole application's.
  const [root] = roots
    .map((scope) => `${folderOf(scope.file.path)}/`)
    .filter((folder) => file.path.startsWith(folder))
    .sort();
  if (!root) return undefined;
  const component = mayBeComponent && /^[A-Z]/.test(name) ? componentNamed(name, root, file, resolver) : NOTHING;
  const found = component.length > 0 ? component : composableNamed(name, root, file, resolver);
  return found.length > 0 ? found : undefined;
}

function exportsOf(paths: readonly string[], name: string, resolver: Resolver): Values {
  return each(paths, (path) => {
    const language = resolver.project.file(path)?.language;
    return (language && resolver.ownMember({ kind: "module", path, language }, name, Meaning.any)) ?? NOTHING;
  });
}

const wordsOf = (name: string): string[] => pascalCase(name).split(/(?=[A-Z])/);
const namesByPath = new Map<string, [withFolders: string, alone: string]>();

/** `base/form/FormButton.vue` is `BaseFormButton`: folders lead, as far as the file's name does not repeat them. */
function namesOf(path: string): [withFolders: string, alone: string] {
  let names = namesByPath.get(path);
  if (!names) {
    const parts = (COMPONENT.exec(path)?.[1] ?? "").split("/").filter((part) => !/^(index|global|\(.*\))$/i.test(part));
    const own = pascalCase(parts.pop() ?? "");
    const folders = parts.flatMap(wordsOf);
    const repeated = folders.findIndex((_, at) =>
      `${wordsOf(own).join(" ")} `.startsWith(`${folders.slice(at).join(" ")} `),
    );
    names = [folders.slice(0, repeated < 0 ? undefined : repeated).join("") + own, own];
    namesByPath.set(path, names);
  }
  return names;
}

function componentNamed(name: string, root: string, file: SourceFile, resolver: Resolver): Values {
  const paths = resolver.project.listed(componentListing(root)).filter((path) => path.startsWith(root));
  const spellings = [name, name.replace(/^Lazy/, "")];
  const withFolders = paths.filter((path) => spellings.includes(namesOf(path)[0]));
  const named = withFolders.length > 0 ? withFolders : paths.filter((path) => spellings.includes(namesOf(path)[1]));
  return exportsOf(closest(named, file.path, String), "default", resolver);
}

function composableNamed(name: string, root: string, file: SourceFile, resolver: Resolver): Values {
  const isOnServer = (path: string) => path.startsWith(`${root}server/`);
  return resolver.remember(resolver.memos, `auto-import ${root} ${isOnServer(file.path)} ${name}`, () => {
    const paths = resolver.project
      .listed(composableListing(root))
      .filter(
        (path) =>
          path.startsWith(`${root}shared/`) || (path.startsWith(root) && isOnServer(path) === isOnServer(file.path)),
      );
    const byFileName = paths.filter((path) => pascalCase(path.replace(/^.*\/|\.\w+$/g, "")) === pascalCase(name));
    const named = exportsOf(paths, name, resolver);
    return named.length > 0 ? named : exportsOf(byFileName, "default", resolver);
  });
}
