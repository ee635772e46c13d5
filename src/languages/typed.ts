// What the descriptions of languages with declared types and overloads have in common.

/** The name that constructors are bound to. */
export const CONSTRUCTOR = "<init>";
/** The name under which a functional interface or a delegate holds what a lambda must look like. */
export const CALL_MEMBER = "()";

/** From each type's direct supertypes to all of them, nearest first. */
export function withSupertypes(direct: Record<string, string>): Record<string, string[]> {
  const parents = new Map(
    Object.entries(direct).flatMap(([names, bases]) =>
      names.split(" ").map((name) => [name, bases.split(" ").filter(Boolean)] as const),
    ),
  );
  const all = [...parents].map(([name, bases]) => {
    const found = new Set(bases);
    for (const base of found) for (const next of parents.get(base) ?? []) if (next !== name) found.add(next);
    return [name, [...found]];
  });
  return Object.assign(Object.create(null), Object.fromEntries(all));
}
