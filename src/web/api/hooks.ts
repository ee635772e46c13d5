import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { useStore } from "../store.ts";
import { type ApiError, asApiError, request } from "./client.ts";
import { askAgain, revisions, session, type Topic, takePulse } from "./live.ts";

const MAX_REMEMBERED = 40;
/** Going back shows the last answer at once, while it is asked for again. A new caller gets none of them. */
const remembered = new Map<string, unknown>();
session.subscribe(() => remembered.clear());

export interface Resource<Answer> {
  data?: Answer;
  /** The answer to the path before, while this one loads. */
  previous?: Answer;
  error?: ApiError;
  retry(): void;
}

/** The answer of a GET, asked again whenever its topic changes. Without a path nothing is asked. */
export function useApi<Answer>(path: string | undefined, topic: Topic = "knowledge"): Resource<Answer> {
  const revision = useStore(revisions[topic]);
  const [last, setLast] = useState<{ path?: string; data?: Answer; error?: ApiError }>({});
  useLayoutEffect(() => {
    if (path === undefined) return;
    const aborter = new AbortController();
    request<Answer>(path, { signal: aborter.signal }).then(
      (data) => {
        remembered.delete(path);
        remembered.set(path, data);
        for (const oldest of [...remembered.keys()].slice(0, -MAX_REMEMBERED)) remembered.delete(oldest);
        if (!aborter.signal.aborted) setLast({ path, data });
      },
      (thrown) => {
        if (aborter.signal.aborted) return;
        const error = asApiError(thrown);
        // With no connection the view stays, and with it whatever was typed there.
        if (error.code !== "connection_lost") remembered.delete(path);
        setLast({ path, error, data: remembered.get(path) as Answer | undefined });
      },
    );
    return () => aborter.abort();
  }, [path, revision]);

  const retry = () => askAgain(topic);
  if (path === undefined) return { retry };
  if (last.path === path) return { data: last.data, error: last.error, retry };
  return { data: remembered.get(path) as Answer | undefined, previous: last.data, retry };
}

export interface Action {
  busy: boolean;
  error?: ApiError;
  /** Resolves to whether it succeeded. */
  run(work: () => Promise<unknown>): Promise<boolean>;
}

/** Something that a person asks for. Whatever comes of it, the gateway's views then show how things stand. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  async function run(work: () => Promise<unknown>): Promise<boolean> {
    setState({ busy: true });
    const error = await work().then(() => undefined, asApiError);
    setState({ busy: false, error });
    askAgain("gateway");
    void takePulse();
    return !error;
  }
  return { ...state, run };
}

/** A value once it has stopped changing. */
export function useSettled<Value>(value: Value, delayMs: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}
