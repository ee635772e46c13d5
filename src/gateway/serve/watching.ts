// Subscriptions, to resources and to lists.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { listOf } from "../../base/json-values.ts";
import { type Message, RESERVED } from "../upstreams/client-side.ts";
import { type Incoming, type Service, wrongParams } from "./requests.ts";

const PAUSE_MS = { first: 500, longest: 60_000 };
const LISTS = ["tools", "resources", "prompts"] as const;
/** For one session or one stream. */
export const MOST_SUBSCRIPTIONS = 1000;

/** Subscribes to a resource, and again whenever its server has restarted, until `until` aborts. */
export async function watchResource(
  service: Service,
  incoming: Incoming,
  uri: string,
  until: AbortSignal,
  tell: (news: Message) => void,
): Promise<void> {
  const subscribe = () => {
    const watch = { until, onLost: () => void subscribeAgain().catch(() => {}) };
    const hear = (news: Message) =>
      (news.method === "notifications/resources/updated" ? tell : incoming.client.tell)(news);
    const client = { ...incoming.client, watch, tell: hear };
    return service.answer({ ...incoming, method: "resources/subscribe", params: { uri }, signal: until, client });
  };
  async function subscribeAgain(): Promise<void> {
    for (let pauseMs = PAUSE_MS.first; ; pauseMs = Math.min(pauseMs * 2, PAUSE_MS.longest)) {
      await sleep(pauseMs, undefined, { signal: until, ref: false });
      // It may have changed while nobody watched.
      if (await subscribe().catch(() => false))
        return tell({ method: "notifications/resources/updated", params: { uri } });
    }
  }
  await subscribe();
}

/** `subscriptions/listen`, which has no answer for as long as there is something to listen for. */
export async function listen(service: Service, incoming: Incoming, id: unknown, send: (news: Message) => void) {
  const { params, signal } = incoming;
  const wanted = params.notifications;
  const uris = isJsonObject(wanted) ? [...new Set(listOf(wanted.resourceSubscriptions).map(String))] : [];
  if (!isJsonObject(wanted) || uris.length > MOST_SUBSCRIPTIONS)
    throw wrongParams(`notifications must be an object, with at most ${MOST_SUBSCRIPTIONS} resources.`);
  const _meta = { [`${RESERVED}subscriptionId`]: id };
  let isAcknowledged = false;
  const tell = (news: Message) => isAcknowledged && send({ ...news, params: { ...news.params, _meta } });

  const capabilities = service.capabilities();
  const lists = LISTS.filter((list) => wanted[`${list}ListChanged`] === true && capabilities[list]?.listChanged);
  const agreed: JsonObject = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
  const watched: string[] = [];
  for (const uri of capabilities.resources?.subscribe ? uris : []) {
    await watchResource(service, incoming, uri, signal, tell).then(
      () => watched.push(uri),
      () => {},
    );
  }
  if (watched.length > 0) agreed.resourceSubscriptions = watched;
  isAcknowledged = true;
  tell({ method: "notifications/subscriptions/acknowledged", params: { notifications: agreed } });
  if (Object.keys(agreed).length > 0 && !signal.aborted) {
    const stop = service.onChange(() => {
      for (const list of lists) tell({ method: `notifications/${list}/list_changed` });
    });
    await once(signal, "abort");
    stop();
  }
  return { _meta };
}
