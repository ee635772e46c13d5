import type { Reader } from "../reading/builder.ts";

export const readGemfile: Reader = (builder, text) => {
  const dependencies = text.split("\n").flatMap((line, index) => {
    const name = line.match(/^\s*gem[\s(]+["']([^"']+)["']/)?.[1];
    return name ? [{ name, line: index + 1 }] : [];
  });
  builder.manifest = { provides: [], dependencies };
};

/** A gemspec is code too, which is read besides. */
export const readGemspec: Reader = (builder, text, fileName) => {
  const name = text.match(/\.name\s*=\s*["']([^"']+)["']/)?.[1] ?? fileName.replace(/\.gemspec$/, "");
  const dependencies = text.split("\n").flatMap((line, index) => {
    const other = line.match(/^[^#]*\.add_\w*dependency[\s(]+["']([^"']+)["']/)?.[1];
    return other ? [{ name: other, line: index + 1 }] : [];
  });
  builder.manifest = { provides: [name], dependencies };
  builder.package = { name, description: text.match(/\.summary\s*=\s*["']([^"'\n]+)["']/)?.[1], entryPoints: [] };
};
