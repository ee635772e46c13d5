// Prints the calls that the TypeScript compiler resolves, as the table that compare-calls.ts reads.
// Usage: node calls.mjs REPOSITORY TOOLS [FOLDER…], where TOOLS is a folder with `npm install typescript@5`.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import path from "node:path";

const [repository, tools, ...folders] = process.argv.slice(2);
const root = path.resolve(repository);
const ts = createRequire(path.resolve(tools, "package.json"))("typescript");

const files = execFileSync("git", ["ls-files", "-z", ...folders], { cwd: root, encoding: "utf8" })
  .split("\0")
  .filter((file) => /\.[cm]?[jt]sx?$/.test(file) && !/(^|\/)fixtures\//.test(file))
  .map((file) => path.join(root, file))
  .filter((file) => !/\.d\.[cm]?ts$/.test(file));
const { config = {} } = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile);
const options = {
  ...ts.parseJsonConfigFileContent(config, ts.sys, root).options,
  allowJs: true,
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
};
// A declaration file stands in for JavaScript beside it. Without it, the compiler follows a call to the code that runs.
const isStandIn = (file) => /\.d\.[cm]?ts$/.test(file) && file.startsWith(root) && !file.includes("node_modules");
const host = { ...ts.createCompilerHost(options), fileExists: (file) => !isStandIn(file) && ts.sys.fileExists(file) };
const program = ts.createProgram(files, options, host);
const checker = program.getTypeChecker();

function place(node) {
  const file = node.getSourceFile();
  return `${path.relative(root, file.fileName)}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}

function calleeOf(node) {
  if (ts.isCallOrNewExpression(node) || ts.isDecorator(node)) return node.expression;
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  return ts.isJsxOpeningLikeElement(node) && !/^[a-z][\w-]*$/.test(node.tagName.getText()) ? node.tagName : undefined;
}

function isCallable(declaration) {
  const { parent, initializer } = declaration;
  const value = ts.isBinaryExpression(parent) && parent.left === declaration ? parent.right : initializer;
  const node = value && !ts.isParameter(declaration) && !ts.isBindingElement(declaration) ? value : declaration;
  return ts.isClassLike(node) || (ts.isFunctionLike(node) && !ts.isAccessor(node));
}

/** The name and place of a callee's definition; "?" for a value of type any, a variable, or several definitions. */
function definitionOf(name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  const own = declarations.filter((declaration) => {
    const { fileName } = declaration.getSourceFile();
    return fileName.startsWith(root) && !fileName.includes("node_modules");
  });
  if (declarations.length > 0 && own.length === 0) return /^(call|apply)$/.test(name.text) ? ["?"] : [name.text];
  const callable = own.filter(isCallable);
  const isOneDefinition = callable.every(({ parent }) => parent === callable[0].parent);
  if (callable.length === 0 || !isOneDefinition || own.length < declarations.length) return ["?"];
  const declaration = callable.find(({ body }) => body) ?? callable[0];
  const written = ts.getNameOfDeclaration(declaration);
  return [written?.text ?? "default", place(written ?? declaration)];
}

function visit(node) {
  let callee = calleeOf(node);
  while (callee && (ts.isNonNullExpression(callee) || ts.isParenthesizedExpression(callee))) callee = callee.expression;
  if (callee && !(ts.isDecorator(node) && ts.isCallExpression(callee))) {
    const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    console.log([place(name), ...(ts.isMemberName(name) ? definitionOf(name) : ["?"])].join("\t"));
  }
  ts.forEachChild(node, visit);
}

for (const file of files) visit(program.getSourceFile(file));
