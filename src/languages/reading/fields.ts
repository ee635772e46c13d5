// Reads a manifest's JSON or TOML, in which any value may have the wrong type.

/** Of an object, or by index of a list. */
export const fieldsOf = (value: unknown): Record<string, unknown> =>
  value && typeof value === "object" ? { ...value } : {};
export const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);
/** At any depth. */
export const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(fieldsOf(value)).flatMap(textsIn);
