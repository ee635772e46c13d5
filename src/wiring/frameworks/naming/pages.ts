// Lists the components under `pages/` by the name that a server renders them with.
import { Meaning } from "../../../languages/code.ts";
import { closest } from "../../../languages/linking/conventions.ts";
import type { LinkedSymbol, Resolver, SourceFile } from "../../../languages/linking/model.ts";
import { repositoryOf } from "../../../languages/linking/project.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";

const PAGE = /\/[pP]ages\/(.+)\.(vue|svelte|[jt]sx)$/;
const listingOf = (path: string, name: string) => `${repositoryOf(path)} page ${name}`;

export const pages: NamingUnit = {
  listings(path) {
    const name = PAGE.exec(path)?.[1];
    return name ? [listingOf(path, name)] : [];
  },
};

export function pagesNamed(name: string, from: SourceFile, resolver: Resolver): LinkedSymbol[] {
  return closest(resolver.project.listed(listingOf(from.path, name)), from.path, String).flatMap((path) => {
    const language = resolver.project.file(path)?.language;
    const exported = language && resolver.ownMember({ kind: "module", path, language }, "default", Meaning.any);
    return (exported ?? []).flatMap((value) => (value.kind === "symbol" ? value.symbol : []));
  });
}
