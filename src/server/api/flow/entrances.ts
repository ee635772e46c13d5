import type { Entrance } from "../../../api/system.ts";
import { groupBy } from "../../../base/collections.ts";
import { edgesInto } from "../../../graph/dependencies.ts";
import { compareText } from "../../../graph/model.ts";
import type { Reading } from "../../../graph/reading.ts";
import { relationsOf } from "../../../graph/relations.ts";
import { serviceOf } from "../../../graph/services.ts";
import { groupOperations, operationTarget } from "../../../graph/targets/operations.ts";

/** Every route, screen and procedure that the projects' own code handles, by service. */
export function entrancesOf(reading: Reading): Entrance[] {
  const { catalog } = reading;
  const operations = catalog.operations();
  const edges = edgesInto(catalog, operations).filter(({ kind, possible }) => kind === "handles" && !possible);
  const handled = groupBy(
    relationsOf(reading.catalog, edges).filter(({ source }) => source.file.role === "own"),
    ({ target }) => target.id,
  );
  const withoutMethod = ({ name }: Entrance) => name.slice(name.indexOf(" ") + 1);
  return groupOperations(catalog, operations)
    .flatMap((copies) => copies.flatMap(({ id }) => handled.get(id) ?? []).slice(0, 1))
    .map(({ source, target }) => ({
      name: target.qualifiedName,
      target: operationTarget(catalog, target),
      service: serviceOf(catalog, source.file.path),
      handler: source.kind === "file" ? source.name : source.qualifiedName,
    }))
    .sort(
      (a, b) =>
        compareText(a.service, b.service) ||
        compareText(withoutMethod(a), withoutMethod(b)) ||
        compareText(a.name, b.name),
    );
}
