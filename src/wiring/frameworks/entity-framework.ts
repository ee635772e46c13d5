import { Flag } from "../../languages/code.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { isOwn } from "../toolkit/clients.ts";
import type { Declaration } from "../toolkit/declaration.ts";
import { nameGivenBy } from "../toolkit/tables/entities.ts";
import { stepRules } from "../toolkit/tables/migrations.ts";
import { classOf, type Model, mapClasses, modelFinder, offeredTerm, spelled } from "../toolkit/tables/models.ts";
import { attributeRule } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import { COLUMN_NAME, DEFAULT_TABLE_NAME, TABLE_NAME } from "../toolkit/tables/topics.ts";
import type { Term } from "../toolkit/term.ts";

const WRITES = "(Add|Insert|Update|Remove|Delete)(Range)?(Async)?|Execute(Update|Delete)(Async)?";
const GIVES_ROWS = /^(Get(By\w+|List|All)?|Find|List|(First|Single)(OrDefault)?)Async$/;
const COLLECTION = /^(I?(ReadOnly)?(List|Collection)|IEnumerable|I?(Hash)?Set)\b/;

const offered = (type: Declaration, topic: string, name = type.name) =>
  offeredTerm(type.context, type.symbol.file, topic, name);

const { modelOfClass, declare } = mapClasses({
  table(type) {
    // Other classes may have the entity's name, so an offer holds the class beside the table.
    const given = (topic: string) => {
      const [entity, table] = offered(type, topic)?.parts ?? [];
      return classOf(entity)?.symbol === type.symbol ? spelled(table) : undefined;
    };
    return given(TABLE_NAME) ?? nameGivenBy(type.annotation(/^Table$/)) ?? given(DEFAULT_TABLE_NAME);
  },
  column(field, type) {
    const configured = offered(type, COLUMN_NAME, `${type.name}.${field.name}`);
    if (configured) return spelled(configured);
    const { value, symbol, name } = field;
    if (field.annotation(/^NotMapped$/) || symbol.flags & Flag.static || symbol.kind === "constant") return undefined;
    // A key may have a class of its own, as `ProductId` does.
    const isObject = (classOf(value)?.symbol.kind ?? "enum") !== "enum" && !name.endsWith("Id");
    const isNavigation = isObject || COLLECTION.test(value.name);
    return nameGivenBy(field.annotation(/^Column$/)) ?? (isNavigation || !/^[A-Z]/.test(name) ? undefined : name);
  },
});

/** The `Order` of a `DbSet<Order>`, of `Set<Order>()` or of an `IRepository<Order>`. */
function entityIn(term: Term | undefined): Model | undefined {
  if (!term) return undefined;
  if (term.isCall) return /^Set\b/.test(term.name) ? modelOfClass(classOf(term.typeArguments[0])) : undefined;
  const { symbol } = term;
  const typed = symbol?.kind === "field" ? term.valueOf(symbol) : term;
  return /^(DbSet|\w*Repository\w*)\b/.test(typed.name) ? modelOfClass(classOf(typed.typeArguments[0])) : undefined;
}

/** A library's generic repository gives rows whose type no source declares. */
const rowsOfRepository = modelFinder(
  (term) => (term.isCall && GIVES_ROWS.test(term.name) && !isOwn(term) ? entityIn(term.receiver) : undefined),
  /^(Where|OrderBy\w*|Skip|Take|ToList|ToArray|(First|Single|Last)(OrDefault)?)$/,
);

export const entityFramework = defineFramework({
  appliesTo: { family: "csharp" },
  classes: { [ANY_NAME]: declare },
  members: { [ANY_NAME]: attributeRule(rowsOfRepository) },
  calls: {
    [WRITES](call, found) {
      let root = call.receiver;
      while (root?.isCall && root.name !== "Set" && root.receiver) root = root.receiver;
      const isContext = call.receiver?.isA(/DbContext$/);
      const model = entityIn(root) ?? (isContext ? modelOfClass(classOf(call.args[0])) : undefined);
      if (model) report(found, { relation: "writes", table: model.table });
    },
    "(Where|Select|Include|OrderBy|First|Single|Last|Find|Any|All|Count|LongCount|Sum|Max|Min|To|As|Join|GroupBy|Skip|Take|FromSql|Get|List)\\w*"(
      { receiver },
      found,
    ) {
      const model = entityIn(receiver);
      if (model) report(found, { relation: "reads", table: model.table });
    },
    ...stepRules(
      {
        CreateTable: "name=table columns=columns",
        DropTable: "name=-table",
        RenameTable: "name=-table newName=table",
        "(Add|Alter)Column(`1)?": "table=table name=column",
        DropColumn: "table=table name=-column",
        RenameColumn: "table=table name=-column newName=column",
        "CreateIndex|AddForeignKey": "table=table column=indexed columns=indexed principalTable=other",
      },
      (call) => call.receiver?.isA(/MigrationBuilder$/) && (call.name !== "RenameTable" || call.option("newName")),
    ),
  },
});
