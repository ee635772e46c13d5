import { parse } from "smol-toml";
import type { Reader } from "../reading/builder.ts";
import type { CargoSettings } from "./modules.ts";

type Table = Record<string, unknown>;

const DEPENDENCY_TABLES = ["dependencies", "dev-dependencies", "build-dependencies"];

const table = (value: unknown): Table => (typeof value === "object" && value !== null ? (value as Table) : {});
const string = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const asInCode = (name: string): string => name.replaceAll("-", "_");

export const readCargo: Reader = (builder, text) => {
  const cargo = parse(text);
  const name = string(table(cargo.package).name);
  const library = table(cargo.lib);
  const settings: CargoSettings = {
    library: string(library.path)?.replace(/^\.\//, "") ?? "src/lib.rs",
    libraryName: string(library.name) ?? (name && asInCode(name)),
    crates: {},
  };
  const lines = dependencyLines(text);
  const dependencies = new Map<string, number>();
  for (const holder of [cargo, ...Object.values(table(cargo.target)), cargo.workspace]) {
    for (const [key, entry] of DEPENDENCY_TABLES.flatMap((kind) => Object.entries(table(table(holder)[kind])))) {
      const packageName = string(table(entry).package) ?? key;
      settings.crates[asInCode(key)] = packageName;
      dependencies.set(packageName, lines.get(key) ?? 1);
    }
  }
  builder.manifest = {
    provides: name ? [name] : [],
    dependencies: [...dependencies].map(([dependency, line]) => ({ name: dependency, line })),
    settings,
  };
  if (!name) return;
  const entryPoints = Object.values(table(cargo.bin)).flatMap(
    (bin) => string(table(bin).path ?? table(bin).name) ?? [],
  );
  builder.package = { name, description: string(table(cargo.package).description), entryPoints };
};

/** The TOML parser keeps no positions. */
function dependencyLines(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  let inTable = false;
  for (const [index, line] of text.split("\n").entries()) {
    const header = line.match(/^\s*\[([^\]]*)\]/)?.[1];
    if (header !== undefined) inTable = header.endsWith("dependencies");
    const key = header?.match(/dependencies\.([\w-]+)$/)?.[1] ?? (inTable && line.match(/^\s*"?([\w-]+)/)?.[1]);
    if (key && !lines.has(key)) lines.set(key, index + 1);
  }
  return lines;
}
