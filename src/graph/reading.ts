import type { Home } from "../base/home.ts";
import type { Settings } from "../base/settings/schema.ts";
import type { Catalog } from "./catalog.ts";
import type { Caveats } from "./caveats.ts";
import type { GraphStore } from "./store.ts";

/** One caller's consistent look at the index, for the length of one call. */
export interface Reading {
  readonly home: Home;
  readonly settings: Settings;
  readonly catalog: Catalog;
  readonly graph: GraphStore;
  readonly caveats: Caveats;
  /** The name of the repository that the user is working in. It comes first on a tie. */
  readonly project?: string;
}
