import { expect, test } from "vitest";
import { createLinker } from "../../src/languages/index.ts";
import { workspaceOf } from "./workspace.ts";

// Each holds syntax that its parser once lacked, and one call of `g` in or after it.
const RECENT = {
  "Go 1.26": ["go", 'package a\nfunc g() int { return 1 }\nfunc f() { _, _, _ = new("x"), new(g()), new([]struct{}) }'],
  "Go's generic methods": ["go", "package a\ntype S int\nfunc g() {}\nfunc (s *S) M[T any](t T) { g() }"],
  "Java 25": ["java", "import module java.base;\nclass A { static void g() {} A() { g(); super(); } }"],
  "Java's patterns": [
    "java",
    "class A { void g() {} void f(Object o) { switch (o) { case a.P(var x) -> g(); case B _, C _ -> {} } } }",
  ],
  "C# 14": [
    "cs",
    "partial class A<T> where T : allows ref struct { void g() {} public partial A(); public void operator +=(int x) { g(); } }",
  ],
  "Rust 2024": ["rs", 'unsafe extern "C" { pub safe fn h(); }\nfn g() {}\nfn f() { g() }'],
  "Python 3.15": ["py", "lazy import json\nlazy from a import b\nlazy = 1\ndef g(): ...\nt'{g()}'"],
  "PHP 8.5": [
    "php",
    '<?php function g() {}\nclass A { function __construct(final public int $a) { (void) clone($a, ["x" => g()]); } }',
  ],
  "Swift 6.2": [
    "swift",
    "func g() throws(E) {}\nnonisolated(nonsending) func `a b`(a: [3 of Int]) { do throws(E) { try g() } catch {} }",
  ],
  "C++23": [
    "cpp",
    "export module a;\nimport std;\nexport int g() { return 1; }\nstruct A { void f(this A& self) { if consteval { g(); } new A*[2]; } };",
  ],
  "Dart 3.10": ["dart", "library;\nint g(a) => 1;\nvoid f() { x = c ? .a : .b; y = [?x]; z\n  ?.c; g<int>(1_000); }"],
};

test.each(Object.entries(RECENT))("%s is read", async (_, [extension, text]) => {
  const path = `repo/main.${extension}`;
  const workspace = await workspaceOf({ [path]: `${text}\n` });
  const { problem, definitions } = workspace.facts(path);
  expect(problem).toBeUndefined();
  const { key } = definitions.find(({ name }) => name === "g");
  const calls = createLinker(workspace)
    .link(path)
    .edges.filter(({ kind, toKey }) => kind === "calls" && toKey === key);
  expect(calls).toHaveLength(1);
});
