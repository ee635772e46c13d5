// Keeps what is on the screen up to date, by asking the server every few seconds whether anything has changed.

import type { Session } from "../../api/gateway.ts";
import type { Pulse } from "../../api/knowledge.ts";
import { Store } from "../store.ts";
import { ApiError, isConnected, request } from "./client.ts";

const RESTING_MS = 3000;
const BUILDING_MS = 700;

export type Topic = "knowledge" | "gateway";

export const session = new Store<Session | undefined>(undefined);
export const pulse = new Store<Pulse | undefined>(undefined);
/** Raising one makes the views of that topic ask again. */
export const revisions: Record<Topic, Store<number>> = { knowledge: new Store(0), gateway: new Store(0) };

export function askAgain(...topics: Topic[]): void {
  for (const topic of topics) revisions[topic].set(revisions[topic].value + 1);
}

export async function takePulse(): Promise<void> {
  const [before, callerBefore, wasConnected] = [pulse.value, session.value?.caller?.id, isConnected.value];
  try {
    const now = await request<Session>("session");
    if (JSON.stringify(now) !== JSON.stringify(session.value)) session.set(now);
    if (!now.caller) return;
    const next = await request<Pulse>("pulse");
    pulse.set(next);
    if (!wasConnected || (before && now.caller.id !== callerBefore)) return askAgain("knowledge", "gateway");
    for (const topic of ["knowledge", "gateway"] as const) if (before && before[topic] !== next[topic]) askAgain(topic);
  } catch (error) {
    // A lost connection has its banner, and any other failure shows in the view that it concerns.
    if (!(error instanceof ApiError)) throw error;
  }
}

export async function keepTakingPulse(): Promise<void> {
  if (!document.hidden || !session.value) await takePulse();
  setTimeout(keepTakingPulse, pulse.value?.index === "building" ? BUILDING_MS : RESTING_MS);
}
