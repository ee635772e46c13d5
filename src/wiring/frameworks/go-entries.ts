// What Go's libraries call: commands, jobs, middleware and the constructors of a container.
import { defineFramework } from "../framework.ts";
import { passedAs } from "../toolkit/entries.ts";
import { isRouter } from "../toolkit/routers.ts";

/** Nothing in the code says that a type has these interfaces. */
const INTERFACES: [methods: RegExp, how: string][] = [
  [/^ServeHTTP$/, "http.Handler"],
  [/^(Unm|M)arshal(JSON|YAML|XML|Text|Binary|BSON)$/, "encoding"],
  [/^(Less|Swap)$/, "sort.Interface"],
  [/^Scan$/, "sql.Scanner"],
  [/^(TableName|(Before|After)(Create|Save|Update|Delete|Find))$/, "ORM's hook"],
];

export const goEntries = defineFramework({
  appliesTo: { family: "go" },
  calls: {
    "Command|App": passedAs(
      "command",
      "Run",
      "RunE",
      "PreRun",
      "PreRunE",
      "PersistentPreRun",
      "PersistentPreRunE",
      "Action",
    ),
    "AddFunc|NewTask|RegisterWorkflow|RegisterActivity": passedAs("job"),
    Use: (call, found) => call.receiver && isRouter(call.receiver) && passedAs("middleware")(call, found),
    "(Chain)?(Unary|Stream)Interceptor": passedAs("middleware"),
    "Provide|Invoke|Build|NewSet": (call, found) =>
      call.receiver?.isA(/\/(fx|dig|wire)\b/) && passedAs("dependency injection")(call, found),
  },
  file(file, found) {
    for (const declaration of file.declarations) {
      const { name, symbol } = declaration;
      if (name === "init" && symbol.kind === "function") found.entry(declaration, "runs when its package loads");
      const [, how] = (symbol.kind === "method" && INTERFACES.find(([methods]) => methods.test(name))) || [];
      if (how) found.entry(declaration, how);
    }
  },
});
