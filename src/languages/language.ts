import type { Semantics } from "./linking/model.ts";
import type { Reader } from "./reading/builder.ts";

/** A language: its files, its reader, and (see `Semantics`) how its names are resolved. */
export interface Language extends Semantics {
  /** The longest that fits counts: ".blade.php" before ".php". */
  extensions: string[];
  /** Languages that share its extensions. The first that `recognises` a text reads it. */
  dialects?: Language[];
  recognises?(text: string, fileName: string): boolean;
  /** The base names of its manifests. */
  manifests?: RegExp;
  /** Imports the reader of this source file or manifest, so that no parser loads before it is needed. */
  reader(fileName: string): Promise<Reader>;
}
