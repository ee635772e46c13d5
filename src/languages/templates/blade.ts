// Reads Blade as PHP. A directive or a component's tag becomes a call of the class below, for wiring to interpret.
import { type ExpressionId, Op } from "../code.ts";
import { closingBracket, endOf } from "../markup/brackets.ts";
import { matchAt, readTag } from "../markup/walk.ts";
import { readPhp } from "../php/reader.ts";
import type { Builder, Reader } from "../reading/builder.ts";
import { Regions } from "../reading/regions.ts";
import { MOST_NAMES_OF_A_SHAPE, SHAPED } from "./semantics.ts";
import { BLADE } from "./topics.ts";

const MARK = /@\{\{|\{\{--|\{\{|\{!!|<\?(?:php|=)|<(x-[\w.:-]+|livewire:[\w.:-]+)|(?<![\w@])@(\w+)(?:[ \t]*(\())?/g;
const CLOSINGS: Record<string, string> = { "@{{": "}}", "{{--": "--}}", "{{": "}}", "{!!": "!!}" };
/** A style sheet's rules and a script's listeners look like directives too. */
const NO_DIRECTIVE = /^(media|supports|import|container|layer|page|scope)$/;
const HOLDS_PHP = /^\(\s*["']|\$\w|::/;
const KNOWN = /^(if|elseif|unless|isset|empty|switch|case|while|json|js|class|style|checked|selected|disabled|props)$/;

export const readBlade: Reader = async (builder, text) => {
  const regions = new Regions(text);
  regions.add("<?php", 0);
  const blade = new BladeText(regions);
  try {
    for (let mark = matchAt(MARK, text, 0); mark; ) mark = matchAt(MARK, text, blade.read(mark));
  } finally {
    regions.add("}".repeat(blade.loops.length), text.length);
    await regions.read(builder, readPhp, "template.php");
    shapeVariables(builder);
  }
};

/** Lets the members that are asked of a variable tell its type, where nothing else does. */
function shapeVariables(builder: Builder): void {
  const shapes = new Map<string | number, { id: ExpressionId; words: Set<string> }>();
  for (const member of [...builder.expressions]) {
    if (member[0] !== Op.member) continue;
    const owner = builder.at(member[2]);
    const hint = owner[0] === Op.name && owner[1].startsWith("$") ? owner[1].slice(1) : "";
    if (!hint && owner[0] !== Op.operator) continue;
    const shape = shapes.get(hint || member[2]) ?? {
      id: builder.operator(SHAPED, builder.tuple([member[2]])),
      words: new Set(),
    };
    shapes.set(hint || member[2], shape);
    if (shape.words.size < MOST_NAMES_OF_A_SHAPE) shape.words.add(member[1].replace("$", ""));
    builder.at(shape.id)[1] = [SHAPED, hint, ...shape.words].join(" ");
    member[2] = shape.id;
  }
}

class BladeText {
  readonly loops: string[] = [];

  constructor(private readonly regions: Regions) {}

  /** Gives the offset to go on from. */
  read({ 0: mark, 1: tagName, 2: directive, 3: bracket, index: start }: RegExpExecArray): number {
    const { regions } = this;
    const { text } = regions;
    const after = start + mark.length;
    if (tagName) {
      this.component(tagName, start);
      return after;
    }
    if (directive && bracket) {
      if (NO_DIRECTIVE.test(directive)) return after;
      const end = closingBracket(text, after - 1) + 1;
      this.directive(directive, text.slice(after - 1, end), start);
      return end;
    }
    if (directive === "verbatim") return endOf(text, "@endverbatim", start);
    if (directive && directive !== "php") {
      if (/^(endforeach|endforelse)$/.test(directive) && this.loops.pop()) regions.add("}", start);
      return after;
    }
    const closing = directive ? "@endphp" : CLOSINGS[mark];
    const end = closing ? endOf(text, closing, start, after) : (text.indexOf("?>", after) + 1 || text.length + 1) - 1;
    const code = text.slice(after, end);
    if (mark !== "@{{" && mark !== "{{--" && code.trim()) regions.add(`${code.replace(/^\{(.*)$/s, "$1")}\n;`, after);
    return end + 2;
  }

  private directive(name: string, args: string, at: number): void {
    const { regions } = this;
    const [, first, second] = /^\(\s*['"]([^'"]+)['"](?:\s*,\s*['"]([^'"]+)['"])?/.exec(args) ?? [];
    if (name === "foreach" || name === "forelse") {
      this.loops.push(name);
      regions.add(`foreach ${args} {`, at);
    } else if (name === "for") regions.add(`for ${args} {}`, at);
    else if (name === "php") regions.add(`${args};`, at);
    else if (name === "use") regions.add(`use ${first}${second ? ` as ${second}` : ""};`, at);
    else if (name === "inject") {
      const type = second ?? /,\s*([\w\\]+)::class/.exec(args)?.[1];
      if (type && /^[\w\\]+$/.test(type))
        regions.add(`$${first} = new \\${type.replace(/\\+/g, "\\").replace(/^\\/, "")}();`, at);
    } else if (KNOWN.test(name) || HOLDS_PHP.test(args)) regions.add(`\\${BLADE}::${name}${args};`, at);
  }

  /** `<x-alert :user="$user" />` becomes `tag("x-alert", ["user" => $user])`. Its other attributes are read as text. */
  private component(name: string, start: number): void {
    const { regions } = this;
    if (/^x-slot\b/.test(name)) return;
    // An arrow in an unquoted expression would end the tag early, which costs only the attributes after it.
    const { attributes } = readTag(regions.text, name, start);
    regions.add(`\\${BLADE}::tag("${name}", [`, start);
    for (const { name: key, value, start: at, valueAt } of attributes) {
      const [, short, prop = ""] = /^:(\$?)([\w-]+)$/.exec(key) ?? [];
      const code = short ? `$${prop}` : prop && value?.trim();
      if (code)
        regions.add(
          `"${prop.replace(/-(\w)/g, (_, next: string) => next.toUpperCase())}" => ${short ? code : value},`,
          short ? at : valueAt,
        );
    }
    regions.add("]);", start);
  }
}
