import type { GraphNode } from "../../graph/model.ts";
import type { Spelt } from "./grep.ts";
import type { Shaped } from "./shapes.ts";

export interface Sighting extends Shaped {
  /** The tags of what the linker found this word to mean on its line. */
  meanings: readonly number[];
  /** The definition that holds the line. */
  around(): GraphNode;
}

export interface Verdict {
  kind: "reads" | "writes" | "references";
  possible?: boolean;
  /** Set where the line fails without the thing. A request's key of the same name may outlive it. */
  needsIt?: boolean;
}

/** Some words, and when one of them is a use. Without a verdict its line stays a mention. */
export interface Clue {
  spellings: string[];
  judge(sighting: Sighting, spelt: Spelt): Verdict | undefined;
}
