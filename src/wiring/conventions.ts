// The units that settle what names mean: which file is rendered, which component a tag is, what is imported unasked.
import * as changes from "../languages/changes.ts";
import type { AfterReading } from "../languages/extract.ts";
import type { FileFacts } from "../languages/facts.ts";
import { familyOf } from "../languages/traits.ts";
import { autoImports } from "./frameworks/auto-imports.ts";
import { vue } from "./frameworks/vue.ts";
import type { NamingUnit } from "./toolkit/naming.ts";

export const CONVENTIONS: NamingUnit[] = [vue, autoImports];

export const markConventions: AfterReading = (builder, fileName, text) => {
  const family = familyOf(builder.language);
  for (const { marks } of CONVENTIONS) marks?.[family]?.(builder, fileName, text);
};

export const listings = (path: string, facts: FileFacts): string[] => changes.listings(path, facts, CONVENTIONS);

export const changedKeys = (path: string, before: FileFacts | undefined, after: FileFacts | undefined): number[] =>
  changes.changedKeys(path, before, after, CONVENTIONS);
