// The parameters of Symfony's container: set in `config/services.yaml`, and read as `%name%` or by their name.
import { lineFinder } from "../../idl/lines.ts";
import { defineFramework } from "../framework.ts";
import { nodesIn } from "../toolkit/deployment.ts";
import { HASH_COMMENTS, matchesIn, matchesInCode, without } from "../toolkit/matches.ts";
import { setSetting } from "../toolkit/settings.ts";

const IN_YAML = /%([a-z]\w*[._][\w.]+)%/g;
/** The groups are a variable, and a parameter in two spellings. */
const IN_ATTRIBUTE =
  /\bAutowire\(\s*(?:(?:env:\s*["']|["']%env\()(?:\w+:)*(\w+)|param:\s*["']([\w.]+)|["']%([\w.]+)%)/g;

export const symfonyParameters = defineFramework({
  appliesTo: {
    family: "php",
    dependencies: ["symfony/framework-bundle"],
    files: /\/config\/(services\w*|parameters|routes|packages\/[\w/]+)\.ya?ml$/,
  },
  calls: {
    getParameter: ({ args, file, receiver }, found) =>
      (/container/i.test(receiver?.name ?? "") || file.path.endsWith("Controller.php")) &&
      found.reads("config", args[0]),
  },
  async text({ path, text }, found) {
    const lineAt = lineFinder(text);
    const [root] = /^parameters:/m.test(text) && !path.includes("/packages/") ? await nodesIn(text) : [];
    for (const { key, value } of root?.children.find((one) => one.key?.value === "parameters")?.children ?? [])
      if (key) setSetting({ thing: "config", name: String(key.value) }, value, found.at(lineAt(key.start)));
    for (const [[, name], here] of matchesIn(without(text, HASH_COMMENTS), IN_YAML, found)) here.reads("config", name);
  },
  source({ text }, found) {
    if (!text.includes("Autowire(")) return;
    for (const [[, variable, named, spelt], here] of matchesInCode(text, IN_ATTRIBUTE, found))
      here.reads(variable ? "env" : "config", variable ?? named ?? spelt);
  },
});
