import { Plus, StickyNote } from "lucide-preact";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { NoteView } from "../../api/notes.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { session } from "../api/live.ts";
import { SignInNotice } from "../registry/frame.tsx";
import { useStore } from "../store.ts";
import { Filter, matching, Rows } from "../ui/filter.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useTitle } from "../ui/view.tsx";
import { NewNote } from "./new-note.tsx";
import { Note } from "./note.tsx";

export function NoteList() {
  const { on } = useLocation().query;
  const notes = useApi<NoteView[]>(withQuery("notes", { on }));
  const caller = useStore(session)?.caller;
  const [filter, setFilter] = useState("");
  const [isAdding, setAdding] = useState(false);
  const [outcome, setOutcome] = useState("");
  useTitle("Notes");
  function onChanged(said: string): void {
    setOutcome(said);
    notes.retry();
  }
  return (
    <div class="reading">
      <h1>Notes</h1>
      <p class="lead">
        What someone learnt and the code does not say. An agent is given a note with the code that it is about.
      </p>
      <div class="stack">
        <SignInNotice>to add and retire notes.</SignInNotice>
        {on && (
          <p>
            Only those on <code>{on}</code>. <a href={addressOf.notes()}>Show all</a>
          </p>
        )}
        <div class="actions">
          <Filter label="Filter notes" value={filter} onChange={setFilter} />
          {(caller?.admin || caller?.kind === "human") && !isAdding && (
            <button type="button" class="button primary" onClick={() => setAdding(true)}>
              <Plus /> Add a note
            </button>
          )}
        </div>
        {isAdding && (
          <NewNote about={on} mayShare={caller?.admin} onAdded={onChanged} onClose={() => setAdding(false)} />
        )}
        <div role="status">{outcome && <p class="notice good">{outcome}</p>}</div>
        <Loaded from={notes}>
          {(all) =>
            all.length === 0 ? (
              <Empty title="No notes yet" Icon={StickyNote}>
                <p>
                  Agents add theirs with <code>loregate note add</code>.
                </p>
              </Empty>
            ) : (
              <Rows
                items={matching(all, filter, ({ text, about }) =>
                  [text, ...about.map(({ target }) => target)].join(" "),
                )}
              >
                {(note) => <Note key={note.id} note={note} onChanged={onChanged} />}
              </Rows>
            )
          }
        </Loaded>
      </div>
    </div>
  );
}
