// The views of Rails and Sinatra: which one an action or a `render` means, and what `self` is inside one.
import { camelize, singularize, underscore } from "inflection";
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../../../languages/code.ts";
import { closest, offered } from "../../../languages/linking/conventions.ts";
import type { Found, Resolver, SourceFile, Value, Values } from "../../../languages/linking/model.ts";
import { folderOf } from "../../../languages/linking/project.ts";
import { each, NOTHING } from "../../../languages/linking/values.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../../languages/reading/drafts.ts";
import { autoloaded, namespaceKey, namespaceNamed } from "../../../languages/ruby/members.ts";
import { addCall, callsOf, type DraftCall, entriesOf, nameOf, stringOf, stringsOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { addRendering, asTemplates, pathsEndingIn, sharersOf, variableOf } from "../../toolkit/rendering.ts";
import { GIVING, giving } from "../../toolkit/results.ts";

/** A name is a path below `views/`, or a last part alone, which starts with "_" for a partial. */
const VIEW = "rails view";
const HELPER = "rails helper";
/** An instance of the controller or mailer, by the folder of its views. */
const RENDERER = "rails renderer";
/** A member of `[value, the model that it is named for]`. */
const NAMED = "known or named";
const SIGNS = /partial:|Controller|Mailer|Helper|Component|\b(render|erb|helper_method)\b/;
const OWNS_VIEWS = /(Controller|Mailer)$/;
const PLACE = /^(.*\/)(?:controllers|mailers|views|helpers|components)\/(.*)$/;

export const railsViews: NamingUnit = {
  marks: {
    ruby(builder, fileName, text) {
      if (!builder.language.isRendered && !SIGNS.test(text)) return;
      if (builder.language.isRendered) nameReceivers(builder);
      const renders = callsOf(builder, /^(render|render_to_string|erb|layout|partial!|mail)$/);
      for (const call of renders) render(builder, call);
      // Turbo's first arguments name a stream or an element.
      for (const call of callsOf(builder, /^(broadcast_\w+|replace|update|append|prepend|before|after)$/)) {
        const args = call.args.filter((id) => builder.at(id)[0] === Op.named);
        if (entriesOf(builder, ...args).has("partial")) render(builder, { ...call, args });
      }
      for (const type of builder.symbols)
        if (type.kind === "class" || type.kind === "trait") viewsOf(builder, type, fileName);
      for (const { args, receiver } of callsOf(builder, /^helper_method$/)) {
        const self = builder.instance(receiver ?? UNKNOWN);
        for (const name of args.flatMap((id) => stringsOf(builder, id)))
          builder.offer(HELPER, name, builder.member(self, name, Meaning.function));
      }
    },
  },
  provides: { [VIEW]: viewsNamed },
  adds: { ruby: { library: GIVING, missingMember } },
};

/** A view's code stands at the top level of its file, and a helper shares its `self` with all other helpers. */
function missingMember(owner: Value, name: string, meaning: Meaning, resolver: Resolver): Found {
  if (meaning === Meaning.any) return undefined;
  if (owner.kind === "tuple" && name === NAMED) return knownOrNamed(owner.items, resolver);
  let found = NOTHING;
  if (
    owner.kind === "namespace" &&
    owner.viewer.language.isRendered &&
    owner.key === namespaceKey(owner.viewer.path, "")
  )
    found = viewMember(name, owner.viewer, resolver);
  else if (owner.kind === "instance" && /\/(helpers\/.*_helper|components\/.*)\.rb$/.test(owner.symbol.file.path))
    found = name === "helpers" ? giving([owner]) : offered(resolver, HELPER, name, owner.symbol.file);
  return found.length > 0 ? found : undefined;
}

/** Rails names a variable for its model, so in a view `story` and `@story` are a `Story` unless something says otherwise. */
function nameReceivers(builder: Builder): void {
  const nameAt = (id: ExpressionId) => {
    const value = builder.at(id);
    if (value[0] === Op.parameter) return builder.symbols[value[1]]?.code.parameterNames?.[value[2]];
    const member = value[0] === Op.call && value.length === 2 ? builder.at(value[1]) : value;
    return member[0] === Op.member && builder.at(member[2])[0] === Op.module ? member[1].replace("@", "") : undefined;
  };
  for (const member of [...builder.expressions]) {
    const variable = member[0] === Op.member && nameAt(member[2]);
    if (member[0] !== Op.member || !variable || !/^[a-z]\w+$/.test(variable)) continue;
    const model = builder.member(builder.module("namespace "), camelize(variable));
    member[2] = builder.member(builder.tuple([member[2], model]), NAMED, Meaning.value);
  }
}

function knownOrNamed([given = NOTHING, types = NOTHING]: readonly Values[], resolver: Resolver): Values {
  const known = given.filter((value) => value.kind !== "outside" || !value.vague);
  const models = types.filter((type) => type.kind === "symbol" && type.symbol.file.path.includes("/models/"));
  const named = resolver.instances(models);
  const isNamed = (value: Value) =>
    value.kind === "instance" && named.some((model) => "symbol" in model && model.symbol === value.symbol);
  return named.length > 0 && (known.length === 0 || known.some(isNamed)) ? named : given;
}

function viewMember(name: string, file: SourceFile, resolver: Resolver): Values {
  if (name.startsWith("@")) return instanceVariable(name, file, resolver);
  // The reader takes a name without a receiver for a call, so a local has to be something that can be called.
  const local = variableOf(name, file, resolver, false);
  if (local.length > 0) return giving(local).map((getter) => ({ ...getter, vague: false }));
  const own = membersOf(componentOf(file, resolver), name, Meaning.function, resolver);
  return own.length > 0 ? own : offered(resolver, HELPER, name, file);
}

/** A component's template lies beside its class, or in a folder of the same name, and runs in an instance of it. */
function componentOf(file: SourceFile, resolver: Resolver): Values {
  const parts = /\/components\/([^.]+)/.exec(file.path)?.[1]?.toLowerCase().split("/") ?? [];
  if (parts.at(-1) === parts.at(-2)) parts.pop();
  let types: Values = parts.length > 0 ? [namespaceNamed("", file)] : NOTHING;
  for (const part of parts) types = each(types, (owner) => autoloaded(owner, part, resolver));
  return resolver.instances(types);
}

function viewsOf(builder: Builder, type: SymbolDraft, fileName: string): void {
  const { name = "", qualifiedName = "", signature = "", line = 0 } = type.definition ?? {};
  const methods = builder.symbols.filter(
    ({ definition, kind }) => definition?.parent === type.key && kind === "method",
  );
  const self = builder.instance(type.expression);
  if (name.endsWith("Helper") && fileName.endsWith("_helper.rb"))
    for (const { definition, expression } of methods) builder.offer(HELPER, definition?.name ?? "", expression);
  if (/Component\b/.test(signature))
    addCall(builder, builder.provided(VIEW, `./${underscore(name)}`), { line, owner: type.index });
  if (!OWNS_VIEWS.test(name)) return;
  const folder = qualifiedName
    .replace(/Controller$/, "")
    .split(".")
    .map((part) => underscore(part))
    .join("/");
  builder.offer(RENDERER, folder, self);
  if (folder === "application")
    addCall(builder, builder.provided(VIEW, "layouts/application"), { line, owner: type.index });
  for (const { definition, index } of methods) {
    if (definition?.exported)
      addCall(builder, builder.provided(VIEW, `${folder}/${definition.name}`), { line: definition.line, owner: index });
  }
}

const asPartial = (name: string) => name.replace(/[^/]*$/, "_$&");

function render(builder: Builder, call: DraftCall): void {
  const { args, name: how } = call;
  const isInView =
    builder.language.isRendered ||
    builder.symbols.some(({ definition }) => /(Helper|Component)$/.test(definition?.name ?? ""));
  const [first = UNKNOWN] = args;
  const options = entriesOf(builder, ...args);
  const named = (key: string) => stringsOf(builder, options.get(key));
  const given = stringsOf(builder, first);
  const partials = [...named("partial"), ...(isInView ? [...given, ...named("layout")] : [])].filter(
    () => how !== "erb",
  );
  const whole = [
    ...named("template"),
    ...named("action"),
    ...named("template_name"),
    ...(isInView && how !== "erb" ? [] : given),
  ];
  const layoutOption = isInView ? [] : named("layout");
  const layouts = how === "layout" ? given : layoutOption;
  const locals = options.get("locals") ?? (given.length > 0 && isInView ? builder.record(args.slice(1)) : UNKNOWN);
  const object = options.get("object") ?? builder.operator("element", options.get("collection") ?? UNKNOWN);
  const addPartial = (name: string, item: ExpressionId) => {
    const variable = stringOf(builder, options.get("as")) ?? name.replace(/.*\//, "");
    const data = builder.record([locals, ...(item ? [builder.named(variable, item)] : [])]);
    addRendering(builder, { topic: VIEW, name: asPartial(name), data, shares: true }, call);
  };
  for (const name of partials) addPartial(name, object);
  for (const name of how === "layout" ? [] : whole) addRendering(builder, { topic: VIEW, name, data: locals }, call);
  for (const name of layouts)
    addRendering(builder, { topic: VIEW, name: name.includes("/") ? name : `layouts/${name}` }, call);
  // `render @comments` names its partial by the class of what it is given, for which its name has to stand.
  const variable =
    how === "render" && [Op.member, Op.call].includes(builder.at(first)[0])
      ? nameOf(builder, first).replace("@", "")
      : "";
  if (!variable) return;
  const one = singularize(variable);
  addPartial(
    `${one === variable ? `${one}s` : variable}/${one}`,
    one === variable ? first : builder.operator("element", first),
  );
}

function viewsNamed(written: string, file: SourceFile, resolver: Resolver): Values {
  const name = written.replace(/^\.?\//, "");
  const own = folderOfViews(file.path);
  const paths = pathsEndingIn(name, file, resolver);
  const searched = written.includes("/") ? [""] : [`${own}/`, "application/", ""];
  const folders = written.startsWith("./") ? [] : searched;
  const isAt = (place: string) => (path: string) => `${path}.`.includes(`${place}${name}.`);
  const places = [
    ...(written.includes("/") && !written.startsWith("./") ? [] : [`${folderOf(file.path)}/`]),
    ...folders.map((folder) => `/views/${folder}`),
  ];
  const found = places.map((place) => paths.filter(isAt(place))).find((some) => some.length > 0) ?? [];
  const formatOf = (path: string) => /\.(\w+)\.\w+$/.exec(path)?.[1];
  const alike = found.filter((path) => formatOf(file.path) && formatOf(path) === formatOf(file.path));
  return asTemplates(closest(alike.length > 0 ? alike : found, file.path, String), resolver);
}

/** "admin/users" for that controller and for each of its views. */
function folderOfViews(path: string): string {
  const place = PLACE.exec(path)?.[2] ?? "";
  return path.includes("/views/") ? folderOf(place) : place.replace(/(_controller|_helper)?\.rb$/, "");
}

function membersOf(owners: Values, name: string, meaning: Meaning, resolver: Resolver): Values {
  return each(
    owners,
    (owner) =>
      (owner.kind === "instance" && resolver.memberOrAccessor(owner, name, owner.symbol.file, meaning)) || NOTHING,
  );
}

/** The controller of the view's folder sets it, or else that of a view which renders this one. */
function instanceVariable(name: string, file: SourceFile, resolver: Resolver): Values {
  return resolver.remember(file.scope(0).memos, name, () => {
    const setBy = (renderer: string) =>
      membersOf(offered(resolver, RENDERER, renderer, file), name, Meaning.value, resolver);
    const component = componentOf(file, resolver);
    if (component.length > 0) return membersOf(component, name, Meaning.value, resolver);
    const own = setBy(folderOfViews(file.path));
    if (own.length > 0) return own;
    const shared = each(sharersOf(file, resolver), (sharer) => instanceVariable(name, sharer, resolver));
    return shared.length > 0 ? shared : setBy("application");
  });
}
