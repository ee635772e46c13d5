// Liquibase's change logs in XML. Those in SQL are read like any other SQL.
import { defineFramework } from "../framework.ts";
import { report } from "../toolkit/tables/report.ts";

const TAG = /<!--[\s\S]*?(?:-->|$)|<(\/?)(\w+)([^<>]*)>/g;
const DECLARES =
  /^(createTable|(add|drop|rename)Column|(drop|rename)Table|modifyDataType|\w+(NotNullConstraint|DefaultValue))$/;
const WRITES = /^(insert|update|delete|load(Update)?Data)$/;

function relationOf(change: string): "declares" | "writes" | "reads" {
  if (DECLARES.test(change)) return "declares";
  return WRITES.test(change) ? "writes" : "reads";
}

export const liquibase = defineFramework({
  appliesTo: { family: [], files: /(change-?(log|set)|liquibase|migration|\/db\/).*\.xml$/i },
  text({ text }, found) {
    if (!text.includes("<databaseChangeLog")) return;
    let change = "";
    let table = "";
    let isRollback = false;
    let line = 1;
    let offset = 0;
    for (const { 1: closes, 2: tag = "", 3: attributes = "", index } of text.matchAll(TAG)) {
      line += text.slice(offset, index).split("\n").length - 1;
      offset = index;
      if (tag === "rollback") isRollback = !closes && !attributes.endsWith("/");
      if (closes && tag === change) table = "";
      if (closes || isRollback) continue;
      const value = (name: string) => new RegExp(`\\b${name}="(\\w+)"`).exec(attributes)?.[1];
      const named = value("(?:table|oldTable|baseTable)Name");
      if (named) change = tag;
      table = named ?? table;
      if (!table || (!named && tag !== "column")) continue;
      const relation = relationOf(change);
      const drops = /^(drop|rename)(Table|Column)$/.test(change);
      const column = value(named ? "(?:column|oldColumn)Name" : "name");
      const renamed = value("new(?:Table|Column)Name");
      const here = found.at(line);
      if (named) report(here, { relation, table, drops: drops && change.endsWith("Table") });
      if (column) report(here, { relation, table, column, drops });
      if (renamed) report(here, column ? { relation, table, column: renamed } : { relation, table: renamed });
    }
  },
});
