// What Go's libraries call: commands, jobs, middleware and the constructors of a container.
import { defineFramework } from "../framework.ts";
import { passedAs } from "../toolkit/entries.ts";
import { isRouter } from "../toolkit/routers.ts";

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
    for (const declaration of file.declarations)
      if (declaration.name === "init" && declaration.symbol.kind === "function")
        found.entry(declaration, "runs when its package loads");
  },
});
