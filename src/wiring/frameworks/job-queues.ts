// Work that runs later in a worker. The topic is the queue, or where workers take all queues, the job.
import { folderOf } from "../../languages/linking/project.ts";
import { JOBS } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { argumentOf, callsBeside, chainOf, isLike } from "../toolkit/clients.ts";
import { Declaration, declarationOf, definitionOf } from "../toolkit/declaration.ts";
import type { Found, Name } from "../toolkit/found.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";
import { callbackOf, eventOf, Medium } from "../toolkit/topics.ts";

const SCRIPT_LIBRARY = /^(@nestjs\/)?(bull(mq)?|bee-queue|pg-boss|agenda|graphile-worker)$/;
const TASK = /^(task|shared_task|periodic_task|actor)$/;
const jobs = new Medium(JOBS);
const byJob = new Medium(JOBS, /boss|agenda|asynq|mux/i);

/** What `new Queue("mail")` or `@InjectQueue("mail")` calls the queue that a method is called on. */
function queueOf(call: Term): Name {
  const chain = chainOf(call.receiver);
  const made = chain.find((link) => link.isCall && /^(Queue|Bull|BeeQueue)$/.test(link.name));
  if (made || !chain.some(({ name }) => name === "Queue")) return made?.args[0];
  const injected = callsBeside(call, /^InjectQueue$/);
  if (injected.length < 2) return injected[0]?.args[0];
  // A parameter's decorator is not kept with its field, but both come in one order.
  const field = call.receiver?.symbol;
  const fields = field ? [...(new Declaration(call.context, field).owner?.fields.values() ?? [])] : [];
  const queues = fields.filter(({ value }) => value.name === "Queue");
  return queues.length === injected.length
    ? injected[queues.findIndex(({ symbol }) => symbol === field)]?.args[0]
    : undefined;
}

/** A job may have a name of its own within its queue. */
function addJob(call: Term, found: Found): void {
  jobs.report("publishes", queueOf(call), found);
  if (call.name === "add" && call.args.length > 1 && isLike(call.receiver, /^(Queue|Bull)$/))
    jobs.report("publishes", call.args[0], found);
}

export const scriptJobs = defineFramework({
  appliesTo: { family: "typescript", imports: [SCRIPT_LIBRARY], dependencies: [SCRIPT_LIBRARY] },
  handlers: { "Worker|work|define": ({ argumentCount, label }) => argumentCount > 1 && label !== undefined },
  calls: {
    "add|addBulk|createJob|upsertJobScheduler": addJob,
    "registerQueue(Async)?"({ args }, found) {
      for (const queue of args) jobs.report("declares", queue.entry("name"), found);
    },
    process: (call, found) => jobs.report("subscribes", queueOf(call), found, callbackOf(call)),
    Worker: (call, found) =>
      call.callee.isA(/^bullmq/) && jobs.report("subscribes", call.args[0], found, callbackOf(call)),
    "send|sendAfter|now": byJob.sends("name", 0),
    every: byJob.sends(1),
    "work|define": byJob.hears(0),
    addJob: jobs.sends(0),
  },
  annotations: {
    Process: (annotation, method, found) => jobs.report("subscribes", argumentOf(annotation, "name", 0), found, method),
    Processor(annotation, type, found) {
      const methods = [...type.methods.values()].filter((one) => one.name === "process" || one.annotation(/^Process$/));
      for (const method of methods)
        jobs.report("subscribes", argumentOf(annotation, "name", 0), found.at(method), method);
    },
  },
});

/** Celery's own rule: the name that it is given, or else its module's and its own. */
function taskName(task: Declaration): Name {
  const given = task.annotation(TASK)?.option("name", "actor_name");
  if (given) return given;
  const { path } = task.symbol.file;
  let root = folderOf(path);
  while (root.includes("/") && task.context.resolver.project.file(`${root}/__init__.py`)) root = folderOf(root);
  return `${path
    .slice(root.length + 1)
    .replace(/(\/__init__)?\.py$/, "")
    .replaceAll("/", ".")}.${task.name}`;
}

export const pythonJobs = defineFramework({
  appliesTo: { family: "python" },
  calls: {
    "delay|apply_async|s|si|send|send_with_options|(delay|apply_async)_on_commit"({ receiver }, found) {
      const task = declarationOf(receiver?.symbol && receiver);
      if (task?.annotation(TASK)) jobs.report("publishes", taskName(task), found);
    },
    "send_task|enqueue_job": jobs.sends("name", 0),
    signature: (call, found) => call.callee.isA(/celery/i) && jobs.report("publishes", call.args[0], found),
  },
  annotations: {
    "task|shared_task|periodic_task|actor": (annotation, task, found) =>
      // Invoke, Locust and Airflow have tasks too.
      (annotation.name !== "task" ||
        /celery|huey|^app$/i.test(`${annotation.receiver?.name}`) ||
        annotation.receiver?.isA(/celery/i)) &&
      jobs.report("subscribes", taskName(task), found, task),
  },
});

/** Modules often have jobs of one name. */
const rubyName = (job: Declaration | undefined) =>
  job &&
  definitionOf(job.symbol)
    ?.qualifiedName.replace(/\.perform$/, "")
    .replaceAll(".", "::");

export const rubyJobs = defineFramework({
  appliesTo: { family: "ruby" },
  calls: {
    "perform_(later|async|in|at|bulk)"(call, found) {
      const job = chainOf(call.receiver).find((link) => !link.isCall && eventOf(link));
      jobs.report("publishes", rubyName(eventOf(job)), found);
    },
  },
  file(file, found) {
    if (!/\/(jobs|workers|sidekiq)\//.test(file.path)) return;
    for (const method of file.declarations.filter(({ name }) => name === "perform"))
      jobs.report("subscribes", rubyName(method), found.at(method), method);
  },
});

export const goJobs = defineFramework({
  appliesTo: { family: "go", imports: ["github.com/hibiken/asynq"] },
  calls: {
    NewTask: byJob.sends(0),
    // An HTTP server's `mux` has these too.
    "Handle(Func)?": (call, found) => !textOf(call.args[0]).includes("/") && byJob.hears(0)(call, found),
  },
});
