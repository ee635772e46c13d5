// The variables that YAML and JSON set or pass on: compose, Kubernetes with its ConfigMaps, Helm, CI, serverless
// functions and .NET's launch settings. All of them list variables under a key such as `env`.
import type { YamlNode } from "../../base/yaml.ts";
import { lineFinder } from "../../idl/lines.ts";
import { defineFramework } from "../framework.ts";
import { isHelmTemplate, nodesIn, withoutActions } from "../toolkit/deployment.ts";
import { HASH_COMMENTS, matchesIn, without } from "../toolkit/matches.ts";
import { isVariableName } from "../toolkit/placeholders.ts";
import { setSetting } from "../toolkit/settings.ts";
import { readCommands, readExpansions } from "../toolkit/shell-variables.ts";

const LISTS = /^(\w*[eE]nv(ironment)?(_?[vV]ar(iable)?s|Overrides|s)?|[vV]ariables|vars|secrets|x-.*)$/;
const MAY_LIST = /(env\w*|ariables|vars|args)"?:|kind: *(ConfigMap|Secret)/i;
const HAS_COMMANDS =
  /\/(\.(github|gitea|circleci|buildkite)\/.*|\.?(gitlab-ci|travis|drone|woodpecker|\w+-pipelines|cloudbuild|buildspec|Taskfile)[\w.-]*)\.ya?ml$/;
const DESCRIBES_AN_API = /^"?(openapi|swagger|asyncapi)"?:/m;
/** Kubernetes' `$(A)`, GitHub's `env.A`, Symfony's `%env(A)%` and the Serverless Framework's `${env:A}` are reads too. */
const OTHER_READS = /\$\(([A-Z][A-Z\d]*_\w+)\)|\$\{\{[^}\n]*?\benv\.(\w+)|%env\((?:\w+:)*(\w+)\)%/g;

const valueIn = (node: YamlNode, name: string) => node.children.find(({ key }) => key?.value === name);
const looksSet = (name: string) => isVariableName(name) || /^[A-Z]\w*__\w/.test(name);

type Variable = [name: string, value: unknown, offset: number];

function variableIn(item: YamlNode, takesAnyName: boolean): Variable | undefined {
  const named = item.key ? undefined : (valueIn(item, "name") ?? valueIn(item, "key"));
  if (typeof named?.value === "string" && (takesAnyName || looksSet(named.value)))
    return [named.value, valueIn(item, "value")?.value, named.start];
  const [name, value] = item.key ? [String(item.key.value), item.value] : String(item.value).split(/=(.*)/s);
  const isPlain = item.key ? item.children.length === 0 : typeof item.value === "string";
  return name && (looksSet(name) || (takesAnyName && isPlain)) ? [name, value, (item.key ?? item).start] : undefined;
}

function variablesBelow(node: YamlNode, above: string[]): Variable[] {
  const key = String(node.key?.value ?? "");
  const path = key ? [...above, key] : above;
  const isData = /^(string)?[dD]ata$/.test(key) && /^(ConfigMap|Secret)$/.test(above[0] ?? "") && above.length === 1;
  const isOfContainer = /^\S* services \S+ environment$|[cC]ontainers env$/.test(path.join(" "));
  const isList = isData || LISTS.test(key) || path.join(" ").endsWith("build args");
  const own = isList
    ? node.children.flatMap((item) => [variableIn(item, isOfContainer)].filter((one) => one !== undefined))
    : [];
  return [...own, ...node.children.flatMap((child) => variablesBelow(child, path))];
}

export const deployedVariables = defineFramework({
  appliesTo: { files: /(?<!lock)\.ya?ml$|\/(launchSettings|[\w.-]*task-?def\w*|app|vercel|devcontainer)\.json$/ },
  async text({ path, text }, found) {
    if (DESCRIBES_AN_API.test(text)) return;
    const isTemplate = isHelmTemplate(path, text);
    const lineAt = lineFinder(MAY_LIST.test(text) ? text : "");
    for (const root of MAY_LIST.test(text) ? await nodesIn(isTemplate ? withoutActions(text) : text) : []) {
      for (const [name, value, offset] of variablesBelow(root, [String(valueIn(root, "kind")?.value ?? "")]))
        if (!isTemplate || !name.includes("____")) setSetting({ thing: "env", name }, value, found.at(lineAt(offset)));
    }
    if (!/[$%]/.test(text)) return;
    const written = without(text, HASH_COMMENTS);
    if (HAS_COMMANDS.test(path)) readCommands(written, found);
    else readExpansions(isTemplate ? withoutActions(written) : written, found);
    for (const [[, ...names], here] of matchesIn(written, OTHER_READS, found)) here.reads("env", names.find(Boolean));
  },
});
