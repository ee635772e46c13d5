// Compresses the tree-sitter grammars that src/languages/ loads, to a tenth of their 20 MB.
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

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

export default function writeGrammars(assets) {
  for (const [name, file] of Object.entries(GRAMMARS))
    writeFileSync(`${assets}/${name}.wasm.gz`, gzipSync(readFileSync(`node_modules/${file}`)));
  return Object.values(GRAMMARS).map((file) => `node_modules/${file}`);
}
