// Vue and Pinia: what `this` holds, and what an application registers for all of its components.
import { type ExpressionId, Flag, Op, UNKNOWN, Use } from "../../../languages/code.ts";
import { camelCase, pascalCase } from "../../../languages/components/names.ts";
import { offered } from "../../../languages/linking/conventions.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import { argumentsOf, callsOf, entriesOf, itemsOf, nameOf, stringOf, symbolOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { OptionObject } from "../../toolkit/option-objects.ts";

const GLOBAL = "vue global";
const APPLICATION = "vue application";
const SIGNS = /\b(?:methods|computed|mixins)\s*:|["']vue["']|\bdefineStore\b|\.(?:component|directive|mixin)\(/;
const GLOBAL_PROPERTY = /\b(?:globalProperties|Vue\.prototype)\.([\w$]+)\s*=\s*([\w$]+)\s*(?:;|$)/gm;
/** The name that a template knows a registered thing by. */
const SPELLINGS: Record<string, (name: string) => string> = {
  component: pascalCase,
  directive: (name) => `v${pascalCase(name)}`,
  filter: camelCase,
};

export const vue: NamingUnit = {
  marks: {
    typescript(builder, _, text) {
      const isComponent = builder.language.name === "vue";
      if (!isComponent && !SIGNS.test(text)) return;
      const lines = text.split("\n");
      const own = isComponent ? builder.symbols.find(({ kind }) => kind === "component")?.inferred[0] : undefined;
      for (let id = 1, end = builder.expressions.length; id < end; id++) {
        if (id === own || hasOptions(builder, id))
          joinOptions(builder, new OptionObject(builder, lines, id), id === own);
      }
      for (const { args } of callsOf(builder, /^defineStore$/)) {
        const store = new OptionObject(builder, lines, args.at(-1) ?? UNKNOWN);
        store.fields("state");
        store.lift("getters", Flag.getter);
        store.lift("actions");
      }
      for (const { inferred } of builder.symbols) {
        if (inferred[0] && nameOf(builder, inferred[0]) === "defineAsyncComponent")
          inferred[0] = loaded(builder, inferred[0]);
      }
      register(builder, text);
    },
  },
  unboundName(name, file, resolver) {
    const found = file.language.name === "vue" ? offered(resolver, GLOBAL, name, file) : [];
    return found.length > 0 ? found : undefined;
  },
};

function hasOptions(builder: Builder, id: ExpressionId): boolean {
  if (builder.at(id)[0] !== Op.record) return false;
  const options = entriesOf(builder, id);
  const holds = (option: string, op: Op) => builder.at(options.get(option) ?? UNKNOWN)[0] === op;
  const hasFunctions = (option: string) =>
    [...entriesOf(builder, options.get(option)).values()].some((value) => symbolOf(builder, value));
  const hasState = holds("data", Op.symbol) && (options.has("created") || options.has("mounted"));
  return hasFunctions("methods") || hasFunctions("computed") || holds("mixins", Op.tuple) || hasState;
}

function joinOptions(builder: Builder, object: OptionObject, isComponent: boolean): void {
  const { options, members } = object;
  const resultOf = (id: ExpressionId) => builder.call(id, [], 0);
  // A mixin that took in the global mixins would take in itself.
  if (isComponent) members.splice(1, 0, builder.provided(APPLICATION, "mixins"));
  members.push(builder.named("$root", builder.provided(APPLICATION, "root")));
  for (const base of [...itemsOf(builder, options.get("extends")), ...itemsOf(builder, options.get("mixins"))])
    members.push(builder.union([base, resultOf(base)]));
  for (const [kind, spelling] of Object.entries(SPELLINGS)) {
    for (const [name, value] of entriesOf(builder, options.get(`${kind}s`)))
      members.push(builder.named(spelling(name), kind === "component" ? loaded(builder, value) : value));
  }
  const props = object.fields("props", (prop) => builder.instance(entriesOf(builder, prop).get("type") ?? prop));
  if (props.length > 0) declareProps(builder, object, props);
  object.fields("data");
  object.lift("computed", Flag.getter);
  object.lift("methods");
  const setup = options.get("setup");
  if (setup) members.push(resultOf(setup));
  for (const [name, watcher] of entriesOf(builder, options.get("watch"))) {
    const handler = symbolOf(builder, entriesOf(builder, watcher).get("handler") ?? watcher);
    object.share(watcher);
    if (!handler?.definition) continue;
    const watched = builder.member(object.id, name.split(".")[0] as string);
    builder.uses.push(Use.references, watched, handler.index, handler.definition.line);
  }
  object.share(options.get("watch") ?? UNKNOWN);
}

/** `defineProps` gives back the object that it is passed, which then has to hold the fields. */
function declareProps(builder: Builder, { options, members }: OptionObject, props: ExpressionId[]): void {
  members.push(builder.named("$props", builder.record(props)));
  const written = builder.at(options.get("props") ?? UNKNOWN);
  written.splice(0, written.length, Op.record, ...props);
}

/** The component that `() => import("./Card.vue")` loads, with or without `defineAsyncComponent` around it. */
function loaded(builder: Builder, id: ExpressionId): ExpressionId {
  const [given = id] = nameOf(builder, id) === "defineAsyncComponent" ? argumentsOf(builder, id) : [];
  const loader = entriesOf(builder, given).get("loader") ?? given;
  if (!symbolOf(builder, loader)) return id;
  return builder.member(builder.operator("await", builder.call(loader, [], 0)), "default");
}

function register(builder: Builder, text: string): void {
  for (const { name, args, receiver } of callsOf(
    builder,
    /^(component|directive|filter|mixin|createApp|createSSRApp|Vue)$/,
  )) {
    const [first = UNKNOWN, second = UNKNOWN] = args;
    const given = stringOf(builder, first);
    const spelling = SPELLINGS[name];
    if (name === "mixin") builder.offer(APPLICATION, "mixins", first);
    else if (!spelling) builder.offer(APPLICATION, "root", first);
    else if (given && receiver)
      builder.offer(GLOBAL, spelling(given), name === "component" ? loaded(builder, second) : second);
  }
  for (const [, name = "", value = ""] of text.matchAll(GLOBAL_PROPERTY))
    builder.offer(APPLICATION, "mixins", builder.record([builder.named(name, builder.name(value))]));
}
