// What Java and Kotlin share: packages, build files and the way that properties and getters stand for each other.
import { Meaning } from "../code.ts";
import type { Language } from "../language.ts";
import type { Resolver, Value, Values } from "../linking/model.ts";
import type { Reader } from "../reading/builder.ts";
import { CALL_MEMBER, CONSTRUCTOR } from "../typed.ts";
import { gradleEdges, gradleListings } from "./gradle-projects.ts";

export const jvm = {
  family: "jvm",
  implicitThis: true,
  overloads: true,
  orderedLocals: true,
  dottedNamespaces: "flat",
  constructorName: CONSTRUCTOR,
  callMember: CALL_MEMBER,
  operatorMembers: { element: "iterator" },
  stringType: "String",
  topTypes: ["Object", "Any"],
  listings: gradleListings,
  moreEdges: gradleEdges,
} satisfies Partial<Language>;

export const gradleReader = async (): Promise<Reader> => (await import("./gradle.ts")).readGradle;

/** The first of these members that exists, as an accessor: a field that is called, or a method that is read. */
export function accessorOf(
  resolver: Resolver,
  owner: Value,
  names: string[],
  meaning: Meaning,
  arity = 0,
): Values | undefined {
  for (const name of names) {
    const found = resolver.ownMember(owner, name, meaning)?.flatMap((member) => {
      if (member.kind !== "symbol") return [];
      const fits =
        meaning === Meaning.function
          ? (resolver.project.header(member.symbol).parameters?.length ?? 0) === arity
          : member.symbol.body === undefined;
      return fits ? [{ ...member, accessor: true }] : [];
    });
    if (found?.length) return found;
  }
  return undefined;
}
