import { Play } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { DecideButton } from "../ui/decide.tsx";
import { languageOf, Revealed } from "../ui/text.tsx";
import { asText, type Field, type Typed, textOf } from "./fields.ts";

interface FormProps {
  fields: readonly Field[];
  typed: Typed;
  onChange(typed: Typed): void;
  onSubmit(): void;
  /** The text on its button. */
  action: string;
  busy: boolean;
  /** Whether the call leaves loregate, and so must not be made twice by one gesture. */
  isReal?: boolean;
  children?: ComponentChildren;
}

export function ArgumentForm({ fields, typed, onChange, onSubmit, action, busy, isReal, children }: FormProps) {
  return (
    <form
      class="card padded arguments"
      aria-label="Arguments"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) onSubmit();
      }}
    >
      {fields.map((field) => (
        <Argument
          key={field.name}
          field={field}
          value={textOf(typed, field.name)}
          set={(value) => onChange({ ...typed, [field.name]: value })}
        />
      ))}
      <p class="actions">
        {isReal ? (
          <DecideButton class="button primary" busy={busy}>
            <Play /> {action}
          </DecideButton>
        ) : (
          <button type="submit" class="button primary" aria-busy={busy}>
            <Play /> {action}
          </button>
        )}
        {children}
      </p>
    </form>
  );
}

interface ArgumentProps {
  field: Field;
  value: string;
  set(value: string): void;
}

function Argument(props: ArgumentProps) {
  const { name, type, required, description, control } = props.field;
  const id = useId();
  const isWide = control === "json" || control === "choices" || (control === "text" && required);
  return (
    <div class={isWide ? "field wide" : "field"}>
      <span>
        <label id={`${id}-name`} for={id}>
          {name}
        </label>{" "}
        <small>{required ? `${type}, required` : type}</small>
      </span>
      <Control id={id} {...props} />
      {description && (
        <small lang={languageOf(description)}>
          <Revealed text={description} />
        </small>
      )}
    </div>
  );
}

function Control({
  id,
  field: { control, options, placeholder, required },
  value,
  set,
}: ArgumentProps & { id: string }) {
  const onInput = (event: { currentTarget: { value: string } }) => set(event.currentTarget.value);
  if (control === "choice") {
    return (
      <select id={id} value={value} required={required} onChange={onInput}>
        <option value="">{placeholder && `(${placeholder})`}</option>
        {options.map((option) => (
          <option key={option} value={JSON.stringify(option)}>
            {asText(option)}
          </option>
        ))}
      </select>
    );
  }
  if (control === "choices") {
    const chosen: unknown[] = [JSON.parse(value || "[]")].flat();
    const toggle = (toggled: unknown) => {
      const next = options.filter((option) => chosen.includes(option) !== (option === toggled));
      set(next.length > 0 ? JSON.stringify(next) : "");
    };
    return (
      <fieldset class="choices" aria-labelledby={`${id}-name`}>
        {options.map((option) => (
          <label key={option}>
            <input type="checkbox" checked={chosen.includes(option)} onChange={() => toggle(option)} /> {asText(option)}
          </label>
        ))}
      </fieldset>
    );
  }
  return (
    <textarea
      class={control === "json" ? control : undefined}
      rows={1}
      spellcheck={false}
      autocapitalize="off"
      {...{ id, value, placeholder, required, onInput }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.shiftKey || event.isComposing || control === "json") return;
        event.preventDefault();
        if (!event.repeat) event.currentTarget.form?.querySelector<HTMLElement>("[type=submit]")?.click();
      }}
    />
  );
}
