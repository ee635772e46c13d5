// Copies the tree-sitter grammars that src/languages/ loads.
import { copyFileSync } from "node:fs";

const GRAMMARS = {
  c: "tree-sitter-c/tree-sitter-c.wasm",
  cpp: "tree-sitter-cpp/tree-sitter-cpp.wasm",
  csharp: "tree-sitter-c-sharp/tree-sitter-c_sharp.wasm",
  dart: "@repomix/tree-sitter-wasms/out/tree-sitter-dart.wasm",
  go: "tree-sitter-go/tree-sitter-go.wasm",
  java: "tree-sitter-java/tree-sitter-java.wasm",
  php: "tree-sitter-php/tree-sitter-php.wasm",
  ruby: "tree-sitter-ruby/tree-sitter-ruby.wasm",
  rust: "tree-sitter-rust/tree-sitter-rust.wasm",
  swift: "@repomix/tree-sitter-wasms/out/tree-sitter-swift.wasm",
};

export default function copyGrammars(assets) {
  for (const [name, file] of Object.entries(GRAMMARS)) copyFileSync(`node_modules/${file}`, `${assets}/${name}.wasm`);
  return Object.values(GRAMMARS).map((file) => `node_modules/${file}`);
}
