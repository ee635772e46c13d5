import { useMemo } from "preact/hooks";
import type { Answer } from "../../api/knowledge.ts";
import { addressOf } from "../addresses.ts";
import { CodeBlock } from "../code/code.tsx";
import { useDraft } from "../form/draft.ts";
import { asText } from "../form/fields.ts";
import { counted, languageOf } from "../ui/text.tsx";

export function AnswerView({ text, onContinue }: { text: string; onContinue(cursor: string): void }) {
  const answer: Answer = useMemo(() => JSON.parse(text), [text]);
  const [isExact, setExact] = useDraft("exact text", false);
  const { meta, next_cursor: cursor, error } = answer;
  return (
    <section class="card" aria-label="Answer">
      <div class="card-head">
        <strong>{counted(meta.tokens_estimate, "token")}</strong>
        {error !== undefined && <span class="badge bad">error</span>}
        {meta.basis.map((basis) => (
          <span key={basis} class="badge plain">
            {basis}
          </span>
        ))}
        {meta.basis.includes("prose") && (
          <span class={`badge ${meta.verification_tier === "none" ? "warn" : "good"}`}>
            tier: {meta.verification_tier}
          </span>
        )}
        {meta.truncated && <span class="badge warn">truncated</span>}
        {meta.index !== "ready" && <span class="badge warn">index {meta.index}</span>}
        {typeof cursor === "string" && (
          <button type="button" class="button" onClick={() => onContinue(cursor)}>
            Next part
          </button>
        )}
        <span class="switcher pushed">
          <button type="button" aria-pressed={!isExact} onClick={() => setExact(false)}>
            Laid out
          </button>
          <button type="button" aria-pressed={isExact} onClick={() => setExact(true)}>
            Exact text
          </button>
        </span>
      </div>
      {isExact ? (
        <CodeBlock text={text} language="json" />
      ) : (
        <div class="laid-out">
          <Value value={answer} />
        </div>
      )}
    </section>
  );
}

function Value({ value, name }: { value: unknown; name?: string }) {
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) {
    const text = asText(value);
    const [, path, at] = (name === "at" || name === "defined" ? /^(.+):(\d+(?:-\d+)?)$/.exec(text) : null) ?? [];
    if (path) return <a href={addressOf.source(path, { at })}>{text}</a>;
    if (text.includes("\n")) return <pre>{text}</pre>;
    return (
      <span class={typeof value === "string" ? undefined : "hljs-number"} lang={languageOf(text)}>
        {text || '""'}
      </span>
    );
  }
  if (Array.isArray(value)) {
    return (
      <ul>
        {value.map((item, index) => (
          <li key={index}>
            <Value value={item} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <div class="members">
      {Object.entries(value).map(([key, inner]) => (
        <div key={key}>
          <span class="muted">{key}:</span> <Value value={inner} name={key} />
        </div>
      ))}
    </div>
  );
}
