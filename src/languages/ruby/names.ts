import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";

/** The meaning of a constant that names an ancestor. It is not sought among the ancestors, which are not known yet. */
export const ANCESTOR: Meaning = Meaning.type | Meaning.value;

/** The constant that a text such as "Admin::User" names here. */
export function constantNamed(b: Builder, written: string): ExpressionId {
  const [first = "", ...rest] = written.split("::");
  return rest.reduce((owner, name) => b.member(owner, name), first ? b.name(first) : b.module("namespace "));
}

/** What the calls of an accessor's setter pass to it. */
export function assignedTo(b: Builder, accessor: SymbolDraft): ExpressionId {
  accessor.code.parameters = [UNKNOWN];
  return b.add([Op.parameter, accessor.index, 0]);
}

/** The topic under which a class offers itself to the modules of this last name that it includes. */
export const includersTopic = (name: string): string => `ruby includes ${name}`;

/** The topic under which a file offers its calls: on a constant by that constant's last name, or else by the method's. */
export const callsTopic = (name: string): string => `ruby calls ${name}`;
