// Django, Flask, Starlette and Jinja itself: what renders a template, and the filters, tags and globals that code registers.
import { type ExpressionId, Op, UNKNOWN } from "../../../languages/code.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../../languages/reading/drafts.ts";
import { FILTER, FUNCTION } from "../../../languages/templates/topics.ts";
import { argumentsOf, callsOf, entriesOf, nameOf, resultsOf, stringOf, stringsOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { addRendering, namesIn, storedBy } from "../../toolkit/rendering.ts";
import { GLOBALS } from "./templates.ts";

const SIGNS = /[tT]emplate|\brender|jinja/;
const TEMPLATE_FILE = /^[\w@./-]+\.(html?|j2|jinja2?|djhtml|tmpl|tpl)$/;
const RENDERS = /[tT]emplate|render|^as_view$/;
const NOT_RENDERING =
  /^(open|join|Path|joinpath|path|re_path|route|get|post|endswith|startswith|redirect|send_\w+|assert(?!Template)\w*)$/;
const REGISTERS_FILTER = /^(filter|(add_)?(app_)?template_(filter|test))$/;
const REGISTERS_FUNCTION = /^(tag|simple_tag|simple_block_tag|inclusion_tag|(add_)?(app_)?template_global)$/;

export const pythonTemplates: NamingUnit = {
  marks: {
    python(builder, _, text) {
      if (builder.language.isRendered || !SIGNS.test(text)) return;
      // A view may pass the name to a helper beside it.
      const own = new Set(builder.symbols.map(({ definition }) => definition?.name));
      for (const call of callsOf(builder, /./)) {
        if (!(RENDERS.test(call.name) || own.has(call.name)) || NOT_RENDERING.test(call.name)) continue;
        const options = entriesOf(builder, ...call.args.filter((id) => builder.at(id)[0] === Op.named));
        const written = [
          ...call.args.slice(0, 3),
          options.get("template_name"),
          options.get("name"),
          options.get("template"),
        ];
        const objects = [
          ...call.args.filter((id) => builder.at(id)[0] !== Op.string),
          ...["context", "*", "**"].flatMap((key) => options.get(key) ?? []),
        ];
        for (const name of written.flatMap((id) => namesIn(builder, id)).filter((one) => TEMPLATE_FILE.test(one))) {
          const keyed = objects.filter(
            (id) =>
              [Op.named, Op.record, Op.union].includes(builder.at(id)[0]) ||
              (builder.at(id)[0] === Op.call && id !== call.args[0]),
          );
          addRendering(builder, { name, data: builder.record([...keyed, ...storedBy(builder, call.owner)]) }, call);
        }
      }
      for (const symbol of builder.symbols) {
        if (symbol.kind === "field" && /template(_name)?$/.test(symbol.definition?.name ?? ""))
          viewClass(builder, symbol);
        for (const decorator of symbol.code.decorators ?? []) decorated(builder, symbol, decorator);
      }
      for (const { name, args, receiver } of callsOf(builder, /filter$|tag$|global$|^update$/)) {
        const holder = nameOf(builder, receiver);
        const [given, value] = stringOf(builder, args[0])
          ? [stringOf(builder, args[0]), args[1]]
          : [stringOf(builder, args[1]) ?? nameOf(builder, args[0]), args[0]];
        if (name === "update")
          for (const [key, held] of entriesOf(builder, ...args)) registerIn(builder, holder, key, held);
        else if (given && value && (holder === "register" || name.startsWith("add_")))
          register(builder, name, given, value);
      }
      for (const { owner, key, value } of builder.stores) registerIn(builder, nameOf(builder, owner), key, value);
    },
  },
};

function register(builder: Builder, how: string, name: string, value: ExpressionId): void {
  if (REGISTERS_FILTER.test(how)) builder.offer(FILTER, name, value);
  if (REGISTERS_FUNCTION.test(how)) builder.offer(FUNCTION, name, value);
}

/** `env.filters["money"] = money` */
function registerIn(builder: Builder, table: string, name: string, value: ExpressionId): void {
  if (table === "filters" || table === "tests") builder.offer(FILTER, name, value);
  if (table === "globals") builder.offer(GLOBALS, "all", builder.record([builder.named(name, value)]));
}

function decorated(builder: Builder, symbol: SymbolDraft, decorator: ExpressionId): void {
  const { definition, expression, index } = symbol;
  const how = nameOf(builder, decorator);
  const args = argumentsOf(builder, decorator);
  const first = stringOf(builder, args[0]);
  if (!definition) return;
  if (/^(app_)?context_processor$/.test(how)) builder.offer(GLOBALS, "all", builder.call(expression, [], 0));
  if (how === "inclusion_tag" && first)
    addRendering(
      builder,
      { name: first, data: builder.union(resultsOf(symbol)) },
      { line: definition.line, owner: index },
    );
  const renamed =
    stringOf(builder, entriesOf(builder, ...args).get("name")) ?? (how === "inclusion_tag" ? undefined : first);
  register(builder, how, renamed ?? definition.name, expression);
}

/** A view with `template_name` shows its `model`, and whatever its methods put into the context. */
function viewClass(builder: Builder, field: SymbolDraft): void {
  const { parent, line = 0 } = field.definition ?? {};
  const view = builder.symbols.find(({ key }) => key === parent);
  const members = builder.symbols.filter(({ definition }) => definition?.parent === parent);
  const setting = (name: string) =>
    resultsOf(members.find(({ definition }) => definition?.name === name))[0] ?? UNKNOWN;
  const item = builder.instance(setting("model"));
  const list = builder.literal("list", item);
  const model = nameOf(builder, setting("model")).toLowerCase();
  const isList = view?.code.bases?.some((base) => nameOf(builder, base).includes("List"));
  const shown = [
    ["object", item],
    [model, item],
    ["object_list", list],
    ["page_obj", list],
    [`${model}_list`, list],
    [stringOf(builder, setting("context_object_name")) ?? "", isList ? list : item],
    ["view", builder.instance(view?.expression ?? UNKNOWN)],
  ] as const;
  const data = builder.record([
    ...shown.flatMap(([name, value]) => (name && (item || name === "view") ? builder.named(name, value) : [])),
    ...members.flatMap(({ index }) => storedBy(builder, index)),
  ]);
  for (const name of stringsOf(builder, resultsOf(field)[0]))
    if (TEMPLATE_FILE.test(name)) addRendering(builder, { name, data }, { line, owner: view?.index ?? -1 });
}
