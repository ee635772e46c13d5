// Reads a component of Astro. Its markup may stand inside its expressions, so each element becomes a list of its code.
import { afterQuoted, endOf, Unclosed } from "../markup/brackets.ts";
import { attributeOf, matchAt, type Tag, type Visitor, walkMarkup } from "../markup/walk.ts";
import type { Builder } from "../reading/builder.ts";
import { ComponentScript } from "./component.ts";

const FRONT_MATTER = /^\s*---/;
const COMPONENT = /^(?!Fragment$)[A-Z][\w$.]*$/;
const PART = /[{}"'`]|\/[/*]|<(?=[a-zA-Z>!])/g;
/** What stands before a `<` that starts an element, and not a comparison or a list of types. */
const BEFORE_ELEMENT = /(?:^|[(,=>?:&|{[]|\breturn)\s*$/;
const LOOK_BACK = 200;

export async function readAstro(builder: Builder, text: string, fileName: string): Promise<void> {
  const script = new ComponentScript(builder, text);
  script.collect(() => {
    const start = FRONT_MATTER.exec(text)?.[0].length;
    const end = start ? endOf(text, "\n---", start) : 0;
    script.script(start ?? 0, end, "ts");
    script.add("[", end);
    try {
      walkMarkup(text, visitorOf(script), end);
    } finally {
      script.add("];", text.length);
    }
  });
  await script.read(fileName);
}

function visitorOf(script: ComponentScript): Visitor {
  const { text } = script;
  const visitor: Visitor = { marks: /[<{]/g, hasBraces: true, open, code: braces, raw };

  function open(tag: Tag): undefined {
    if (COMPONENT.test(tag.name)) script.add(`${tag.name}(),`, tag.start);
    for (const { value, valueAt } of tag.attributes) {
      if (value?.startsWith("{") && !/["']/.test(text[valueAt - 1] ?? "")) braces(valueAt);
    }
  }

  /** The browser's scripts are modules of their own, which the build bundles unless they are inline. */
  function raw(tag: Tag, end: number): void {
    if (tag.name === "script" && tag.attributes.length === 0 && !attributeOf(tag, "src")) script.script(tag.end, end);
  }

  function braces(start: number): number {
    let depth = 0;
    let copied = start + 1;
    let isAfterElement = false;
    script.add("[", start);
    for (let at = start; ; ) {
      const part = matchAt(PART, text, at);
      if (!part) throw new Unclosed(text, start);
      const { index } = part;
      at = index + 1;
      if (part[0] === "{") depth++;
      else if (part[0] === "}") depth--;
      else if (part[0] !== "<") at = afterQuoted(text, index);
      else if (BEFORE_ELEMENT.test(text.slice(Math.max(copied, index - LOOK_BACK), index))) {
        const code = text.slice(copied, index);
        script.add(isAfterElement && !code.trim() ? ".concat([" : `${code}([`, copied);
        copied = at = walkMarkup(text, visitor, index, text.length, true);
        script.add("])", at);
        isAfterElement = true;
      }
      if (depth > 0) continue;
      script.add(`${text.slice(copied, index)}\n ],`, copied);
      return at;
    }
  }
  return visitor;
}
