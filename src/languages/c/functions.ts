// Which bodies a call in C or C++ may reach, and which methods those outside their class override.
import { Flag, Op } from "../code.ts";
import type { LinkedEdge } from "../facts.ts";
import { nearestCopies } from "../linking/copies.ts";
import { declaredIn } from "../linking/members.ts";
import type { Arguments, LinkedSymbol, Resolver, SourceFile, Values } from "../linking/model.ts";
import { boundIn } from "../linking/names.ts";
import { isFunction, isFunctionReference, NOTHING, parameterCount } from "../linking/values.ts";
import { filesSeenFrom, isHeader } from "./includes.ts";

export const CONSTRUCTOR = "constructor()";
/** A project defines these for the platforms that lack them, so a call may well reach the system's own. */
const OF_THE_SYSTEM =
  /^(v?(sn|as|d)printf|str(l(cpy|cat)|n?dup|nlen|sep|n?casecmp|casestr|tok_r|error_r|ptime|to[a-z]{1,3})|mem(cpy|move|set|mem|rchr)|([mc]|re)alloc|free|reallocarray|get(line|delim|opt(_long)?|timeofday|addrinfo)|(un)?setenv|inet_(ntop|pton|aton)|clock_gettime|mk[sd]temp|(scan|open|read|close)dir|realpath|poll|mmap|munmap|u?sleep|nanosleep|(pthread|sem|epoll)_\w+)$/;

const functionsIn = (values: Values): LinkedSymbol[] => values.filter(isFunctionReference).map(({ symbol }) => symbol);

export function reachableCallees(callees: Values, { file, ids }: Arguments, resolver: Resolver): Values {
  const visible = callees.filter((callee) => {
    if (callee.kind !== "symbol" || callee.receiver || callee.symbol.file === file) return true;
    const { path } = callee.symbol.file;
    // The linker joins source files, but what a header holds has to be included.
    return (
      !isHeader(path) ||
      (isHeader(file.path) && callee.symbol.kind !== "macro") ||
      filesSeenFrom(file, resolver).has(path)
    );
  });
  const functions = functionsIn(visible);
  const isSpread = ids.some((id) => file.code.expressions[id]?.[0] === Op.named);
  const defaulted = functions.filter((symbol) => {
    const { optional = 0 } = resolver.project.header(symbol);
    return (
      (symbol.anonymous || optional < parameterCount(resolver, symbol)) &&
      ids.length + optional >= parameterCount(resolver, symbol)
    );
  });
  const fits = (symbol: LinkedSymbol) => {
    const arity = parameterCount(resolver, symbol);
    if (isSpread || ids.length >= arity - (symbol.flags & Flag.variadic ? 1 : 0)) return true;
    return defaulted.some((prototype) => parameterCount(resolver, prototype) === arity);
  };
  const bodies = functions.filter((symbol) => !symbol.anonymous && fits(symbol));
  const reached = visible.filter((it) => it.kind !== "symbol" || !isFunction(it.symbol) || bodies.includes(it.symbol));
  const [first] = bodies;
  if (first && first.file !== file && first.kind === "function" && OF_THE_SYSTEM.test(first.name)) return NOTHING;
  // C has no overloads, so namesakes are one function, written for several platforms or programs.
  return file.path.endsWith(".c") ? nearestCopies(reached, { file, ids }, resolver) : reached;
}

export function overridesOutsideClasses(file: SourceFile, resolver: Resolver): LinkedEdge[] {
  const edges: LinkedEdge[] = [];
  for (const scope of file.scopes.filter(({ data }) => data.kind === "extension")) {
    const bases = resolver.self(scope).flatMap((self) => resolver.lineage(self).slice(1));
    for (const name of bases.length > 0 ? scope.bindings.keys() : []) {
      const [method] = functionsIn(boundIn(resolver, scope, name) ?? NOTHING);
      if (method?.kind !== "method") continue;
      const overridden = bases
        .flatMap((base) =>
          base.kind === "instance" ? functionsIn(declaredIn(resolver, base, file.language, name)) : [],
        )
        .find((other) => !other.anonymous && parameterCount(resolver, other) === parameterCount(resolver, method));
      const line = file.facts.definitions[file.code.symbols[method.index]?.definition ?? -1]?.line ?? 1;
      if (overridden)
        edges.push({ kind: "overrides", from: method.key, line, toPath: overridden.file.path, toKey: overridden.key });
    }
  }
  return edges;
}
