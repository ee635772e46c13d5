// The variables of `.env` files, shell scripts, Dockerfiles, Makefiles, Terraform and other files of settings.
import { defineFramework } from "../framework.ts";
import { HASH_COMMENTS, matchesIn, without } from "../toolkit/matches.ts";
import { setSetting } from "../toolkit/settings.ts";
import { readCommands, readExpansions } from "../toolkit/shell-variables.ts";

/** Only names are taken, also from `.env.example`, whose values are no more than examples. */
export const envFiles = defineFramework({
  appliesTo: {
    files:
      /\/(\.(flask)?env([._-][^/]+)?|[^/]+\.env(\.\w+)?|env[._-](example|sample|template|dist)([._-][^/]+)?|\.envrc|\.dev\.vars[^/]*)(?<!\.([cm]?[jt]s|py|rb|php|md|json|ya?ml))$/,
  },
  text({ text }, found) {
    for (const [[, name = ""], here] of matchesIn(text, /^[ \t]*(?:export +)?([A-Za-z_]\w*) *=/gm, found))
      setSetting({ thing: "env", name }, undefined, here);
    readExpansions(without(text, HASH_COMMENTS), found);
  },
});

export const shellVariables = defineFramework({
  appliesTo: { files: /\.(sh|bash|zsh|service)$|\/(Procfile(\.\w+)?|[jJ]ustfile|package\.json)$/ },
  text({ path, text }, found) {
    const scripts = path.endsWith(".json") ? /"scripts"\s*:\s*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*/.exec(text) : undefined;
    if (scripts) readCommands(without(text.slice(0, scripts.index), /.+/g) + scripts[0], found);
    else if (scripts === undefined) readCommands(without(text, HASH_COMMENTS), found);
  },
});

export const dockerVariables = defineFramework({
  appliesTo: {
    files: /\/([\w.-]+\.)?(docker|container)file([.-][\w.-]+)?(?<!\.(md|[jt]s|go|py|rb|rs|java|cs|dockerignore))$/i,
  },
  text({ text }, found) {
    const written = without(text, /^[ \t]*#.*/gm);
    for (const [[instruction], here] of matchesIn(written, /^[ \t]*(?:ENV|ARG)[ \t](?:.*\\[ \t]*\n)*.*/gim, found)) {
      const names = /(?=[A-Za-z_])(?<=^\s*\w+\s+)([A-Za-z_]\w*)(?:[= ]"?([^\s"]*))?|(?<=\s)([A-Za-z_]\w*)="?([^\s"]*)/g;
      for (const [[, first, firstValue, name = first ?? "", value = firstValue], { line }] of matchesIn(
        instruction,
        names,
        found,
      ))
        if (name !== "PATH") setSetting({ thing: "env", name }, value, found.at(here.line + line - 1));
    }
    readCommands(written, found);
  },
});

export const makeVariables = defineFramework({
  appliesTo: { files: /\/(GNUm|[mM])akefile$|\.mk$/ },
  text({ text }, found) {
    const written = without(text, HASH_COMMENTS);
    const own = new Set(["MAKE", "MAKEFLAGS", "MAKEFILE_LIST", "MAKECMDGOALS", "CURDIR", "SHELL"]);
    const assignments = /^(?!\t) *(export +|define +|override +)?([A-Z][A-Z\d_]+)(?: *([:?+!]*=) *(.*)|$)/gm;
    for (const [[, keyword, name = "", operator, value], here] of matchesIn(written, assignments, found)) {
      own.add(name);
      if (operator === "?=") here.reads("env", name, { fallback: value });
      if (keyword?.startsWith("export")) here.declares("env", name);
    }
    for (const [[, name = ""], here] of matchesIn(written, /(?<!\$)\$[({]([A-Z][A-Z\d_]+)[)}]/g, found))
      if (!own.has(name)) here.reads("env", name);
    // In a recipe, `$$A` is the shell's and `$(A)` is make's.
    const recipes = without(written, /^(?!\t).+/gm);
    readCommands(
      recipes.replace(/\$\$|\$[({]\w+[)}]/g, (mark) => (mark === "$$" ? " $" : "_".repeat(mark.length))),
      found,
    );
  },
});

/** A bracket with the name before it, a closing one, `name = "A", value = "b"`, or `A = "b"`. */
const HCL_TOKENS = new RegExp(
  [
    String.raw`(?:\b([a-z]\w*)\b"? *(?:[=:] *)?(?:\w+\()?)?[{[]`,
    String.raw`[}\]]`,
    String.raw`\bname"? *[=:] *["']([A-Z]\w+)["'](?:[\s,]*"?value"? *[=:] *["']([^"'\n]*)["'])?`,
    String.raw`\b([A-Z][A-Z\d]*_\w+|[A-Z]{3,})"? *[=:] *(?:"([^"\n]*)")?`,
  ].join("|"),
  "g",
);

export const terraformVariables = defineFramework({
  appliesTo: { files: /\.(tf|hcl|nomad|bicep)$/ },
  text({ text }, found) {
    const open: boolean[] = [];
    for (const [[token, block = "", named, namedValue, name = named, value = namedValue], here] of matchesIn(
      without(text, HASH_COMMENTS),
      HCL_TOKENS,
      found,
    )) {
      if (/[{[]$/.test(token) && !name) open.push(/env|^(variables|app_?settings|secrets|data)$/i.test(block));
      else if (!name) open.pop();
      else if (open.includes(true)) setSetting({ thing: "env", name }, value, here);
    }
  },
});

/** Files that a program fills in from the environment as it starts. */
export const filledFiles = defineFramework({
  appliesTo: { files: /\.(properties|prisma|conf|toml|(conf|json)\.template)$/ },
  text({ path, text }, found) {
    const written = without(text, /(?<!\S)(#|\/\/).*/g);
    readExpansions(without(written, /\$\w+/g), found);
    for (const [[, name], here] of path.endsWith(".prisma") ? matchesIn(written, /\benv\("(\w+)"\)/g, found) : [])
      here.reads("env", name);
  },
});
