import { post } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { useDraft } from "../form/draft.ts";
import { DecideButton } from "../ui/decide.tsx";
import { Problem } from "../ui/states.tsx";

interface NewNoteProps {
  about?: string;
  mayShare?: boolean;
  onAdded(said: string): void;
  onClose(): void;
}

export function NewNote({ about, mayShare, onAdded, onClose }: NewNoteProps) {
  const action = useAction();
  const [text, setText] = useDraft("note", "");
  async function add(event: Event & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    const entered = new FormData(event.currentTarget);
    const targets = String(entered.get("about"))
      .split("\n")
      .filter((line) => line.trim());
    const note = { text, about: targets, shared: entered.has("shared") };
    if (!(await action.run(() => post("notes", note)))) return;
    setText("");
    onAdded("The note was added.");
    onClose();
  }
  return (
    <form class="card padded stack" aria-label="New note" onSubmit={add}>
      <label class="field">
        <span>What you learnt</span>
        <textarea
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          rows={3}
          required
          ref={focusOnce}
        />
      </label>
      <label class="field">
        <span>
          About <small>symbols, files, lines or folders, one a line</small>
        </span>
        <textarea
          name="about"
          class="mono"
          rows={2}
          required
          autocapitalize="off"
          spellcheck={false}
          defaultValue={about}
        />
      </label>
      {mayShare && (
        <div class="choices">
          <label>
            <input type="checkbox" name="shared" /> Keep it in the repository, to be committed
          </label>
        </div>
      )}
      <Problem error={action.error} />
      <p class="actions">
        <DecideButton class="button primary" busy={action.busy}>
          Add
        </DecideButton>
        <button type="button" class="button" onClick={onClose}>
          Cancel
        </button>
      </p>
    </form>
  );
}

const focusOnce = (field: HTMLElement | null) => field?.focus();
