import fc from "fast-check";
import { expect, test } from "vitest";
import { readFragment, readSql } from "../../src/wiring/sql/read.ts";

const RUNS = { seed: 19, numRuns: 1500 };
const STATEMENTS = [
  "SELECT u.name, o.total AS sum FROM users u LEFT JOIN orders o ON o.user_id = u.id WHERE o.total > ( SELECT avg ( p.total ) FROM orders p ) ORDER BY sum",
  "WITH big AS ( SELECT total FROM orders ) SELECT b.total FROM big b UNION SELECT id FROM users",
  "INSERT INTO users ( id , name ) VALUES ( $1 , 'FROM pets' ) ON CONFLICT ( id ) DO UPDATE SET name = excluded.name RETURNING id",
  "UPDATE orders o SET total = 0 FROM users u WHERE u.id = o.user_id",
  "DELETE FROM orders WHERE user_id IN ( SELECT u.id FROM users u )",
  "CREATE TABLE orders ( user_id int REFERENCES users ( id ) , total numeric ( 8 , 2 ) , PRIMARY KEY ( user_id ) )",
  "ALTER TABLE users ADD COLUMN name text , DROP COLUMN id",
];
const SCHEMA = ["users", "users.id", "users.name", "orders", "orders.user_id", "orders.total"];
const namesOf = ({ uses }) =>
  uses.filter(({ tentative }) => !tentative).map(({ table, column }) => (column ? `${table}.${column}` : table));

test("any tokens in any order give uses on the text's own lines, and no error", () => {
  const words = [
    ...new Set(STATEMENTS.flatMap((text) => text.split(" "))),
    ...`' " \` [ ; -- /* $$ {} %s . \\ \n`.split(" "),
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 60, size: "max" }), (tokens) => {
      const text = tokens.join(" ");
      const uses = [...readSql(text, (alias) => alias).uses, ...readFragment(text, "t", (alias) => alias).uses];
      for (const { table, line } of uses) {
        expect(table).not.toBe("");
        expect(line).toBeLessThan(text.split("\n").length);
      }
    }),
    RUNS,
  );
});

test.each(STATEMENTS)("no beginning of %s names what the schema lacks", (statement) => {
  const words = statement.split(" ");
  expect(namesOf(readSql(statement)).length).toBeGreaterThan(2);
  for (let count = 0; count <= words.length; count++) {
    const text = `${words.slice(0, count).join(" ")} {}`;
    expect(SCHEMA, text).toEqual(expect.arrayContaining(namesOf(readSql(text))));
  }
});

test("comments, line breaks and the case of keywords change nothing", () => {
  const blank = fc.constantFrom(" ", "\n", "\t", "\u00a0", " /* FROM pets */ ", " -- it's\n");
  fc.assert(
    fc.property(fc.constantFrom(...STATEMENTS), fc.infiniteStream(blank), (statement, blanks) => {
      const spaced = statement.toLowerCase().replace(/ (?!pets)/g, () => blanks.next().value);
      expect(namesOf(readSql(spaced))).toEqual(namesOf(readSql(statement)));
    }),
    { ...RUNS, numRuns: 100 },
  );
});

test("deep nesting and open quotes end", () => {
  for (const filler of ["(", "( SELECT ", "'\\", "/*", "{", "a.", ","])
    expect(namesOf(readSql(`DELETE FROM users; SELECT ${filler.repeat(50_000)}`))).toEqual(["users"]);
});
