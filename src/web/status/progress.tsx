import { pulse } from "../api/live.ts";
import { useStore } from "../store.ts";

export function IndexProgress() {
  const { index, progress } = useStore(pulse) ?? {};
  if (index !== "building") return null;
  const { step = "starting", done = 0, total = 0 } = progress ?? {};
  return (
    <div class="card padded progress">
      <p>
        <strong>Indexing: {step}</strong>
        {total > 0 && (
          <span class="muted">
            {done.toLocaleString("en")} of {total.toLocaleString("en")}
          </span>
        )}
      </p>
      {total > 0 ? (
        <progress key="known" aria-label="Indexing" value={done} max={total} />
      ) : (
        <progress aria-label="Indexing" />
      )}
    </div>
  );
}
