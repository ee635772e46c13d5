import fc from "fast-check";

/** The versions that each file may take; null is deleted. The first is the start. */
const VERSIONS = {
  "lib/pyproject.toml": ['[project]\nname = "lib"\n', '[project]\nname = "other"\n', null],
  "lib/lib/__init__.py": ["from .a import f, Base\n", "from .a import *\n", "from .c import g as f\n", "", null],
  "lib/lib/a.py": [
    "def f():\n    return Base()\n\nclass Base:\n    def run(self): pass\n",
    "# moved down\n\nclass Base:\n    def stop(self): pass\n    def run(self): pass\n\ndef f() -> Base:\n    pass\n",
    "from .c import Other as Base\n\ndef f() -> Base: ...\n",
    "def f(:\n",
    null,
  ],
  "lib/lib/c.py": ["def g(): pass\n\nclass Other:\n    def run(self): pass\n", "from .a import f as g\n", null],
  "app/b.py": [
    "import lib\nfrom lib import f, Base\n\nclass Sub(Base):\n    def run(self):\n        f().run()\n        lib.a.f()\n",
    "from lib import f\n\ndef main():\n    f()\n",
  ],
  "app/lib.py": [null, "def f(): pass\n"],
  "app/.gitignore": [null, "lib.py\n"],
  "lib/package.json": ['{"name": "lib", "main": "index.ts"}', '{"name": "lib", "main": "k.ts"}', "{broken", null],
  "lib/index.ts": [
    'export * from "./k";\n',
    'export { K as default, make } from "./k";\n',
    "export function make() {}\n",
  ],
  "lib/k.ts": [
    "export class K { go() {} }\nexport function make(): K { return new K(); }\n",
    "export const make = () => new K();\n\nexport class K {\n  go() {}\n}\n",
    null,
  ],
  "app/use.ts": ['import { make } from "lib";\nexport function use() { make().go(); }\n', null],
  "app/docs/adr/0001-f.md": ["# 1. Keep `Sub`\n\n## Status\n\nAccepted\n\n## Decision\n\n`Sub.run` stays.\n", null],
};
export const START = Object.fromEntries(Object.entries(VERSIONS).map(([file, [first]]) => [file, first]));
export const edit = fc
  .constantFrom(...Object.keys(VERSIONS))
  .chain((file) => fc.constantFrom(...VERSIONS[file]).map((text) => ({ [file]: text })));

export function everythingKnown(ask) {
  const calls = [
    ...Object.keys(VERSIONS).flatMap((target) => [
      ["graph_get_symbol", { target }],
      ["graph_neighbors", { target, direction: "both" }],
    ]),
    ...["app", "lib"].map((module_id) => ["wiki_get_module", { module_id, depth: "full" }]),
    ["graph_impact", { target: "Base" }],
    ["rag_search", { query: "run make Base" }],
  ];
  return Promise.all(calls.map(([tool, args]) => ask(tool, args)));
}
