import type { Catalog } from "./catalog.ts";

/** Works something out once for each catalogue, which is one caller's view of one state of the index. */
export function perCatalog<Value extends object>(compute: (catalog: Catalog) => Value): (catalog: Catalog) => Value {
  const known = new WeakMap<Catalog, Value>();
  return (catalog) => {
    const value = known.get(catalog) ?? compute(catalog);
    known.set(catalog, value);
    return value;
  };
}

/** The same for what is too dear for every call. It is kept until the index changes, or another view asks. */
export function perGeneration<Value extends object>(compute: (catalog: Catalog) => Value): (catalog: Catalog) => Value {
  let last: { view: string; value: Value } | undefined;
  return perCatalog((catalog) => {
    const view = JSON.stringify([catalog.identity, catalog.generation, ...catalog.hidden]);
    if (last?.view !== view) last = { view, value: compute(catalog) };
    return last.value;
  });
}
