import { Pencil } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ServerRow } from "../../api/gateway.ts";
import { useAction } from "../api/hooks.ts";
import { useDraft } from "../form/draft.ts";
import { Problem } from "../ui/states.tsx";
import { languageOf, Revealed } from "../ui/text.tsx";
import { change } from "./changes.ts";

/** The text that agents read about a server, or about one of its tools. */
export function Description({ server, tool, text }: { server: ServerRow; tool?: string; text: string }) {
  const [draft, setDraft] = useDraft<string | undefined>(`description ${server.name}/${tool ?? ""}`, undefined);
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
            onClick={() => setDraft(text)}
          >
            <Pencil />
          </button>
        )}
      </div>
    );
  }
  async function save(event: Event): Promise<void> {
    event.preventDefault();
    if (await action.run(() => change(server.name, "describe", { tool, description: draft }))) setDraft(undefined);
  }
  return (
    <form class="description stack" onSubmit={save}>
      <textarea
        ref={editor}
        aria-label="Description"
        rows={4}
        value={draft}
        onInput={(event) => setDraft(event.currentTarget.value)}
      />
      <Problem error={action.error} />
      <p class="actions">
        <button type="submit" class="button primary" disabled={action.busy}>
          Save
        </button>
        <button type="button" class="button" onClick={() => setDraft(undefined)}>
          Cancel
        </button>
      </p>
    </form>
  );
}
