// Reads pyproject.toml, setup.cfg, setup.py and requirements files.
import { parse } from "smol-toml";
import type { Builder } from "../reading/builder.ts";
import { fieldsOf, textOf, textsIn } from "../reading/fields.ts";
import { readPython } from "./reader.ts";

interface Described {
  name?: string;
  description?: string;
  requirements: string[];
  entryPoints: string[];
}

const normalize = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "-");
const quoted = (text = "") => [...text.matchAll(/["']([^"'\n]+)["']/g)].map((match) => match[1] as string);

export function readManifest(builder: Builder, text: string, fileName: string): void {
  if (fileName === "setup.py") readPython(builder, text, fileName);
  const read = { "pyproject.toml": pyproject, "setup.cfg": setupConfig, "setup.py": setupScript }[fileName];
  const { name, description, requirements, entryPoints } = read?.(text) ?? {
    requirements: text.split("\n"),
    entryPoints: [],
  };
  const lines = new Map<string, number>();
  for (const [index, line] of text.split("\n").entries()) {
    for (const [, word = ""] of line.matchAll(/(?:^\s*|["']|requires\s*=\s*)(\w[\w.-]*)(?=\s*(?:$|[<>=!~;[(@"'#]))/g)) {
      if (!lines.has(normalize(word))) lines.set(normalize(word), index + 1);
    }
  }
  const names = new Set(
    requirements.flatMap((requirement) => requirement.trim().match(/^\w[\w.-]*/) ?? []).map(normalize),
  );
  builder.manifest = {
    provides: name ? [normalize(name)] : [],
    dependencies: [...names].map((dependency) => ({ name: dependency, line: lines.get(dependency) ?? 1 })),
  };
  if (name) builder.package = { name, description, entryPoints };
}

function pyproject(text: string): Described {
  const document = parse(text);
  const project = fieldsOf(document.project);
  const poetry = fieldsOf(fieldsOf(document.tool).poetry);
  return {
    name: textOf(project.name ?? poetry.name),
    description: textOf(project.description ?? poetry.description),
    requirements: [
      ...textsIn([project.dependencies, project["optional-dependencies"]]),
      ...Object.keys(fieldsOf(poetry.dependencies)),
    ],
    entryPoints: Object.entries(fieldsOf(project.scripts ?? poetry.scripts)).map(
      ([command, target]) => `${command} = ${target}`,
    ),
  };
}

function setupConfig(text: string): Described {
  const option = (section: string, key: string) =>
    text
      .split(/^(?=\[)/m)
      .find((part) => part.startsWith(`[${section}]`))
      ?.match(new RegExp(`^${key}[ \\t]*[=:](.*(?:\\n[ \\t]+.*)*)`, "m"))?.[1]
      ?.trim();
  return {
    name: option("metadata", "name"),
    description: option("metadata", "description"),
    requirements: option("options", "install_requires")?.split("\n") ?? [],
    entryPoints: option("options.entry_points", "console_scripts")?.split(/\s*\n\s*/) ?? [],
  };
}

function setupScript(text: string): Described {
  const call = text.slice(Math.max(0, text.search(/\bsetup\s*\(/)));
  const option = (key: string) => call.match(new RegExp(`\\b${key}\\s*=\\s*["']([^"'\\n]+)`))?.[1];
  const list = (key: string) =>
    quoted(call.match(new RegExp(`\\b${key}["']?\\s*[=:]\\s*\\[((?:[^[\\]]|\\[[\\w, -]*\\])*)`))?.[1]);
  return {
    name: option("name"),
    description: option("description"),
    requirements: list("install_requires"),
    entryPoints: list("console_scripts"),
  };
}
