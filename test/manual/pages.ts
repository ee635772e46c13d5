import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));

export const PAGES = ["README.md", ...readdirSync(path.join(PROJECT, "docs")).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith(".md"),
);

export const textOf = (page) => readFileSync(path.resolve(PROJECT, page), "utf8");

export function blocksOf(page, language) {
  const fenced = new RegExp(`^ *\`\`\`${language}\\n([^]*?)^ *\`\`\`$`, "gm");
  return [...textOf(page).matchAll(fenced)].map(([, block]) => block);
}

/** The arguments of each `loregate` command in a shell block, up to a comment or a pipe. */
export function commandsIn(block) {
  const lines = block.replaceAll("\\\n", "").matchAll(/^ *(?:\$ )?(?:\w+=\S+ )*loregate (.*)$/gm);
  return [...lines].map(([, line]) => {
    const words = line.match(/'[^']*'|"[^"]*"|\S+/g);
    const end = words.findIndex((word) => /^(#|\||&&|>|<)$/.test(word));
    return words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/^(['"])(.*)\1$/, "$2"));
  });
}
