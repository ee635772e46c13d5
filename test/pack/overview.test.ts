import path from "node:path";
import { expect, test } from "vitest";
import { call, loregate } from "../support/cli.ts";
import { makeHome, tempFolder, writeFiles } from "../support/workspace.ts";

const NAMES = Array.from({ length: 22 }, (_, n) => `service${n}`);

function filesOf(name, index) {
  const uses = index > 0 ? `"${NAMES[index - 1]}"` : "";
  const exported = Array.from(
    { length: 12 },
    (_, n) => `def ${name}_step_${n}(order):\n    """Does step ${n} of ${name}, ${"slowly and ".repeat(12)}well."""\n`,
  );
  return {
    "pyproject.toml": `[project]\nname = "${name}"\ndependencies = [${uses}]\n`,
    "README.md": `# ${name}\n\nLooks after aisle ${index} of the warehouse. ${`It has a long story about ${name}. `.repeat(30)}\n`,
    [`${name}/__init__.py`]: exported.join("\n\n"),
  };
}

test("an overview of 22 repositories has each one's purpose and dependencies, within the default budget and a tight one", async () => {
  const [home, folder] = [makeHome(), tempFolder()];
  await loregate(
    home,
    "index",
    ...NAMES.map((name, index) => writeFiles(path.join(folder, name), filesOf(name, index))),
  );
  for (const max_tokens of [undefined, 4000]) {
    const { sections, meta } = await call(home, "context_pack", { intent: "overview", max_tokens });
    expect(meta.tokens_estimate).toBeLessThanOrEqual(max_tokens ?? 10_000);
    for (const [index, name] of NAMES.entries()) {
      expect(sections.find(({ title }) => title === name).content).toContain(`Looks after aisle ${index} `);
      if (index > 0)
        expect(sections.find(({ kind }) => kind === "graph").content).toContain(
          `${name} depends on ${NAMES[index - 1]}`,
        );
    }
  }
});
