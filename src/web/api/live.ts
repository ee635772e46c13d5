// Keeps what is on the screen up to date, by asking the server every few seconds whether anything has changed.

import type { Session } from "../../api/gateway.ts";
import type { Pulse } from "../../api/knowledge.ts";
import { servedHome } from "../home.ts";
import { Store } from "../store.ts";
import { ApiError, isConnected, request, requestText } from "./client.ts";

const RESTING_MS = 3000;
const BUILDING_MS = 700;
/** A server that is suspended takes connections, and answers none. */
const SILENCE_MS = 4000;
/** A pulse waits for the edits that are being indexed. */
const PULSE_PATIENCE_MS = 15_000;

const TOPICS = ["knowledge", "gateway"] as const;
export type Topic = (typeof TOPICS)[number];

export const session = new Store<Session | undefined>(undefined);
export const pulse = new Store<Pulse | undefined>(undefined);
/** Raising one makes the views of that topic ask again. */
export const revisions: Record<Topic, Store<number>> = { knowledge: new Store(0), gateway: new Store(0) };

export function askAgain(...topics: Topic[]): void {
  for (const topic of topics) revisions[topic].set(revisions[topic].value + 1);
}

/** Raised when a person signs out, in any tab, or when another signs in. Nothing of one visit is shown in the next. */
export const visit = new Store(0);
/** Who signed in for this visit, even if that has lapsed since. */
export const visitor = new Store<string | undefined>(undefined);
const otherTabs = new BroadcastChannel("visit");

function beginVisit(): void {
  visitor.set(undefined);
  visit.set(visit.value + 1);
}

otherTabs.onmessage = () => {
  beginVisit();
  void takePulse();
};

export async function signOut(): Promise<void> {
  await requestText("session", { method: "DELETE" });
  otherTabs.postMessage("ended");
  beginVisit();
}

session.subscribe((now) => {
  servedHome.set(now?.home);
  if (!now?.signed_in) return;
  if (visitor.value !== undefined && visitor.value !== now.caller?.id) beginVisit();
  visitor.set(now.caller?.id);
});

let wasLost = false;
isConnected.subscribe((connected) => {
  wasLost ||= !connected;
});

export async function takePulse(): Promise<void> {
  try {
    const now = await request<Session>("session", { signal: AbortSignal.timeout(SILENCE_MS) });
    const isOtherCaller = session.value !== undefined && now.caller?.id !== session.value.caller?.id;
    if (JSON.stringify(now) !== JSON.stringify(session.value)) session.set(now);
    if (isOtherCaller || wasLost) askAgain(...TOPICS);
    wasLost = false;
    const next = now.caller
      ? await request<Pulse>("pulse", { signal: AbortSignal.timeout(PULSE_PATIENCE_MS) })
      : undefined;
    const before = pulse.value;
    pulse.set(next);
    askAgain(...TOPICS.filter((topic) => before && next && before[topic] !== next[topic]));
  } catch (error) {
    // A lost connection has its banner, and any other failure shows in the view that it concerns.
    if (!(error instanceof ApiError)) throw error;
    wasLost = true;
    pulse.set(undefined);
  }
}

export async function keepTakingPulse(): Promise<void> {
  document.onvisibilitychange = () => document.hidden || takePulse();
  for (;;) {
    if (!document.hidden || !session.value) await takePulse();
    await new Promise((resolve) => setTimeout(resolve, pulse.value?.index === "building" ? BUILDING_MS : RESTING_MS));
  }
}
