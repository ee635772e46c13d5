// Files of SQL, and the statements in MyBatis's mappers.
import { UNDOES_MIGRATION } from "../../base/file-roles.ts";
import { defineFramework } from "../framework.ts";
import { readSql } from "../sql/read.ts";
import { reportSql } from "../toolkit/tables/report.ts";

/** What undoes a migration drops nothing that today's code may use. */
const UNDO_SECTION = /^--\s*(\+goose down|\+migrate down|migrate:down|\/\/@undo)/im;

const lineBreaksOf = (text: string): string => text.replace(/[^\n]+/g, "");

function sqlInMapper(xml: string): string {
  if (!/<mapper\s/.test(xml)) return "";
  const sql = xml.replace(
    /<!\[CDATA\[|\]\]>|<!--[\s\S]*?(?:-->|$)|<(\/?)([a-zA-Z?!]\w*)[^<>]*>/g,
    (tag, closes, name = "") => {
      const isStatement = /^(select|insert|update|delete|sql|selectKey)$/.test(name);
      const word = closes ? "" : ({ where: "WHERE", set: "SET", include: "{}" }[name as string] ?? "");
      return ` ${isStatement ? ";" : word} ${lineBreaksOf(tag)}`;
    },
  );
  return sql.replaceAll("&lt;", "<").replaceAll("&gt;", ">");
}

export const sqlFiles = defineFramework({
  appliesTo: {
    family: [],
    files: /\.(p?sql|pgsql|ddl|cql)$|(Mapper|Dao)\.xml$|\/(mappers?|mybatis|sqlmaps?)\/.*\.xml$/i,
  },
  text({ path, text }, found) {
    const { uses } = readSql(path.endsWith(".xml") ? sqlInMapper(text) : text);
    const section = UNDO_SECTION.exec(text);
    const undoneFrom = section ? lineBreaksOf(text.slice(0, section.index)).length : Number.POSITIVE_INFINITY;
    const isUndo = UNDOES_MIGRATION.test(path);
    reportSql(
      found,
      uses.map((use) => (isUndo || use.line > undoneFrom ? { ...use, drops: false } : use)),
    );
  },
});
