import { Pencil } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ServerRow } from "../../api/gateway.ts";
import { useAction } from "../api/hooks.ts";
import { useDraft } from "../form/draft.ts";
import { DecideButton } from "../ui/decide.tsx";
import { Problem } from "../ui/states.tsx";
import { languageOf, Revealed } from "../ui/text.tsx";
import { change } from "./changes.ts";
import { FieldChanges } from "./field-changes.tsx";

interface Edit {
  description: string;
  /** The text that the person has seen, and means to replace. */
  replaces: string;
}

/** The text that agents read about a server, or about one of its tools. */
export function Description({ server, tool, text }: { server: ServerRow; tool?: string; text: string }) {
  const [draft, setDraft] = useDraft<Edit | undefined>(`description ${server.name}/${tool ?? ""}`, undefined);
  const editor = useRef<HTMLTextAreaElement>(null);
  const action = useAction();
  useLayoutEffect(() => editor.current?.focus(), [draft === undefined]);

  if (draft === undefined) {
    return (
      <div class="description">
        <p class={text ? "as-written" : "muted"} lang={languageOf(text)}>
          <Revealed text={text || "It has no description."} />
        </p>
        {server.managed && (
          <button
            type="button"
            class="icon-button"
            aria-label="Edit the description"
            title="Edit the description"
            onClick={() => setDraft({ description: text, replaces: text })}
          >
            <Pencil />
          </button>
        )}
      </div>
    );
  }
  const isOvertaken = text !== draft.replaces && text !== draft.description;
  async function save(event: Event): Promise<void> {
    event.preventDefault();
    if (await action.run(() => change(server.name, "describe", { tool, ...draft }))) setDraft(undefined);
  }
  return (
    <form class="description stack" onSubmit={save}>
      <textarea
        ref={editor}
        aria-label="Description"
        rows={4}
        value={draft.description}
        onInput={(event) => setDraft({ ...draft, description: event.currentTarget.value })}
      />
      {isOvertaken ? (
        <section class="card" role="alert">
          <div class="card-head">
            <strong>Someone changed this description while you were editing it.</strong>
            <DecideButton class="button pushed" about={text} onDecide={() => setDraft({ ...draft, replaces: text })}>
              I have read theirs
            </DecideButton>
          </div>
          <FieldChanges
            fields={[{ field: "description", before: draft.replaces, after: text }]}
            sides={["as you found it", "as it is now"]}
          />
        </section>
      ) : (
        <Problem error={action.error?.code === "stale_review" ? undefined : action.error} />
      )}
      <p class="actions">
        <DecideButton class="button primary" busy={action.busy}>
          Save
        </DecideButton>
        <button type="button" class="button" onClick={() => setDraft(undefined)}>
          Cancel
        </button>
      </p>
    </form>
  );
}
