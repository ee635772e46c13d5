/** An operator from a ref or a store to what it holds. Anything else stays as it is. */
export const UNWRAPPED = "unwrapped";

/** `album-card` is `albumCard`. */
export const camelCase = (name: string): string => name.replace(/[-_.]+(\w)/g, (_, next: string) => next.toUpperCase());
export const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);
export const pascalCase = (name: string): string => capitalised(camelCase(name));
