import markdownIt, { type Token } from "markdown-it";
import { textIn } from "../../api/document-text.ts";
import type { Doc, DocNode, Link } from "../../api/knowledge.ts";

/** A paragraph, an item or a cell: its code spans, and the numbers of the claims that end in it. */
export interface Passage {
  spans: string[];
  claims: number[];
}

export interface LinkFinder {
  /** Where the text of a code span leads. */
  ofCode(text: string, passage: Passage): Link | undefined;
  /** Where a link that is no URL leads. */
  ofHref(href: string): Link | undefined;
}

const markdown = markdownIt({ html: false, linkify: true });
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** Private-use characters carry a claim's number through the parser. */
export const MARK_CHARACTERS = /[\uE000\uE001]/g;
export const markFor = (claim: number) => ` \uE000${claim}\uE001`;
const MARK = / ?\uE000(\d+)\uE001/;
const MARKS = new RegExp(MARK, "g");

export function documentOf(text: string, links: LinkFinder): Doc {
  const nodes = nodesOf(markdown.parse(text, {}), links);
  const [first] = nodes;
  const hasTitle = typeof first === "object" && first.type === "element" && first.tag === "h1";
  if (hasTitle) nodes.shift();

  const seen = new Map<string, number>();
  const headings = nodes.flatMap((node) => {
    if (typeof node === "string" || node.type !== "element" || !/^h\d$/.test(node.tag)) return [];
    const heading = textIn(node);
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    const repeats = seen.get(slug) ?? 0;
    seen.set(slug, repeats + 1);
    node.id = repeats > 0 ? `${slug}-${repeats}` : slug;
    if (node.tag === "h1") node.tag = "h2";
    return { id: node.id, text: heading, level: Number(node.tag[1]) };
  });
  return { title: hasTitle ? textIn(first) : undefined, nodes, headings };
}

function nodesOf(tokens: readonly Token[], links: LinkFinder): DocNode[] {
  const root: DocNode[] = [];
  const open = [root];
  const passage = {
    spans: tokens.flatMap(({ type, content }) => (type === "code_inline" ? content : [])),
    claims: tokens.flatMap(({ content }) => [...content.matchAll(MARKS)].map(([, claim]) => Number(claim))),
  };
  let isInLink = false;
  for (const token of tokens.filter(({ hidden }) => !hidden)) {
    const siblings = open.at(-1) ?? root;
    if (token.tag === "a") isInLink = token.nesting === 1;
    if (token.nesting === -1) open.pop();
    else if (token.nesting === 0)
      for (const leaf of leavesOf(token, links, isInLink ? undefined : passage)) siblings.push(leaf);
    else {
      const children: DocNode[] = [];
      siblings.push(token.tag === "a" ? linkOf(attribute(token, "href"), children, links) : elementOf(token, children));
      open.push(children);
    }
  }
  return root;
}

const attribute = (token: Token, name: string) => String(token.attrGet(name) ?? "");
const unmarked = (text: string) => text.replace(MARKS, "");

function elementOf(token: Token, children: DocNode[]): DocNode {
  const align = /text-align:(\w+)/.exec(attribute(token, "style"))?.[1];
  return { type: "element", tag: token.tag, children, align, start: Number(attribute(token, "start")) || undefined };
}

/** Inside a link there is no `passage`, and nothing else is linked. */
function leavesOf(token: Token, links: LinkFinder, passage?: Passage): DocNode[] {
  const { type, content } = token;
  if (type === "inline") return nodesOf(token.children ?? [], links);
  if (type === "softbreak") return ["\n"];
  if (type === "hardbreak" || type === "hr") return [{ type: "element", tag: token.tag, children: [] }];
  if (type === "fence" || type === "code_block") {
    const [language = ""] = token.info.trim().toLowerCase().split(/\s/);
    return [{ type: "code", language, text: unmarked(content).replace(/\n$/, "") }];
  }
  // An image would be a request to another host.
  if (type === "image") return [passage ? linkOf(attribute(token, "src"), [content || "image"], links) : content];
  if (type === "code_inline") {
    const code: DocNode = { type: "element", tag: "code", children: [unmarked(content)] };
    const to = passage && links.ofCode(content, passage);
    return [to ? { type: "link", to, children: [code] } : code];
  }
  return content.split(MARK).map((piece, index) => (index % 2 === 0 ? piece : { type: "mark", claim: Number(piece) }));
}

function linkOf(href: string, children: DocNode[], links: LinkFinder): DocNode {
  const written = markdown.normalizeLinkText(href);
  let to: Link | undefined;
  if (/^(https?:\/\/|mailto:)/i.test(href)) to = { kind: "external", url: href };
  else if (href.startsWith("#")) to = { kind: "anchor", id: written.slice(1) };
  else to = links.ofHref(written);
  return to ? { type: "link", to, children } : { type: "element", tag: "span", children };
}
