import { useState } from "preact/hooks";
import type { NoteView } from "../../api/notes.ts";
import { addressOfLink } from "../addresses.ts";
import { post } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { DecideButton } from "../ui/decide.tsx";
import { Problem } from "../ui/states.tsx";
import { languageOf, Revealed } from "../ui/text.tsx";

export function Note({ note, onChanged }: { note: NoteView; onChanged(said: string): void }) {
  const { id, text, about, state, doubt, isShared, mayChange } = note;
  const [isRetiring, setRetiring] = useState(false);
  const action = useAction();
  async function retire(): Promise<void> {
    if (await action.run(() => post(`notes/${encodeURIComponent(id)}/retire`, {})))
      onChanged(`Retired the note ${id}.`);
  }
  return (
    <li class="note" aria-label={`Note ${id}`}>
      <p class="as-written" lang={languageOf(text)}>
        <Revealed text={text} />
      </p>
      <div class="chips">
        {about.map(({ target, to }) =>
          to ? (
            <a key={target} href={addressOfLink(to)}>
              {target}
            </a>
          ) : (
            <del key={target} class="place">
              {target}
            </del>
          ),
        )}
      </div>
      <div class="facts">
        <span class={`badge ${doubt ? "warn" : "good"}`}>{state}</span>
        {isShared && <span class="badge plain">shared</span>}
        <span>{doubt?.replace(/^Lapsed: /, "")}</span>
        {mayChange && !isRetiring && (
          <button type="button" class="button pushed" onClick={() => setRetiring(true)}>
            Retire…
          </button>
        )}
      </div>
      {isRetiring && (
        <div class="notice warn">
          <span>This deletes its file, for everyone.</span>
          <button type="button" class="button" onClick={() => setRetiring(false)}>
            Keep
          </button>
          <DecideButton about={text} busy={action.busy} onDecide={retire}>
            Retire
          </DecideButton>
        </div>
      )}
      <Problem error={action.error} />
    </li>
  );
}
