// Reads a single-file component of Vue. What its options and its application's registrations mean is wiring's.
import { type Expression, type ExpressionId, Op, UNKNOWN } from "../code.ts";
import { endOf } from "../markup/brackets.ts";
import { type Attribute, attributeOf, type Tag, walkMarkup } from "../markup/walk.ts";
import type { Builder } from "../reading/builder.ts";
import type { ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { findLocal } from "../reading/scopes.ts";
import { ComponentScript, unwrapFrom } from "./component.ts";
import { camelCase, pascalCase } from "./names.ts";

const BUILT_IN_TAGS = new Set(
  `a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption center cite code col
  colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure font footer form h1 h2 h3
  h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label legend li link main map mark menu meta meter nav
  noscript object ol optgroup option output p picture pre progress q rp rt ruby s samp script search section select small
  source span strong style sub summary sup table tbody td textarea tfoot th thead time title tr track u ul var video wbr
  animate circle clipPath defs desc ellipse filter foreignObject g image line linearGradient marker mask path pattern
  polygon polyline radialGradient rect stop svg symbol text tspan use
  component slot template transition Transition transition-group TransitionGroup keep-alive KeepAlive teleport Teleport
  suspense Suspense`.split(/\s+/),
);
const DIRECTIVE = /^(?:v-([\w-]+):?|([:@#.]))(\[[^\]]*\]|[^.]*)/;
const SHORTHANDS: Record<string, string> = { ":": "bind", ".": "bind", "@": "on", "#": "slot" };
const BUILT_IN_DIRECTIVES = /^(bind|if|else|else-if|show|model|html|text|once|memo|cloak|pre)$/;
const OWN_NAME = /^(?: {2,4}|\t|defineOptions\(\{\s*)name:\s*["']([\w-]+)["']/m;
const LOOP = /^(.*?)\s(?:in|of)\s(.*)$/s;
const PATH = /^\s*[\p{L}_$][\p{L}\d_$.]*\s*$/u;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

const decoded = (value = "") => value.replace(/&(amp|lt|gt|quot|apos);/g, (_, name: string) => ENTITIES[name] ?? "");

export async function readVue(builder: Builder, text: string, fileName: string): Promise<void> {
  const script = new ComponentScript(builder, text);
  const markup = new VueMarkup(script);
  script.collect(() => markup.walk());
  // Its folder has the name, which a reader does not see.
  const ownName = fileName === "index.vue" ? OWN_NAME.exec(text)?.[1] : undefined;
  const { component, firstOfMarkup } = await script.read(ownName ? `${ownName}.vue` : fileName);
  const lastOfMarkup = builder.expressions.length;
  const setupNames = new Set(markup.hasSetup ? builder.fileScope.kept?.names : []);
  unwrapFrom(builder, firstOfMarkup);
  const members = openInstance(builder, component);
  const place = (name: Expression & [Op.name, ...unknown[]]) => {
    const inSetup = [name[1], name[1].replace(/^./, (first) => first.toLowerCase())].find(
      (spelling, at) => setupNames.has(spelling) && (at === 0 || markup.tags.has(name[1])),
    );
    if (inSetup) name[1] = inSetup;
    else name[2] = members.index;
  };
  for (const name of builder.expressions.slice(firstOfMarkup, lastOfMarkup)) {
    if (name[0] === Op.name && !findLocal(builder.scopes[name[2]] as ScopeDraft, name[1], name[3])) place(name);
  }
  const refs = [...markup.refs].map(([ref, tag]) => {
    const name = builder.name(tag);
    place(builder.at(name) as Parameters<typeof place>[0]);
    const element = builder.call(name, [], 0);
    builder.fileScope.variables?.get(ref)?.inferred.unshift(builder.literal("Ref", element));
    return builder.named(ref, element);
  });
  const options = optionsOf(builder, component);
  options.push(...macroMembers(builder, lastOfMarkup), builder.named("$refs", builder.record(refs)));
}

/** The object that a component is made from, as a list that can be added to. One is made if it has none. */
function optionsOf(builder: Builder, component: SymbolDraft): ExpressionId[] {
  const held = builder.at(component.inferred[0] ?? UNKNOWN);
  const written = held[0] === Op.call ? (held[2] ?? UNKNOWN) : (component.inferred[0] ?? UNKNOWN);
  const record = builder.at(written)[0] === Op.record ? written : builder.record(component.inferred);
  component.inferred = [record];
  return builder.at(record) as ExpressionId[];
}

/** A scope in which the members of the component's instance, and the component itself, have their plain names. */
function openInstance(builder: Builder, component: SymbolDraft): ScopeDraft {
  builder.open(builder.anonymous("class", 1));
  builder.openMembers();
  const { scope } = builder;
  const itself = builder.record([builder.named(pascalCase(component.definition?.name ?? ""), component.expression)]);
  builder.wildcard(itself);
  builder.wildcard(builder.call(component.expression, [], 0));
  builder.close();
  builder.close();
  return scope;
}

/** What `defineProps`, `defineExpose` and `defineOptions` add to the instance. */
function macroMembers(builder: Builder, end: ExpressionId): ExpressionId[] {
  return builder.expressions.slice(0, end).flatMap((call) => {
    if (call[0] !== Op.call) return [];
    const generic = builder.at(call[1]);
    const signatures = builder.at(generic[0] === Op.index ? generic[1] : call[1]);
    const callee = signatures[0] === Op.operator ? builder.at(signatures[2]) : signatures;
    if (callee[0] !== Op.name) return [];
    if (callee[1] === "defineExpose" || callee[1] === "defineOptions") return call[2] ?? [];
    if (callee[1] !== "defineProps") return [];
    if (generic[0] !== Op.index) return call[2] ? builder.named("props", call[2]) : [];
    const props = generic[2] ?? UNKNOWN;
    // The call itself gives what its type argument describes.
    call.splice(1, Number.POSITIVE_INFINITY, builder.member(builder.builtin("Object"), "freeze"), props);
    return [props, builder.named("$props", props)];
  });
}

class VueMarkup {
  hasSetup = false;
  readonly tags = new Set<string>();
  /** The tags that `ref` attributes stand on. */
  readonly refs = new Map<string, string>();
  private depth = 0;
  private isTemplate = false;

  constructor(private readonly script: ComponentScript) {}

  walk(): void {
    const { script } = this;
    const { text } = script;
    walkMarkup(text, {
      marks: /<|\{\{/g,
      open: (tag) => this.open(tag),
      raw: (tag, end) => {
        if (tag.name === "script" && this.depth === 1) script.scriptElement(tag, end);
      },
      code: (at) => {
        if (!this.isTemplate) return at + 2;
        const end = endOf(text, "}}", at, at + 2);
        script.expression(decoded(text.slice(at + 2, end)), at);
        return end + 2;
      },
    });
  }

  private open(tag: Tag): () => void {
    const { isTemplate } = this;
    if (this.depth++ === 0) this.block(tag);
    if (attributeOf(tag, "v-pre")) this.isTemplate = false;
    const closing = isTemplate && this.isTemplate ? this.element(tag) : "";
    return () => {
      if (closing) this.script.add(closing, tag.start);
      this.depth--;
      this.isTemplate = isTemplate;
    };
  }

  private block(tag: Tag): void {
    this.isTemplate = tag.name === "template" && (attributeOf(tag, "lang")?.value ?? "html") === "html";
    if (tag.name !== "script") return;
    this.hasSetup ||= attributeOf(tag, "setup") !== undefined;
    const source = attributeOf(tag, "src")?.value;
    if (source)
      this.script.topLevel(`import source$ from ${JSON.stringify(source)}; export default source$;`, tag.start);
  }

  /** Gives the code that closes the scopes of the names that it declares. */
  private element(tag: Tag): string {
    const { script } = this;
    const loop = attributeOf(tag, "v-for");
    const [, names = "", items] = LOOP.exec(decoded(loop?.value)) ?? [];
    if (loop && items) {
      const declared = names.trim().replace(/^\((.*)\)$/s, "$1");
      script.around("for (const item$ of (", items, `)) { const [${declared}] = [item$];`, loop.valueAt + names.length);
    }
    const component = this.component(tag);
    let slot: Attribute | undefined;
    for (const attribute of tag.attributes) {
      const [, long, short = "", argument = ""] = DIRECTIVE.exec(attribute.name) ?? [];
      const directive = long ?? SHORTHANDS[short];
      if (directive === "slot" || attribute.name === "slot-scope") slot = attribute;
      else if (directive && directive !== "for") this.directive(directive, argument, attribute);
      if (directive && directive !== "bind" && directive !== "model") continue;
      const prop = camelCase(directive ? argument : attribute.name);
      if (component && /^[a-z]\w*$/i.test(prop)) script.add(`props$.${prop};`, attribute.start);
    }
    if (component) script.add("}", tag.start);
    const slotProps = slot?.value?.trim();
    if (slot && slotProps) script.around("void ((", slotProps, ") => {", slot.valueAt);
    return (slotProps ? "});" : "") + (items?.trim() ? "}" : "");
  }

  private component(tag: Tag): boolean {
    const written = (tag.name === "component" && attributeOf(tag, "is")?.value) || tag.name;
    const name = written.includes(".") ? written : pascalCase(written);
    if (BUILT_IN_TAGS.has(written) || /^fe[A-Z]/.test(written) || !PATH.test(name)) return false;
    this.tags.add(name);
    this.script.add(`{ const props$ = ${name}().$props;`, tag.start);
    const ref = attributeOf(tag, "ref")?.value;
    if (ref) this.refs.set(ref, name);
    return true;
  }

  private directive(directive: string, argument: string, { value, start, valueAt }: Attribute): void {
    const { script } = this;
    const code = decoded(value);
    if (argument.startsWith("[")) script.expression(argument, start);
    if (directive === "on") {
      if (PATH.test(code)) script.around("", code, "($event);", valueAt);
      else if (/^\s*(\{|function\b)/.test(code)) script.expression(code, valueAt);
      else script.around("{", code, "}", valueAt);
      return;
    }
    if (!BUILT_IN_DIRECTIVES.test(directive)) script.add(`v${pascalCase(directive)};`, start);
    const isShorthand = directive === "bind" && value === undefined && !/^(class|for|default)$/.test(argument);
    script.expression(isShorthand ? camelCase(argument) : code, valueAt);
  }
}
