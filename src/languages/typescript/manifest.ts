// Reads package.json, tsconfig.json and jsconfig.json.

import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { lineFinder } from "../../idl/lines.ts";
import type { Builder } from "../reading/builder.ts";
import { fieldsOf, textOf, textsIn } from "../reading/fields.ts";
import type { CompilerSettings, PackageSettings } from "./modules.ts";

const DEPENDENCY_LISTS = ["dependencies", "peerDependencies", "optionalDependencies", "devDependencies"];

const targetsByPattern = (value: unknown) =>
  Object.entries(fieldsOf(value)).map(([pattern, targets]): [string, string[]] => [pattern, textsIn(targets)]);

export function readManifest(builder: Builder, text: string, fileName: string): void {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const lineOf = lineFinder(text);
  if (errors[0]) builder.problem = `Invalid JSON on line ${lineOf(errors[0].offset)}; the rest was read`;
  if (root?.type !== "object") return;
  if (fileName === "package.json") readPackage(builder, root, lineOf);
  else builder.manifest = { provides: [], dependencies: [], settings: compilerSettings(fieldsOf(getNodeValue(root))) };
}

function readPackage(builder: Builder, root: Node, lineOf: (offset: number) => number): void {
  const fields = fieldsOf(getNodeValue(root));
  const name = textOf(fields.name);
  const hasSubpaths = Object.keys(fieldsOf(fields.exports))[0]?.startsWith(".");
  const settings: PackageSettings = {
    exports: targetsByPattern(hasSubpaths ? fields.exports : { ".": fields.exports }),
    imports: targetsByPattern(fields.imports),
    main: textsIn([fields.source, fields.module, fields.main, fields.types, fields.typings]),
  };
  const lines = new Map<string, number>();
  for (const list of DEPENDENCY_LISTS) {
    for (const { children, offset } of findNodeAtLocation(root, [list])?.children ?? []) {
      const dependency = textOf(children?.[0]?.value);
      if (dependency && !lines.has(dependency)) lines.set(dependency, lineOf(offset));
    }
  }
  const dependencies = [...lines].map(([dependency, line]) => ({ name: dependency, line }));
  builder.manifest = { provides: name ? [name] : [], dependencies, settings };
  if (!name) return;
  const commands = Object.entries(textOf(fields.bin) ? { [name]: fields.bin } : fieldsOf(fields.bin));
  const main = textOf(fields.main) ?? settings.exports.find(([pattern]) => pattern === ".")?.[1].at(-1);
  const entryPoints = [...commands.map(([command, file]) => `${command} = ${file}`), ...(main ? [main] : [])];
  builder.package = { name, description: textOf(fields.description), entryPoints };
}

function compilerSettings(fields: Record<string, unknown>): CompilerSettings {
  const options = fieldsOf(fields.compilerOptions);
  return {
    extends: textsIn(fields.extends),
    references: textsIn(Object.values(fieldsOf(fields.references)).map((reference) => fieldsOf(reference).path)),
    baseUrl: textOf(options.baseUrl),
    rootDir: textOf(options.rootDir),
    paths: options.paths ? targetsByPattern(options.paths) : undefined,
  };
}
