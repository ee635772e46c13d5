// The stores of Zustand, Redux Toolkit and Vuex, whose actions are picked by a selector or by a string.

import { best } from "../../../base/collections.ts";
import { type ExpressionId, Op, UNKNOWN } from "../../../languages/code.ts";
import { offerListing } from "../../../languages/keys.ts";
import type { Provider } from "../../../languages/linking/model.ts";
import { boundIn } from "../../../languages/linking/names.ts";
import { each, NOTHING } from "../../../languages/linking/values.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import { functionType } from "../../../languages/reading/typed.ts";
import {
  addCall,
  argumentsOf,
  callsOf,
  entriesOf,
  itemsOf,
  resultsOf,
  stringOf,
  symbolOf,
} from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { retype } from "../../toolkit/results.ts";

const VUEX_PARTS: Record<string, string> = {
  dispatch: "actions",
  mapActions: "actions",
  commit: "mutations",
  mapMutations: "mutations",
};

/** `create(persist((set, get) => ({ … })))` gives a hook that passes that object to a selector. */
function zustandStore(builder: Builder, given: ExpressionId | undefined): ExpressionId {
  const [wrapped] = argumentsOf(builder, given);
  if (wrapped) return zustandStore(builder, wrapped);
  const initializer = symbolOf(builder, given);
  if (!initializer) return UNKNOWN;
  const state = builder.union(initializer.inferred);
  const set = functionType(builder, [functionType(builder, [state], UNKNOWN).expression], UNKNOWN);
  initializer.code.context = functionType(
    builder,
    [set.expression, functionType(builder, [], state).expression],
    UNKNOWN,
  ).expression;
  return builder.literal("BoundStore", state);
}

function slice(builder: Builder, options: ExpressionId | undefined): ExpressionId {
  const entries = entriesOf(builder, options);
  const [actions = UNKNOWN, selectors = UNKNOWN] = [entries.get("reducers"), entries.get("selectors")];
  return actions && builder.record([builder.named("actions", actions), builder.named("selectors", selectors)]);
}

function markVuex(builder: Builder, text: string): void {
  if (/\b(actions|mutations)\b/.test(text) && /\b(commit|mutations)\b/.test(text)) {
    const held = builder.symbols.flatMap((symbol) =>
      resultsOf(symbol).map((id) => [symbol.definition?.name, id] as const),
    );
    const given = builder.expressions.flatMap((entry) =>
      entry[0] === Op.named ? [[entry[1], entry[2]] as const] : [],
    );
    for (const [part, id] of [...held, ...given]) {
      if (part !== "actions" && part !== "mutations") continue;
      for (const [name, value] of entriesOf(builder, id)) builder.offer(`vuex ${part}`, name, value);
    }
  }
  if (!/\b(dispatch|commit|mapActions|mapMutations)\(\s*['"[]/.test(text)) return;
  for (const call of callsOf(builder, /^(dispatch|commit|mapActions|mapMutations)$/)) {
    const isMap = call.name.startsWith("map");
    const module = isMap && call.args.length > 1 ? `${stringOf(builder, call.args[0])}/` : "";
    for (const name of itemsOf(builder, call.args.at(isMap ? -1 : 0)).flatMap((id) => stringOf(builder, id) ?? []))
      addCall(builder, builder.provided(`vuex ${VUEX_PARTS[call.name]}`, module + name), call);
  }
}

/** In "cart/add", the module is named like its file or folder. Without one, the caller's own file comes first. */
const vuexPart =
  (part: string): Provider =>
  (path, file, resolver) => {
    const [name = "", module] = path.split("/").reverse();
    const scopes = resolver.project.sharing(offerListing(file.path, `vuex ${part}`), name);
    const meant = best(scopes, (scope) =>
      Number(module ? scope.file.path.split(/[/.]/).includes(module) : scope.file === file),
    );
    return each(meant, (scope) => boundIn(resolver, scope, name) ?? NOTHING);
  };

export const stores: NamingUnit = {
  marks: {
    typescript(builder, _, text) {
      if (/["']zustand\b/.test(text))
        retype(builder, callsOf(builder, /^create(Store|WithEqualityFn)?$/), ({ args }) =>
          zustandStore(builder, args[0]),
        );
      if (text.includes("createSlice"))
        retype(builder, callsOf(builder, /^createSlice$/), ({ args }) => slice(builder, args[0]));
      markVuex(builder, text);
    },
  },
  provides: { "vuex actions": vuexPart("actions"), "vuex mutations": vuexPart("mutations") },
  adds: {
    typescript: {
      library: { BoundStore: { "()": "(0) Either<R,0>", getState: "0", "subscribe setState": "(0)" } },
    },
  },
};
