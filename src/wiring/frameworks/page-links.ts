// The routes that a page links or submits to: by an address in an attribute, or by a route's name.
import { lineFinder } from "../../idl/lines.ts";
import { matchAt } from "../../languages/markup/walk.ts";
import { ROUTE_LINK } from "../../languages/templates/topics.ts";
import { HOLE } from "../findings.ts";
import { defineFramework } from "../framework.ts";

const PAGES = /\.(html?|erb|blade\.php|twig|jinja2?|njk|hbs|handlebars|tmpl|gohtml|vue|svelte|astro|cshtml|razor)$/;
const ATTRIBUTE =
  /\s(:|v-bind:|th:)?(href|to|action|formaction|hx-(?:get|post|put|patch|delete)|data-[\w-]*(?:url|href))=["']/g;
/** Code in a value, which may hold quotes of its own. */
const CODE = /\{\{.{0,400}?\}\}|<%.{0,400}?%>|\{%.{0,400}?%\}|\{!!.{0,400}?!!\}/sy;
const PLACEHOLDER = /[$#]?\{[^{}]*\}|%[dsv]|@[\w.]+|\$\w+/g;
/** A path in code, and whether more is joined to it. */
const QUOTED_PATH = /(["'`])(\/[^"'`\s]*)\1(\s*[.+~]\s*[^\s\w"'%]?[\w$(])?/;
const ASSET = /\.(css|js|json|png|jpe?g|gif|svg|ico|webp|woff2?|webmanifest)$/;
const LONGEST_VALUE = 600;

export const pageLinks = defineFramework({
  appliesTo: { files: PAGES },
  calls: { [ROUTE_LINK]: (call, found) => found.link(call.args[0]) },
  text({ path, text, facts }, found) {
    // A site of documents has thousands of links, and none of them is an application's.
    const isStatic = /\.html?$/.test(path) && !facts.dialect && !facts.code;
    const lineAt = lineFinder(text);
    for (const { 0: heading, 1: binding, 2: name = "", index } of text.matchAll(ATTRIBUTE)) {
      if (isStatic && name === "href") continue;
      const start = index + heading.length;
      const written = addressIn(text, start, binding)?.replace(/[?#].*/s, "");
      // Blazor's addresses are relative to the application's root.
      const url = path.endsWith(".razor") ? written?.replace(/^(?=[a-z][\w-]*(\/|$))/i, "/") : written;
      if (url && /^(\{\})?\/(?!\/)/.test(url) && !ASSET.test(url))
        found.at(lineAt(start)).request({ method: methodOf(name, text, index), url });
      else if (name === "action") {
        const { from, line } = found.at(lineAt(start));
        found.add({ kind: "link", name: "", formMethod: methodOf(name, text, index), from, line });
      }
    }
  },
});

function addressIn(text: string, start: number, binding: string | undefined): string | undefined {
  const parts: string[] = [];
  for (let at = start; at < start + LONGEST_VALUE && at < text.length && text[at] !== text[start - 1]; ) {
    const part = matchAt(CODE, text, at)?.[0] ?? (text[at] as string);
    parts.push(part);
    at += part.length;
  }
  const written = parts.join("");
  if (binding === "th:")
    return /^@\{(\/[^(]*?)(\(.*)?\}$/s.exec(written.replaceAll("__", ""))?.[1]?.replace(PLACEHOLDER, HOLE);
  if (binding) return pathInCode(written);
  const [first = "", ...rest] = parts;
  const holes = (some: string[]) =>
    some
      .map((part) => (part.length > 1 ? HOLE : part))
      .join("")
      .replace(PLACEHOLDER, HOLE);
  const inCode = first.length > 1 ? pathInCode(first) : undefined;
  return inCode ? inCode + holes(rest) : holes(parts).replace(/^~/, "");
}

function pathInCode(code: string): string | undefined {
  const [, , path, more] = QUOTED_PATH.exec(code) ?? [];
  return path && path.replace(PLACEHOLDER, HOLE) + (more ? HOLE : "");
}

/** A script decides what it does with a `data-` attribute, and a form may override its method with a field. */
function methodOf(attribute: string, text: string, at: number): string | undefined {
  if (attribute === "href" || attribute === "to") return "GET";
  if (attribute.startsWith("hx-")) return attribute.slice("hx-".length).toUpperCase();
  if (attribute !== "action") return undefined;
  const before = text.slice(Math.max(0, at - LONGEST_VALUE), at);
  const form = before.slice(before.lastIndexOf("<form")) + text.slice(at, at + LONGEST_VALUE).split(/<\/?form/, 1)[0];
  const override = /(?:@method\(|method_field\(|name="_method" value=)["'](\w+)/.exec(form);
  return (override ?? /\smethod=["']?(\w+)/.exec(form))?.[1]?.toUpperCase();
}
