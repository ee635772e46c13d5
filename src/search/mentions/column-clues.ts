// A column's name, where no type says whose it is. What the value is called, and which tables its file uses, often do.
import { partsOf } from "../../base/words.ts";
import { tableKeyOf } from "../../graph/look-alikes.ts";
import type { GraphNode } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { mappedTo, relationsAt } from "../../graph/stand-ins.ts";
import { isTentative, keyOfThing } from "../../graph/thing-copies.ts";
import { shortNameOf } from "../../wiring/thing-names.ts";
import type { Clue, Sighting, Verdict } from "./clue.ts";
import type { Spelt } from "./grep.ts";
import { isAssigned } from "./shapes.ts";
import { accessedAs, inAnyCase } from "./spellings.ts";
import { bothNumbers, isScript, tableInCode } from "./table-names.ts";

/** Words before a model's name that still mean one of its rows, which `github` in `githubUser` does not. */
const SAME_ROW = "(?:(?:current|existing|new|old|updated|created|saved|db|found|the|selected|other|target|get)_?)?";
const ANY_ROW = /^(r|row|record|result|self|this|instance|obj|object)$/;
const IN_QUERY = /[.>:](where|order_?[bB]y|values_list|pluck|filter_by|update(?:_columns?|_all)?)!?\([^()]*$/;
const RELATION = /^[$@]?\w+((\.|->)(?!(json|body|data|params|payload)\b)\w+)+;?\s*$/;
const ACCESSORS = ["get", "set", "is"];
/** Classes that are named for a model and list its fields. */
const LISTS_FIELDS = "(?:Factory|Admin|Seeder|Serializer|(?:Entity)?(?:Type)?Configuration)";
const MAKES_ROWS = /(Factory|Seeder)(\.|$)/;

export async function columnClues(reading: Reading, column: GraphNode): Promise<Clue[]> {
  const { catalog } = reading;
  const { names, uses, isNear } = await tableInCode(reading, column);
  if (names.length === 0) return [];
  const name = shortNameOf("column", column.qualifiedName);
  const key = keyOfThing(column);
  const model = bothNumbers(names).map(inAnyCase).join("|");
  // `bundle` is a `BookmarkBundle`, unless another table ends so too.
  const endings = names
    .map((one) => one.replace(/.*_/, ""))
    .filter((word) => {
      const tables = bothNumbers([word]).flatMap((ending) => catalog.thingsStarting("table:", ending));
      return tables.every((table) => keyOfThing(table) === tableKeyOf(column) || isTentative(table));
    });
  const row = [...names, ...endings].map(inAnyCase).join("|");
  const isRow = new RegExp(`^_?${SAME_ROW}(?:${row})$`, "i");
  const namesModel = new RegExp(model, "i");
  const listsFields = new RegExp(`^(?:${model})${LISTS_FIELDS}(?:\\.|$)`, "i");
  const ownSpellings = new Set(accessedAs(name, ACCESSORS));
  const isTelling = partsOf(name).length > 1;
  const rivals = catalog
    .thingsStarting("column:", key.slice(key.lastIndexOf(".")))
    .filter((copy) => keyOfThing(copy) !== key && !isTentative(copy) && copy.file.repoId === column.file.repoId);
  const isUnique = rivals.length === 0;
  // `book` may be a `SeriesBook`, if that has such a column too.
  const isContested = rivals.some((rival) => new RegExp(`(?:${model})$`, "i").test(tableKeyOf(rival)));
  const usingFiles = new Set(uses.map(({ source }) => source.file.id));
  const writers = uses.filter(({ kind }) => kind === "writes").map(({ source }) => source);
  const blindWriters = new Set(writers.map(({ id }) => id));
  for (const { source, target } of await relationsAt(reading, writers, "out", ["writes"]))
    if (target.kind === "column" || keyOfThing(target) !== tableKeyOf(column)) blindWriters.delete(source.id);

  /** A variable of the model's name may have been given anything: `user = response.json()`. */
  const isMadeElsewhere = ({ owner, offset }: Sighting, { text }: Spelt) => {
    const given = [...text.slice(0, offset).matchAll(new RegExp(`\\b${owner} :?= (.*)`, "g"))].at(-1)?.[1];
    // `invoice = item.billable` follows a relation.
    if (isTelling && isUnique && RELATION.test(given ?? "")) return false;
    return given !== undefined && !new RegExp(`(?<![A-Z]\\w*(?:::|\\.))(?:${model})`, "i").test(given);
  };

  const judge = (sighting: Sighting, spelt: Spelt): Verdict | undefined => {
    const { shape, owner = "", meanings, after, spelling } = sighting;
    const { file } = spelt;
    if (!isNear(file) || file.role === "data" || shape === "bare" || shape === "text") return undefined;
    const isCalledWithArguments = /^\((?!\))/.test(after) && !/^set/i.test(spelling);
    if (meanings.length > 0 || isCalledWithArguments) return undefined;
    const access = shape === "member" && isAssigned(sighting) ? "writes" : "reads";
    const usesTable = usingFiles.has(file.id) || namesModel.test(file.path.replace(/^[^/]+/, ""));
    // A subscript may be of any map, and a script's object may be a request or a reply.
    const isOnObject = !/["':]$/.test(sighting.before) && !isScript(file);
    if (shape === "member" && isRow.test(owner)) {
      const isBorneOut = usesTable || (isTelling && namesModel.test(owner));
      const possible = !isBorneOut || isContested || isMadeElsewhere(sighting, spelt);
      return { kind: access, possible, needsIt: isOnObject };
    }
    const around = sighting.around();
    // A definition's own name, or its parameter.
    if (around.line === sighting.line && (around.name === spelling || shape === "key")) return undefined;
    if (shape !== "member" && listsFields.test(around.qualifiedName))
      return {
        kind: shape === "key" ? "writes" : "reads",
        needsIt: shape === "key" && MAKES_ROWS.test(around.qualifiedName),
      };
    // The field of `owner_id` is called `owner`, like much else.
    if (!ownSpellings.has(spelling) || file.path.endsWith(".sql")) return undefined;
    if (shape === "key" && blindWriters.has(around.id)) return { kind: "writes", possible: !isTelling };
    if (!isTelling || !isUnique) return undefined;
    const verb = shape === "member" ? undefined : IN_QUERY.exec(sighting.before)?.[1];
    if (verb) return { kind: verb.startsWith("update") ? "writes" : "reads", needsIt: true };
    if (!usesTable) return undefined;
    // A request's body and a reply have the same keys as a row.
    if (shape === "member") return { kind: access, possible: !ANY_ROW.test(owner) };
    // A folder may be named for a service, as its table is.
    return { kind: "references", possible: shape === "key" || !usingFiles.has(file.id) };
  };
  const fields = await mappedTo(reading, [column]);
  const spellings = [name, ...fields.map((field) => field.name)].flatMap((one) => accessedAs(one, ACCESSORS));
  return [{ spellings: [...new Set(spellings)], judge }];
}
