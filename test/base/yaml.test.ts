import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { editSettings } from "../../src/base/settings/edit.ts";
import { loadSettings } from "../../src/base/settings/load.ts";
import { nodesAlong, yamlNodes } from "../../src/base/yaml.ts";
import { tempFolder, writeFiles } from "../support/workspace.ts";

const homeWith = (text) => openHome(writeFiles(tempFolder(), { "loregate.yaml": text }));

test("each key and value knows its place, in every document", () => {
  const text =
    'a: 1\n---\nweb: # note\n  empty:\n  env:\n    - { name: "PORT", value: 80 }\n    - B=2 # two\n\n# end\n';
  const [, second] = yamlNodes(text);
  const written = (...keys) => {
    const { key, start, end } = nodesAlong(second, keys).at(-1);
    return [key && text.slice(key.start, key.end), text.slice(start, end)];
  };
  expect(written("web", "empty")).toEqual(["empty", ""]);
  expect(written("web", "env")).toEqual(["env", '- { name: "PORT", value: 80 }\n    - B=2']);
  expect(written("web", "env", 0, "name")).toEqual(["name", '"PORT"']);
  expect(written("web", "env", 1)).toEqual([undefined, "B=2"]);
});

test.each([
  "",
  "# only this",
  "---\n# only this\n",
  "{}",
  '{"embedder":{"provider":"none"}}',
  '{\n  "repos": ["/a"], # one\n  "wiki": {}\n}\n',
  "{ repos: , wiki: null }",
  "repos:\nwiki: # two\n",
  "repos: [] # one\nwiki: ~\n",
  "repos: [/a, /b,] # one\nwiki: { language: ko }",
  "repos:\n- /a # one\n# two\n- path: /b\n  name: b # three\n\n# four\nwiki:\n    language: ko\n",
  "  repos: &all # one\n    -   '/a'\n  wiki:\n    include:\n      - /w\n...\n",
  "repos:\n  -\n    path: /a\nexclude:\n  - >-\n    long\n",
])("lists are edited in %j, and all else stays", async (text) => {
  const home = homeWith(text);
  const before = loadSettings(home);
  const odd = "/it's: a #path, [really]";
  await editSettings(home, (lists) => {
    for (const item of ["/first", odd, "/last"]) lists.append(["repos"], item);
    lists.append(["wiki", "include"], odd);
    lists.replace(["repos"], before.repos.length + 2, { path: "/moved", name: "last" });
    for (let left = before.repos.length; left >= 0; left--) lists.remove(["repos"], 0);
  });
  expect(loadSettings(home)).toEqual({
    ...before,
    repos: [{ path: odd }, { path: "/moved", name: "last" }],
    wiki: { ...before.wiki, include: [...before.wiki.include, odd] },
  });
  const after = readFileSync(home.settingsFile, "utf8");
  for (const comment of text.match(/# \w+/g) ?? []) expect(after).toContain(comment);
});

test("a list that is an alias is left to its author", async () => {
  const home = homeWith("exclude: &same [/a]\nrepos: *same\n");
  await expect(editSettings(home, (lists) => lists.append(["repos"], "/b"))).rejects.toThrow("alias");
});

test("a password of digits stays as it is written", () => {
  expect(loadSettings(homeWith("writer: { api_key: 0123 }")).writer.api_key).toBe("0123");
});
