import type { AfterReading } from "../../languages/extract.ts";
import type { Convention } from "../../languages/linking/model.ts";

export interface NamingUnit extends Convention {
  /** By family: adds to a file that has been read what it offers to other files, and what it asks of them. */
  marks?: Record<string, AfterReading>;
}
