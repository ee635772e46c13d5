import type { DecisionRow, DecisionView } from "../../api/knowledge.ts";
import { LoregateError } from "../../base/errors.ts";
import { folderOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { allDecisions, codeUnder, contentOf, type Decision, decisionsNamed } from "../../wiki/decisions/find.ts";
import { documentOf, MARK_CHARACTERS } from "./document.ts";
import { linkFinder } from "./links.ts";
import { nameOf } from "./names.ts";

export function decisionRow({ id, title, status, path, summary }: Decision): DecisionRow {
  return { id, title, status, path, summary };
}

export function decisionRows(reading: Reading): DecisionRow[] {
  return allDecisions(reading).map(decisionRow);
}

export function decisionAt(reading: Reading, path: string): DecisionView {
  const [decision] = decisionsNamed(reading, path);
  if (decision) return decisionView(reading, decision);
  throw new LoregateError(
    "not_found",
    `There is no decision record ${path}.`,
    "Choose one from the list of decisions.",
  );
}

export function decisionView(reading: Reading, decision: Decision): DecisionView {
  const { catalog } = reading;
  const text = contentOf(reading, decision).join("\n").replace(MARK_CHARACTERS, "");
  const code = codeUnder(reading, decision).map((tie) => {
    const file = tie.symbol ? catalog.file(tie.path) : undefined;
    const node = file && catalog.symbolsIn(file).find(({ qualifiedName }) => qualifiedName === tie.symbol);
    return { ...tie, target: node && nameOf(catalog, node) };
  });
  const doc = documentOf(text, linkFinder(reading, decision.path, folderOf(decision.id)));
  return { ...decisionRow(decision), doc, code };
}
