// The keys of an application's own configuration. Other YAML and JSON files are data, and have none.

import type { YamlNode } from "../../base/yaml.ts";
import { lineFinder } from "../../idl/lines.ts";
import { defineFramework } from "../framework.ts";
import { nodesIn } from "../toolkit/deployment.ts";
import type { TextFound } from "../toolkit/found.ts";
import { HASH_COMMENTS, matchesIn, without } from "../toolkit/matches.ts";
import { isVariableName, PLACEHOLDER, settingOf } from "../toolkit/placeholders.ts";
import { setSetting } from "../toolkit/settings.ts";

const STAGE = "default|dev\\w*|prod\\w*|staging|test|local";
const FILES = new RegExp(
  `/((application|bootstrap|microprofile-config)(-[\\w-]+)?\\.(ya?ml|properties)|appsettings(\\.\\w+)?\\.json|(config|settings)([.-](${STAGE}))?\\.(ya?ml|toml)|config/(${STAGE})\\.(json|ya?ml|toml)|resources/(config(urations?|-repo)?|shared)/[\\w-]+\\.ya?ml|config/\\w+\\.php|settings(/\\w+)?\\.py|([\\w.-]+\\.)?flagd?s?\\.json)$`,
);
/** These configure a tool. */
const OF_TOOLS = /\/\.(github|circleci|cargo|vscode)\//;
const MOST_KEYS = 2000;
const DEEPEST_KEY = 8;
const JSON_COMMENTS = /^[ \t]*\/\/.*/gm;
const PHP_TOKENS =
  /\/\*[\s\S]*?\*\/|(?:\/\/|#).*|(["'])((?:(?!\1)[^\\]|\\.)*)\1(?:\s*=>(?:\s*["']([\w.:-]+)["'])?())?|[[\]()]/g;

type Key = [name: string, value: unknown, found: TextFound];

function keysIn(node: YamlNode, above: string[], at: (offset: number) => TextFound): Key[] {
  return node.children.flatMap((child): Key[] => {
    if (!child.key || above.length === DEEPEST_KEY) return [];
    const path = [...above, String(child.key.value)];
    return [[path.join("."), child.value, at(child.key.start)], ...keysIn(child, path, at)];
  });
}

/** Laravel names a key after its file. */
function phpKeys(path: string, text: string, found: TextFound): Key[] {
  const open: (string | undefined)[] = [];
  let last: string | undefined = path.replace(/.*\/|\.php$/g, "");
  const start = text.search(/^return\b/m);
  return matchesIn(text, PHP_TOKENS, found).flatMap(
    ([{ 0: token, 2: name, 3: value, 4: isKey, index }, here]): Key[] => {
      if (start < 0 || index < start || /^[/#]/.test(token)) return [];
      if (token === "[" || token === "(") open.push(last);
      if (token === "]" || token === ")") open.pop();
      last = isKey === undefined ? undefined : name;
      return last === undefined || open.includes(undefined) ? [] : [[[...open, last].join("."), value, here]];
    },
  );
}

/** Properties, and TOML with its tables. */
function assignedKeys(text: string, found: TextFound): Key[] {
  let table = "";
  return matchesIn(text, /^\[+([\w.-]+)\]|^([\w.[\]-]+) *[=:] *"?([^"\n]*)/gm, found).flatMap(
    ([[, header, name, value], here]): Key[] => {
      if (header) table = `${header}.`;
      return name ? [[table + name, value, here]] : [];
    },
  );
}

async function keysOf(path: string, text: string, found: TextFound): Promise<Key[]> {
  if (path.endsWith(".php")) return phpKeys(path, text, found);
  if (/\.(properties|toml)$/.test(path)) return assignedKeys(text, found);
  const lineAt = lineFinder(text);
  const at = (offset: number) => found.at(lineAt(offset));
  const documents = await nodesIn(path.endsWith(".json") ? without(text, JSON_COMMENTS) : text);
  if (!/flagd?s?\.json$/.test(path))
    return documents.flatMap((root) => (Object.hasOwn(Object(root.value), "apiVersion") ? [] : keysIn(root, [], at)));
  const flags = documents[0]?.children.find(({ key }) => key?.value === "flags")?.children ?? [];
  return flags.flatMap(({ key }): Key[] => (key ? [[String(key.value), undefined, at(key.start)]] : []));
}

export const configurationFiles = defineFramework({
  appliesTo: { files: FILES },
  async text({ path, text, facts }, found) {
    if (OF_TOOLS.test(path)) return;
    if (path.endsWith(".py")) {
      for (const { key, name, line, qualifiedName, signature } of facts.definitions) {
        if (name !== qualifiedName || !isVariableName(name)) continue;
        setSetting({ thing: "config", name }, /= *["'](.*)["']$/.exec(signature)?.[1], found.at(line));
        // Code may also import the module itself.
        const handler = { path: "", key };
        found.add({ kind: "named", relation: "declares", thing: "config", name, from: key, line, handler });
      }
      return;
    }
    for (const [name, value, here] of (await keysOf(path, text, found)).slice(0, MOST_KEYS))
      setSetting({ thing: "config", name }, value, here);
    // One key may be made of another. Variables are found in any file of settings.
    for (const [[, key = "", fallback], here] of /\/(application|bootstrap)/.test(path)
      ? matchesIn(without(text, HASH_COMMENTS), PLACEHOLDER, found)
      : [])
      if (settingOf(key).thing === "config") here.reads("config", key, { fallback });
  },
});
