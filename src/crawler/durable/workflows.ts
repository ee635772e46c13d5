import { messageOf } from "../../base/errors.ts";
import type { SharedState } from "../../base/postgres/shared-state.ts";
import type { Replicas } from "../../base/replicas.ts";
import type { Gateway } from "../../gateway/gateway.ts";
import { refreshAll } from "../../gateway/registry/refresh-all.ts";
import { CRAWLER, crawlRepositories } from "../crawl.ts";
import { newsOf } from "../news.ts";
import { DBOS } from "./engine.ts";

const QUEUE = "crawl";
const READ_AT_ONCE = 4;
const RETRIES = { retriesAllowed: true, maxAttempts: 3, intervalSeconds: 2, backoffRate: 4 };
const KEPT_MS = 86_400_000;
const FORGOTTEN_AT_ONCE = 20_000;
/** Raise it when a workflow's steps change. Runs that another version began are then left to that version. */
const WORKFLOWS_VERSION = "1";

/**
 * Joins the replicas' crawl. On the schedule, one of them looks through the repositories and queues each source that
 * is left to read. All take sources from that queue.
 */
export async function launchCrawls(gateway: Gateway, state: SharedState, minutes: number): Promise<void> {
  const { registry } = gateway;
  const say = (lines: string[]) => lines.length > 0 && console.error(lines.join("\n"));

  const readOnce = async (name: string) => {
    const servers = registry.find(name) ? await refreshAll(registry, [name], CRAWLER) : [];
    const error = servers[0]?.error;
    if (error && (DBOS.stepStatus?.currentAttempt ?? 0) < RETRIES.maxAttempts) throw error;
    say(newsOf({ servers, problems: [] }));
  };
  const read = DBOS.registerWorkflow(
    (name: string) => DBOS.runStep(() => readOnce(name), { name: "read", ...RETRIES }),
    {
      name: "read",
    },
  );

  const survey = async () => {
    const { report, unread } = await crawlRepositories(gateway);
    say(newsOf(report));
    return unread;
  };
  const round = DBOS.registerWorkflow(
    async () => {
      for (const name of await DBOS.runStep(survey, { name: "survey", ...RETRIES })) {
        // A source that still waits from the last round is not queued again.
        const once = { enqueueOptions: { deduplicationID: name }, duplicationPolicy: "return-existing" } as const;
        await DBOS.startWorkflow(read, { queueName: QUEUE, ...once })(name);
      }
      await DBOS.runStep(forgetOldRuns, { name: "forget" });
    },
    { name: "round" },
  );

  const ignore = () => {};
  const error = (cause: unknown) => state.problem || console.error(`The crawl failed: ${messageOf(cause)}`);
  DBOS.setConfig({
    name: "loregate",
    systemDatabaseUrl: state.connection.address.url,
    systemDatabaseSchemaName: "loregate_crawls",
    systemDatabasePoolSize: 4,
    applicationVersion: WORKFLOWS_VERSION,
    executorID: state.connection.id,
    logger: { debug: ignore, info: ignore, warn: ignore, error },
  });
  await DBOS.launch();
  await DBOS.registerQueue(QUEUE, { workerConcurrency: READ_AT_ONCE, minPollingIntervalMs: 250 });
  await DBOS.applySchedules([
    { scheduleName: "round", workflowFn: round, schedule: cronOf(minutes), queueName: QUEUE },
  ]);
}

/** DBOS resumes a run only where it began. The runs of a replica that is gone go back in the queue, for any. */
export async function resumeAbandoned(state: SharedState, replicas: Replicas): Promise<void> {
  const abandoned = async () => {
    const running = await DBOS.listWorkflows({ status: "PENDING", loadInput: false, loadOutput: false });
    const areAlive = await Promise.all(running.map(({ executorId = "" }) => replicas.isAlive(executorId)));
    return running.filter((_, index) => !areAlive[index]).map(({ workflowID }) => workflowID);
  };
  if ((await abandoned()).length === 0) return;
  await state.withLock("resume", async () => DBOS.resumeWorkflows(await abandoned(), { queueName: QUEUE }));
}

async function forgetOldRuns(): Promise<void> {
  const endTime = new Date(Date.now() - KEPT_MS).toISOString();
  const old = await DBOS.listWorkflows({ endTime, limit: FORGOTTEN_AT_ONCE, loadInput: false, loadOutput: false });
  if (old.length > 0) await DBOS.deleteWorkflows(old.map(({ workflowID }) => workflowID));
}

/** Cron counts in one unit, so 90 minutes become every hour: never less often than was asked. */
function cronOf(minutes: number): string {
  const every = (count: number) => `*/${Math.max(1, Math.floor(count))}`;
  if (minutes < 1) return `${every(minutes * 60)} * * * * *`;
  if (minutes < 60) return `${every(minutes)} * * * *`;
  if (minutes < 24 * 60) return `0 ${every(minutes / 60)} * * *`;
  return `0 0 ${every(Math.min(minutes / (24 * 60), 28))} * *`;
}
