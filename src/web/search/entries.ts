import { BookOpen, CodeXml, File, FileText, type LucideIcon, Plug, Scale } from "lucide-preact";
import type { SearchHit, SearchResults } from "../../api/knowledge.ts";
import { addressOf, addressOfLink, lastName } from "../addresses.ts";

/** One line of results. `icon` is an icon, or a symbol's kind. */
export interface Entry {
  group: string;
  icon: LucideIcon | string;
  title: string;
  detail: string;
  href: string;
}

const SOURCE_ICONS: Record<string, LucideIcon> = {
  code: CodeXml,
  docs: FileText,
  wiki: BookOpen,
  decisions: Scale,
};

/** What was found by its name. */
export function namedEntries({ modules, files, symbols }: SearchResults): Entry[] {
  return [
    ...symbols.map(({ name, kind, path, line, target }) => ({
      group: "Symbols",
      icon: kind,
      title: name,
      detail: `${path}:${line}`,
      href: addressOf.symbol({ path, target }),
    })),
    ...modules.map((id) => ({
      group: "Pages",
      icon: BookOpen,
      title: lastName(id),
      detail: id,
      href: addressOf.page(id),
    })),
    ...files.map((path) => ({
      group: "Files",
      icon: File,
      title: lastName(path),
      detail: path,
      href: addressOf.source(path),
    })),
  ];
}

export function toolEntries({ tools }: SearchResults): Entry[] {
  return tools.map(({ server, name, description }) => ({
    group: "Tools",
    icon: Plug,
    title: `${server}/${name}`,
    detail: description,
    href: addressOf.tool(server, name),
  }));
}

export function hitEntry({ source, title, path, first, to }: SearchHit): Entry {
  const detail = source === "wiki" ? "Wiki page" : `${path}:${first}`;
  return { group: "Passages", icon: SOURCE_ICONS[source] ?? File, title, detail, href: addressOfLink(to) };
}
