// A document's tree as elements. The app and the exported site both use it, so nothing here may need a browser.

import { type ComponentChildren, h } from "preact";
import { textIn } from "../../api/document-text.ts";
import type { Doc, DocNode, Link } from "../../api/knowledge.ts";
import { languageOf } from "../ui/text.tsx";

export interface Setting {
  /** Undefined where the link has nowhere to lead. */
  addressOf(link: Link): string | undefined;
  code(text: string, language: string): ComponentChildren;
  mark(claim: number): ComponentChildren;
}

const TEXT_BLOCKS = /^(p|li|td|th|h\d)$/;

function draw(node: DocNode, setting: Setting): ComponentChildren {
  if (typeof node === "string") return node;
  if (node.type === "code") return setting.code(node.text, node.language);
  if (node.type === "mark") return setting.mark(node.claim);
  const children = node.children.map((child) => draw(child, setting));
  if (node.type === "link") {
    const href = setting.addressOf(node.to);
    const outward = node.to.kind === "external" && { rel: "noreferrer", target: "_blank" };
    return href === undefined ? children : h("a", { href, ...outward }, children);
  }
  const { tag, id, align, start } = node;
  const lang = TEXT_BLOCKS.test(tag) ? languageOf(textIn(node)) : undefined;
  const element = h(tag, { id, start, lang, class: align && `align-${align}` }, ...children);
  return tag === "table" ? h("div", { class: "scrolls", tabIndex: 0 }, element) : element;
}

export function Prose({ doc, setting }: { doc: Doc; setting: Setting }) {
  return <div class="prose">{doc.nodes.map((node) => draw(node, setting))}</div>;
}

export function Contents({ doc, more = [] }: { doc: Doc; more?: Doc["headings"] }) {
  const headings = [...doc.headings.filter(({ level }) => level <= 3), ...more];
  if (headings.length < 2) return null;
  return (
    <nav class="contents" aria-label="On this page">
      <p class="label">On this page</p>
      {headings.map(({ id, text, level }) => (
        <a key={id} href={`#${encodeURIComponent(id)}`} class={`level-${level}`} lang={languageOf(text)}>
          {text}
        </a>
      ))}
    </nav>
  );
}
