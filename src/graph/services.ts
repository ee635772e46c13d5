// The deployables of each repository. What lies in none belongs to the repository itself.

import { foldersAbove } from "../languages/linking/project.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import { repoNameOf } from "./model.ts";
import { perCatalog } from "./per-catalog.ts";

export const deployablesOf = perCatalog((catalog) => {
  const query = "SELECT folder FROM deployables WHERE instr(folder, '/') ORDER BY folder";
  const folders = connectionOf(catalog).column<string>(query);
  return new Set(folders.filter((folder) => catalog.isVisible(folder)));
});

/** Whether a repository is deployed itself, beside the folders in it. */
export function isDeployed(catalog: Catalog, repo: string): boolean {
  return connectionOf(catalog).get("SELECT 1 FROM deployables WHERE folder = ?", repo) !== undefined;
}

export function serviceOf(catalog: Catalog, path: string): string {
  const folders = deployablesOf(catalog);
  return foldersAbove(path).find((folder) => folders.has(folder)) ?? repoNameOf(path);
}

/** The services whose images a file is copied into. */
export function servicesCopying(catalog: Catalog, path: string): string[] {
  const query = "SELECT DISTINCT folder FROM deployables, json_each(copies) WHERE instr(?1 || '/', value || '/') = 1";
  return connectionOf(catalog).column<string>(query, path);
}

/** The services that hold another's address or pass requests on to it, each with the file that says so. */
export function serviceTies(catalog: Catalog): [path: string, from: string, to: string][] {
  return connectionOf(catalog)
    .tuples<[string, string, string]>("path, caller, callee", "service_ties")
    .filter((ends) => ends.every((end) => catalog.isVisible(end)));
}

/** The settings and hosts by which a file knows the addresses of services. */
export function addressesIn(catalog: Catalog, path: string): [spelt: string, service: string][] {
  const ties = "service_files, json_each(joined, '$.ties') AS tie WHERE service_files.path = ?";
  return connectionOf(catalog).tuples("tie.value ->> 'spelt', tie.value ->> 'to'", ties, path);
}
