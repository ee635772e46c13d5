// Finds the operation that a method of generated code is named after.

import { best, groupBy, nearness } from "../../base/collections.ts";
import { ANY_SERVICE, type Api, type StubMethod } from "../findings.ts";
import type { Placed } from "./routes.ts";

export interface Declared {
  file: string;
  key: number;
  operation: string;
  api: Api;
}

/** What generators add to the name of a method. */
const AFFIXES = /^handle_|(Async|WithHttpInfo|_with_http_info|WithResponse|Raw)$/;
const DEEPEST_INHERITANCE = 16;

const plain = (name: string) => name.replaceAll(/[^a-z\d]/gi, "").toLowerCase();
const asWords = (text: string) => ` ${text.toLowerCase().replaceAll(/[^a-z\d\n]+/g, " ")} `.replaceAll("\n", " \n ");

export class DeclaredOperations {
  private readonly byName = new Map<string, Declared[]>();
  private readonly bases = new Map<string, string>();

  constructor(apis: readonly Placed<Api>[]) {
    for (const api of apis) {
      for (const [service, base] of api.bases) this.bases.set(plain(service), plain(base));
      for (const { key, operation, service, name } of api.operations) {
        const declared = { file: api.file, key, operation, api };
        for (const owner of service ? [plain(service), ANY_SERVICE] : [""]) {
          const index = `${owner}/${plain(name)}`;
          if (name && !this.byName.get(index)?.push(declared)) this.byName.set(index, [declared]);
        }
      }
    }
  }

  /** One copy of each operation that it may be; several when nothing tells them apart. */
  namedBy(stub: StubMethod, file: string): Declared[] {
    const candidates = this.candidates(stub);
    if (candidates.length < 2) return candidates;
    const [own = "", imported = ""] = asWords(stub.origin).split("\n");
    let found = best(candidates, (declared) => evidence(declared, own));
    found = best(found, (declared) => evidence(declared, imported));
    found = best(found, (declared) => nearness(declared.file, file));
    // Of copies that are equally near, the one nearest to the top is likeliest to be the original.
    const copies = [...groupBy(found, ({ operation }) => operation).values()];
    return copies.flatMap((all) => best(all, (one) => -one.file.split("/").length).slice(0, 1));
  }

  private candidates({ services, method }: StubMethod): Declared[] {
    for (const written of services.length > 0 ? services : [""]) {
      let service: string | undefined = written === ANY_SERVICE ? written : plain(written);
      for (let depth = 0; service !== undefined && depth < DEEPEST_INHERITANCE; depth++) {
        const found =
          this.byName.get(`${service}/${plain(method)}`) ??
          this.byName.get(`${service}/${plain(method.replace(AFFIXES, ""))}`);
        if (found) return found;
        service = this.bases.get(service);
      }
    }
    return [];
  }
}

/** How much of the definition's package or file name these words spell. */
function evidence({ api, file }: Declared, words: string): number {
  const names = [...api.packages, file.replaceAll(/^.*\/|\.\w+$/g, "")].map(asWords);
  const spelt = (name: string) => words.includes(name) || words.includes(` ${name.replaceAll(" ", "")} `);
  return names.filter(spelt).reduce((sum, name) => sum + name.length, 0);
}
