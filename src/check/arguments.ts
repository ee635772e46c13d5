// Calls that fitted a function before the change, and do not fit it now.
import { groupBy } from "../base/collections.ts";
import { type GraphNode, placeOf } from "../graph/model.ts";
import { stepFrom } from "../graph/neighbors.ts";
import { type CodeSymbol, type Expression, Flag, LAST_ARGUMENT, Op, Use } from "../languages/code.ts";
import { CALLABLE_KINDS, type Definition, type FileFacts } from "../languages/facts.ts";
import { languageFor } from "../languages/registry.ts";
import { isMaintained, type Problem } from "./problem.ts";
import type { Version, Versions } from "./versions.ts";
import type { Comparison } from "./worlds.ts";

interface Signature {
  definition: Definition;
  names: readonly string[];
  required: number;
  isVariadic: boolean;
}

interface Arguments {
  positional: number;
  named: string[];
}

export async function misfitCalls(comparison: Comparison): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const versions of comparison.changed.values()) {
    const before = signaturesIn(versions.before);
    const after = signaturesIn(versions.after);
    const shape = (signatures: Signature[]) =>
      JSON.stringify(signatures.map((one) => ({ ...one, definition: undefined })));
    for (const [name, now] of after) {
      const old = before.get(name);
      if (old && shape(old) !== shape(now)) problems.push(...(await misfitsOf(comparison, versions, old, now)));
    }
  }
  return problems;
}

/** By qualified name, which overloads share. */
function signaturesIn(version: Version | undefined): Map<string, Signature[]> {
  const { code, definitions = [] } = version?.facts ?? {};
  const signatures = (code?.symbols ?? []).flatMap((symbol: CodeSymbol): Signature[] => {
    const { parameterNames: names = [], optional = 0, flags = 0 } = symbol;
    const definition = definitions[symbol.definition ?? -1];
    // A decorator may call the function in any way that it likes.
    const isWrapped =
      symbol.decorators?.length && !version?.lines[(definition?.line ?? 1) - 2]?.match(/@(\w+method|[A-Z])|^\s*#?\[/);
    if (!definition || !CALLABLE_KINDS.has(definition.kind) || symbol.signatures || isWrapped) return [];
    if (flags & (Flag.getter | Flag.extension | Flag.inheritsDefaults)) return [];
    return [{ definition, names, required: names.length - optional, isVariadic: (flags & Flag.variadic) !== 0 }];
  });
  return groupBy(signatures, ({ definition }) => definition.qualifiedName);
}

async function misfitsOf(
  comparison: Comparison,
  versions: Versions,
  old: Signature[],
  now: Signature[],
): Promise<Problem[]> {
  const { reading, after } = comparison;
  const [{ definition }] = now as [Signature];
  const { file, path } = versions;
  const nodes = file
    ? reading.catalog.symbolsIn(file).filter((node) => node.qualifiedName === definition.qualifiedName)
    : [];
  const callers = (await stepFrom(reading, nodes, "in", ["calls"]))
    .map(({ source }) => source.file)
    .filter(isMaintained);
  const keys = new Set([...now.map((one) => one.definition.key), ...classKeys(nodes, definition)]);
  const isLoose = languageFor(path)?.looseArguments === true;
  const body = versions.after?.lines.slice(definition.line, definition.lastLine).join("\n") ?? "";
  const signatures = isLoose ? now.map((one) => withTestedOptional(one, old, body)) : now;

  return [...new Set(callers.map((caller) => caller.path))].flatMap((caller) => {
    const facts = after.facts(caller);
    if (!facts || isIndexBehindOn(comparison, caller)) return [];
    const byLine = groupBy(
      after.links(caller).edges.filter(({ kind }) => kind === "calls"),
      ({ line }) => line,
    );
    return [...byLine].flatMap(([line, edges]): Problem[] => {
      const ours = edges.filter(({ toPath, toKey }) => toPath === path && keys.has(toKey));
      const [edge] = ours;
      const name = edge && after.definition(path, edge.toKey)?.name;
      const isRival = (other: (typeof edges)[number]) =>
        !ours.includes(other) && after.definition(other.toPath, other.toKey)?.name === name;
      if (!name || edges.some(isRival) || (now.length === 1 && ours.every(({ possible }) => possible))) return [];
      const [call, ...others] = callsOn(facts, line, name);
      if (!call || others.length > 0 || !old.some((one) => misfit(one, call) === undefined)) return [];
      const reasons = signatures.map((one) => misfit(one, call));
      if (reasons.includes(undefined)) return [];
      const message = `This call ${reasons[0]}: \`${definition.qualifiedName}\` now takes (${signatures[0]?.names.join(", ")}).`;
      return [{ at: placeOf(caller, line), cause: placeOf(path, definition.line), message }];
    });
  });
}

function isIndexBehindOn({ reading, after, changed }: Comparison, path: string): boolean {
  if (changed.has(path)) return false;
  // Only reading a file shows that it has changed.
  after.lines(path);
  return reading.caveats.changedFiles.has(path);
}

/** A call of a class runs its constructor. */
function classKeys(nodes: readonly GraphNode[], { kind, parent }: Definition): number[] {
  return kind === "constructor" && nodes.length > 0 ? [parent] : [];
}

/** Where any argument may be left out, a new last parameter is optional if the body asks whether it was given. */
function withTestedOptional(signature: Signature, old: readonly Signature[], body: string): Signature {
  const isTested = (name: string) =>
    !/^\w+$/.test(name) ||
    new RegExp(String.raw`(if ?\(|!|typeof |&& |\|\| )${name}\b|\b${name} ?(\?|\|\||&&|[!=]=)`).test(body);
  let { required } = signature;
  while (required > (old[0]?.required ?? 0) && isTested(signature.names[required - 1] ?? "")) required--;
  return { ...signature, required };
}

/** The calls of that name on a line, unless one spreads its arguments or passes the receiver among them. */
function callsOn({ code }: FileFacts, line: number, name: string): (Arguments | undefined)[] {
  const calls: (Arguments | undefined)[] = [];
  const at = (id: number) => code?.expressions[id] as Expression;
  for (let use = 0; code && use < code.uses.length; use += 4) {
    if (code.uses[use] !== Use.calls || code.uses[use + 3] !== line) continue;
    const [, calleeId, ...ids] = at(code.uses[use + 1] as number) as [Op, number, ...number[]];
    let callee = at(calleeId);
    while (callee[0] === Op.index || callee[0] === Op.select) callee = at(callee[1]);
    if ((callee[0] !== Op.name && callee[0] !== Op.member) || callee[1].replace(/`\d+$/, "") !== name) continue;
    const labels = ids.map(at).flatMap((argument) => (argument[0] === Op.named ? argument[1] : []));
    const isOpaque =
      labels.includes("*") || labels.includes(LAST_ARGUMENT) || (name === "__init__" && at(ids[0] ?? 0)[0] === Op.self);
    calls.push(isOpaque ? undefined : { positional: ids.length - labels.length, named: labels });
  }
  return calls;
}

function misfit({ names, required, isVariadic }: Signature, { positional, named }: Arguments): string | undefined {
  const unknown = named.find((name) => !names.includes(name));
  if (unknown !== undefined && !isVariadic) return `passes \`${unknown}\`, which is no parameter`;
  if (positional + named.length > names.length && !isVariadic) return "has too many arguments";
  // Which parameters are optional is not kept, and they need not be the last.
  return positional + named.length < required ? "lacks an argument" : undefined;
}
