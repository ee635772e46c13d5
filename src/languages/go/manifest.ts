import type { Manifest } from "../code.ts";
import type { Reader } from "../reading/builder.ts";

export const readGoMod: Reader = (builder, text) => {
  const manifest: Manifest = { provides: [], dependencies: [] };
  let block: string | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    const words = line.split("//", 1)[0]?.match(/[()]|[^\s()"`]+/g) ?? [];
    const [directive, name] = block ? [block, ...words] : words;
    if (name === "(") block = directive;
    else if (name === ")") block = undefined;
    else if (name && directive === "module") manifest.provides = [name];
    else if (name && directive === "require" && !/\/\/ *indirect/.test(line)) {
      manifest.dependencies.push({ name, line: index + 1 });
    }
  }
  builder.manifest = manifest;
  const [name] = manifest.provides;
  if (name) builder.package = { name, entryPoints: [] };
  else builder.problem = "It has no module line, so imports of its packages cannot be followed";
};
