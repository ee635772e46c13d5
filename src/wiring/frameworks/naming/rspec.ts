// What RSpec's `let`, `subject` and `described_class` hold, and what FactoryBot's factories make.
import { camelize } from "inflection";
import { isTest } from "../../../base/file-roles.ts";
import { type ExpressionId, LAST_ARGUMENT, Op, UNKNOWN } from "../../../languages/code.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../../languages/reading/drafts.ts";
import { constantNamed } from "../../../languages/ruby/names.ts";
import { callsOf, type DraftCall, entriesOf, stringOf, symbolOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { retype } from "../../toolkit/results.ts";

const FACTORIES = "ruby factory";

interface Group {
  outer: Group | undefined;
  values: Map<string, ExpressionId>;
}

const blockOf = (builder: Builder, { args }: DraftCall): SymbolDraft | undefined =>
  symbolOf(builder, entriesOf(builder, ...args).get(LAST_ARGUMENT));

/** For each call, the innermost of these calls' blocks that holds it. */
function groupsOf(
  builder: Builder,
  openers: DraftCall[],
  valuesOf: (opener: DraftCall) => Group["values"],
): Map<ExpressionId, Group> {
  const groups = new Map<ExpressionId, Group>();
  // A call is recorded after its block, so the outermost comes last.
  for (const opener of openers.toReversed()) {
    const { firstUse = 0, endOfUses = 0 } = blockOf(builder, opener) ?? {};
    const group = { outer: groups.get(opener.id), values: valuesOf(opener) };
    for (let at = firstUse; at < endOfUses; at += 4) groups.set(builder.uses[at + 1] as ExpressionId, group);
  }
  return groups;
}

const valueIn = (group: Group | undefined, name: string): ExpressionId | undefined =>
  group && (group.values.get(name) ?? valueIn(group.outer, name));

function examples(builder: Builder): void {
  const groups = groupsOf(
    builder,
    callsOf(builder, /^[fx]?(describe|context|feature)$|^shared_/),
    ({ args: [type = UNKNOWN] }) => {
      const isClass = builder.at(type)[0] === Op.name || builder.at(type)[0] === Op.member;
      return new Map(
        isClass
          ? [
              ["described_class", type],
              ["subject", builder.instance(type)],
            ]
          : [],
      );
    },
  );
  if (groups.size === 0) return;
  for (const call of callsOf(builder, /^(let|subject)!?$|^let_it_be$/)) {
    const block = blockOf(builder, call);
    const names = [stringOf(builder, call.args[0]), call.name.startsWith("subject") && "subject"];
    for (const name of names) if (name && block) groups.get(call.id)?.values.set(name, builder.union(block.inferred));
  }
  const described = new Set<ExpressionId>();
  for (const { id, name, receiver = UNKNOWN, args } of callsOf(builder, /./)) {
    const call = builder.at(id);
    if (name === "new" && described.has(receiver)) builder.expressions[id] = [Op.construct, receiver, ...args];
    const value =
      args.length === 0 && builder.at(receiver)[0] === Op.module ? valueIn(groups.get(id), name) : undefined;
    if (value === undefined || call[0] !== Op.call) continue;
    // It is called as a function without a name, which gives that value.
    const getter = builder.anonymous("function", 0);
    getter.code.value = value;
    call[1] = getter.expression;
    if (name === "described_class") described.add(id);
  }
}

function factories(builder: Builder): void {
  const definitions = callsOf(builder, /^factory$/);
  const nested = groupsOf(builder, definitions, ({ args }) => new Map([["parent", args[0] ?? UNKNOWN]]));
  for (const { id, args } of definitions) {
    const name = stringOf(builder, args[0]);
    if (!name) continue;
    const options = entriesOf(builder, ...args);
    const given = options.get("class");
    const parent = stringOf(builder, options.get("parent") ?? valueIn(nested.get(id), "parent"));
    const written = stringOf(builder, given) ?? (given ? undefined : name);
    const type = written ? constantNamed(builder, /^[A-Z:]/.test(written) ? written : camelize(written)) : given;
    builder.offer(FACTORIES, name, parent && !given ? builder.provided(FACTORIES, parent) : (type ?? UNKNOWN));
  }
}

export const rspec: NamingUnit = {
  marks: {
    ruby(builder, fileName) {
      factories(builder);
      if (!isTest(fileName)) return;
      examples(builder);
      retype(builder, callsOf(builder, /^(create|build|build_stubbed)(_list|_pair)?$/), ({ name, args }) => {
        const factory = stringOf(builder, args[0]);
        const made =
          factory && /^[a-z_]+$/.test(factory) ? builder.instance(builder.provided(FACTORIES, factory)) : UNKNOWN;
        return made && /_(list|pair)$/.test(name) ? builder.literal("Array", made) : made;
      });
    },
  },
};
