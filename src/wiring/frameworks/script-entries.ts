// What the frameworks of TypeScript and JavaScript call: NestJS, Angular, Vue, React's classes, commands, jobs and middleware.
import { defineFramework } from "../framework.ts";
import type { CodeFile } from "../toolkit/code-file.ts";
import { annotatedEntry, calledAs, passedAs } from "../toolkit/entries.ts";
import type { Found } from "../toolkit/found.ts";
import { isRouter } from "../toolkit/routers.ts";

const NEST =
  "Cron|Interval|Timeout|OnEvent|Process|On(Queue|Worker)\\w+|SubscribeMessage|MessagePattern|EventPattern|Command";
const LISTENERS = "HostListener|(Before|After)(Insert|Update|Remove|Load|Create|Save|Destroy)|Watch|Listen";
const HOOKS =
  "ng(On\\w+|DoCheck|After\\w+)|on(Module|Application)\\w+|beforeApplicationShutdown|can(Activate\\w*|Deactivate|Match)|intercept|transform|catch|use|configure|handle(Connection|Disconnect)|afterInit|validate|create\\w+Options";
const DECORATED = "Component|Directive|Pipe|Injectable|Controller|Module|Catch|WebSocketGateway";

const VUE_OPTIONS =
  /^(data|setup|render|provide|default|validator|(before)?(created?|mount(ed)?|updated?|unmount(ed)?|destroy(ed)?)|(de)?activated|errorCaptured|beforeRoute\w+|asyncData|head)$/i;

function markVueOptions({ source, declarations }: CodeFile, found: Found): void {
  const fields = new Set(source.facts.definitions.filter(({ kind }) => kind === "field").map(({ name }) => name));
  for (const method of declarations.filter(({ symbol }) => symbol.kind === "method")) {
    if (VUE_OPTIONS.test(method.name)) found.entry(method, "Vue's option");
    else if (fields.has(method.name) || /[.$]/.test(method.name)) found.entry(method, "Vue's watcher");
  }
}

export const scriptEntries = defineFramework({
  appliesTo: { family: "typescript" },
  file: (file, found) => file.path.endsWith(".vue") && markVueOptions(file, found),
  annotations: {
    [`${NEST}|${LISTENERS}`]: annotatedEntry,
    [DECORATED]: (annotation, type, found) => calledAs(`hook of a @${annotation.name}`, HOOKS)(type, found),
    "(Command|Query|Events)Handler|Processor": (annotation, type, found) =>
      calledAs(`@${annotation.name}`, "execute|handle|process")(type, found),
  },
  classes: {
    "Component|PureComponent": calledAs(
      "React's life cycle",
      "render|component(Did|Will)\\w+|shouldComponentUpdate|getDerivedState\\w+|getSnapshotBeforeUpdate",
    ),
    MigrationInterface: calledAs("migration", "up|down"),
    "HTMLElement|LitElement": calledAs("custom element's life cycle", "\\w+Callback|render|(firstU|u)pdated"),
  },
  calls: {
    "use|addHook": (call, found) => call.receiver && isRouter(call.receiver) && passedAs("middleware")(call, found),
    "schedule|scheduleJob|CronJob|Cron": passedAs("scheduled job"),
    "action|command": (call, found) =>
      call.receiver?.isA(/^(commander|yargs|cac)\b/) && passedAs("command")(call, found),
  },
});
