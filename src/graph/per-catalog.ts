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
