// Laravel's views: which file `view("a.b")`, an `@include` or a component's tag means, and what it is given.
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../../../languages/code.ts";
import { pascalCase } from "../../../languages/components/names.ts";
import { closest } from "../../../languages/linking/conventions.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import { BLADE } from "../../../languages/templates/topics.ts";
import {
  addCall,
  callsOf,
  type DraftCall,
  entriesOf,
  itemsOf,
  nameOf,
  stringOf,
  stringsOf,
} from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { addRendering, asTemplates, pathsEndingIn } from "../../toolkit/rendering.ts";
import { GLOBALS } from "./templates.ts";

/** A name is a path below a folder of views. */
const VIEW = "blade view";
const SIGNS = /\bview\b|\bView::|markdown/;
/** By directive, the position of the view's name. Its data follows. */
const DIRECTIVES: Record<string, number> = {
  extends: 0,
  include: 0,
  includeIf: 0,
  includeFirst: 0,
  component: 0,
  includeWhen: 1,
  includeUnless: 1,
  each: 0,
};
const CLASSES: Record<string, string[]> = {
  "x-": ["App.View.Components"],
  "livewire:": ["App.Livewire", "App.Http.Livewire"],
};

const pathOf = (name: string) => name.replace(/^.*::/, "").replaceAll(".", "/");

export const bladeViews: NamingUnit = {
  marks: {
    php(builder, _, text) {
      if (builder.language.name !== "blade" && !SIGNS.test(text)) return;
      const chained = callsOf(builder, /^with$/);
      for (const call of callsOf(builder, /./)) {
        const receiver = nameOf(builder, call.receiver);
        const { name, args } = call;
        if (receiver === BLADE) directive(builder, call);
        else if (receiver === "View" && name === "share") builder.offer(GLOBALS, "all", pairOf(builder, args));
        else if (name === "Content") {
          const options = entriesOf(builder, ...args);
          for (const key of ["view", "html", "text", "markdown"])
            view(builder, call, options.get(key), [options.get("with") ?? UNKNOWN]);
        } else if (
          /^(view|markdown|loadView)$/.test(name) ||
          (/^(make|first)$/.test(name) && /^view$/i.test(receiver))
        ) {
          const at = receiver === "Route" ? 1 : 0;
          const added: ExpressionId[] = [];
          for (
            let last = call.id, next = chained.find((one) => one.receiver === last);
            next;
            next = chained.find((one) => one.receiver === last)
          ) {
            added.push(pairOf(builder, next.args));
            last = next.id;
          }
          view(builder, call, args[at], [args[at + 1] ?? UNKNOWN, ...added]);
        }
      }
    },
  },
  provides: {
    [VIEW](name, file, resolver) {
      const paths = pathsEndingIn(name, file, resolver).filter((path) => path.endsWith(`/views/${name}.blade.php`));
      return asTemplates(closest(paths, file.path, String), resolver);
    },
  },
};

/** `("key", value)`, or an array of such. */
function pairOf(builder: Builder, [first = UNKNOWN, second = UNKNOWN]: ExpressionId[]): ExpressionId {
  const key = stringOf(builder, first);
  return key ? builder.record([builder.named(key, second)]) : first;
}

function view(
  builder: Builder,
  call: DraftCall,
  names: ExpressionId | undefined,
  given: ExpressionId[],
  shares = false,
): void {
  const method = builder.symbols[call.owner]?.definition;
  // A component or a mail shows its own properties.
  const type = /^(render|build|content)$/.test(method?.name ?? "")
    ? builder.symbols.find(({ key }) => key === method?.parent)
    : undefined;
  const data = builder.record([builder.instance(type?.expression ?? UNKNOWN), ...given].filter(Boolean));
  for (const name of itemsOf(builder, names).flatMap((id) => stringsOf(builder, id)))
    addRendering(builder, { topic: VIEW, name: pathOf(name), data, shares }, call);
}

function directive(builder: Builder, call: DraftCall): void {
  const { name, args } = call;
  const written = stringOf(builder, args[0]) ?? "";
  if (name === "tag" || name === "livewire") component(builder, call, name === "tag" ? written : `livewire:${written}`);
  else if (name === "each") {
    const item = builder.named(stringOf(builder, args[2]) ?? "", builder.operator("element", args[1] ?? UNKNOWN));
    view(builder, call, args[0], [item]);
    view(builder, call, args[3], []);
  } else if (Object.hasOwn(DIRECTIVES, name)) {
    const at = DIRECTIVES[name] as number;
    view(builder, call, args[at], args.slice(at + 1, at + 2), name !== "component");
  }
}

/** A tag names a class, or a view that needs none. */
function component(builder: Builder, call: DraftCall, tag: string): void {
  const [, prefix = "", name = ""] = /^(x-|livewire:)(.+)/.exec(tag) ?? [];
  const parts = pathOf(name).split("/");
  const folders = parts.slice(0, -1).map(pascalCase);
  for (const namespace of CLASSES[prefix] ?? []) {
    const type = builder.member(
      builder.module([namespace, ...folders].join(".")),
      pascalCase(parts.at(-1) ?? ""),
      Meaning.type,
    );
    addCall(builder, type, call);
  }
  if (prefix !== "x-") return;
  const data = builder.at(call.args[1] ?? UNKNOWN)[0] === Op.record ? call.args[1] : undefined;
  for (const ending of ["", "/index", `/${parts.at(-1)}`])
    addRendering(builder, { topic: VIEW, name: `components/${parts.join("/")}${ending}`, data }, call);
}
