// What Spring, Jakarta EE, Quarkus, Micronaut, Dagger and their kin call because of an annotation.
import { defineFramework } from "../framework.ts";
import { annotatedEntry } from "../toolkit/entries.ts";

const LIFE_CYCLE = "PostConstruct|PreDestroy|(Pre|Post)(Persist|Update|Remove|Load)|Startup|BindingAdapter";
const JOBS = "Scheduled|Schedule|Recover|ShellMethod|Command|Tool|McpTool";
const LISTENERS =
  "(Transactional)?EventListener|(Kafka|Rabbit|Jms|Sqs|Stream)(Listener|Handler)|Subscribe|Incoming|ConsumeEvent|(Message|Subscribe)Mapping|On(Open|Message|Close|Error)";
const WEB =
  "ExceptionHandler|Dgs(Query|Mutation|Data|Subscription)|ModelAttribute|InitBinder|(Rest)?ControllerAdvice|WebFilter|WebServlet|Provider|(Read|Write|Delete)Operation";
const ASPECTS = "Around|AfterReturning|AfterThrowing|AroundInvoke|Aspect";
const CONTAINER =
  "Bean|Provides|Binds|Component|Service|Repository|Configuration|SpringBootApplication|(Application|Request|Session)Scoped|Json(Creator|Value|AnySetter|AnyGetter)";

export const jvmEntries = defineFramework({
  appliesTo: { family: "jvm" },
  annotations: {
    [[LIFE_CYCLE, JOBS, LISTENERS, WEB, ASPECTS, CONTAINER].join("|")]: annotatedEntry,
    "Autowired|Inject": (annotation, on, found) => on.symbol.kind !== "field" && annotatedEntry(annotation, on, found),
    // JUnit has these two as well, without an argument.
    "Before|After": (annotation, on, found) => annotation.parts.length > 0 && annotatedEntry(annotation, on, found),
  },
});
