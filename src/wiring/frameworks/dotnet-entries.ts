// What .NET's hosts call: services in the container, middleware, handlers of MediatR and MassTransit, functions and jobs.
import { defineFramework } from "../framework.ts";
import { declarationOf } from "../toolkit/declaration.ts";
import { annotatedEntry, calledAs, passedAs } from "../toolkit/entries.ts";

export const dotnetEntries = defineFramework({
  appliesTo: { family: "csharp" },
  annotations: {
    "Function|FunctionName|JSInvokable|RelayCommand|McpServerTool|KernelFunction|ModuleInitializer": annotatedEntry,
  },
  classes: {
    IHostedService: calledAs("hosted service", "(Start|Stop)Async"),
    "I(Request|Notification|Command|Query|\\w*Event)Handler|IPipelineBehavior": calledAs(
      "message handler",
      "Handle(Async)?",
    ),
    IConsumer: calledAs("message handler", "Consume"),
    "IJob|IInvocable": calledAs("scheduled job", "Execute|Invoke"),
    "I(Async)?(Action|Result|Exception|Authorization|Resource|Endpoint)Filter|IMiddleware|IExceptionHandler": calledAs(
      "middleware",
      "On\\w+|InvokeAsync|TryHandleAsync",
    ),
    PageModel: calledAs("Razor page handler", "On(Get|Post|Put|Delete)\\w*"),
    Hub: calledAs("SignalR hub", "[A-Z]\\w*"),
    IEntityTypeConfiguration: calledAs("Entity Framework", "Configure"),
    IHealthCheck: calledAs("health check", "CheckHealthAsync"),
    MonoBehaviour: calledAs("Unity message", "Awake|Start|(Fixed|Late)?Update|On[A-Z]\\w+"),
  },
  calls: {
    "(Try)?Add(Keyed)?(Scoped|Transient|Singleton)|AddHostedService|AddHttpClient|AddDbContext"(call, found) {
      const made = declarationOf(call.typeArguments.at(-1));
      found.entry(made, `made by the container (${call.name})`);
      if (made?.symbol.kind === "class") found.edge("calls", made);
    },
    "UseMiddleware|UseStartup"(call, found) {
      passedAs(call.name)(call, found);
      for (const [name, method] of declarationOf(call.typeArguments[0])?.methods ?? [])
        if (/^(Invoke(Async)?|Configure(Services)?)$/.test(name)) found.edge("calls", method);
    },
  },
});
