// What the frameworks of TypeScript and JavaScript call: NestJS, Angular, React's classes, commands, jobs and middleware.
import { defineFramework } from "../framework.ts";
import { annotatedEntry, calledAs, passedAs } from "../toolkit/entries.ts";
import { isRouter } from "../toolkit/routers.ts";

const NEST =
  "Cron|Interval|Timeout|OnEvent|Process|On(Queue|Worker)\\w+|SubscribeMessage|MessagePattern|EventPattern|Command";
const LISTENERS = "HostListener|(Before|After)(Insert|Update|Remove|Load|Create|Save|Destroy)|Watch|Listen";
const HOOKS =
  "ng(On\\w+|DoCheck|After\\w+)|on(Module|Application)\\w+|beforeApplicationShutdown|can(Activate\\w*|Deactivate|Match)|intercept|transform|catch|use|configure|handle(Connection|Disconnect)|afterInit";
const DECORATED = "Component|Directive|Pipe|Injectable|Controller|Module|Catch|WebSocketGateway";

export const scriptEntries = defineFramework({
  appliesTo: { family: "typescript" },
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
    "HTMLElement|LitElement": calledAs("custom element's life cycle", "\\w+Callback|render|(firstU|u)pdated"),
  },
  calls: {
    "use|addHook": (call, found) => call.receiver && isRouter(call.receiver) && passedAs("middleware")(call, found),
    "schedule|scheduleJob|CronJob|Cron": passedAs("scheduled job"),
    "action|command": (call, found) =>
      call.receiver?.isA(/^(commander|yargs|cac)\b/) && passedAs("command")(call, found),
  },
});
