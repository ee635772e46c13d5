import { format } from "jsonc-parser";
import { ShieldAlert } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { ToolDetail, ToolResult } from "../../api/gateway.ts";
import { request } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { CodeBlock } from "../code/code.tsx";
import { ArgumentForm } from "../form/argument-form.tsx";
import { useDraft } from "../form/draft.ts";
import { argumentText, fieldsOf, isJson, type Typed } from "../form/fields.ts";
import { Outcome } from "../form/outcome.tsx";
import { Problem } from "../ui/states.tsx";

const SHOWN_CHARS = 200_000;

/** The call takes the route of Code Mode, and so the same steps as any other. */
export function TryTool({ server, tool }: ToolDetail) {
  const fields = useMemo(() => fieldsOf(tool.inputSchema), [tool]);
  const [typed, setTyped] = useDraft<Typed>(`arguments ${server.name}/${tool.name}`, {});
  const [result, setResult] = useState<ToolResult>();
  const [sent, setSent] = useState<Typed>({});
  const action = useAction();
  const call = () =>
    action.run(async () => {
      setResult(undefined);
      setSent(typed);
      const body = `{"arguments":${argumentText(fields, typed)}}`;
      setResult(await request<ToolResult>(`tools/${server.name}/${tool.name}`, { body }));
    });
  return (
    <div class="stack">
      <ArgumentForm
        fields={fields}
        typed={typed}
        onChange={setTyped}
        onSubmit={call}
        action="Call"
        busy={action.busy}
        isReal
      >
        <span class="muted small">
          {tool.access === "write"
            ? "This is a real call, and may change things."
            : "This is a real call, made as you."}
        </span>
      </ArgumentForm>
      {action.error?.code === "confirmation_required" ? (
        <p class="notice info" role="alert">
          <ShieldAlert />
          <span>
            {action.error.message} Once it is confirmed among the <a href="/app/waiting">waiting calls</a>, call again.
          </span>
        </p>
      ) : (
        <Problem error={action.error} />
      )}
      {result && (
        <Outcome {...{ fields, sent, typed }}>
          <section class="card" aria-label="Result">
            <div class="card-head">
              <strong>Result</strong>
              <span class={result.isError ? "badge bad" : "badge good"}>{result.isError ? "tool error" : "ok"}</span>
            </div>
            {result.content.map((block, index) => (
              <Reply key={index} text={block.type === "text" ? block.text : JSON.stringify(block)} />
            ))}
          </section>
        </Outcome>
      )}
    </div>
  );
}

function Reply({ text }: { text: string }) {
  if (text.length <= SHOWN_CHARS && isJson(text)) return <CodeBlock text={indented(text)} language="json" />;
  const rest = text.length > SHOWN_CHARS ? "\n… (cut here: `loregate mcp call --out` saves a whole result)" : "";
  return <CodeBlock text={text.slice(0, SHOWN_CHARS) + rest} language="" />;
}

/** Only the space between the tokens changes, so a long integer keeps its digits. */
function indented(json: string): string {
  let done = 0;
  const pieces = format(json, undefined, { tabSize: 2, insertSpaces: true }).map(({ offset, length, content }) => {
    const piece = json.slice(done, offset) + content;
    done = offset + length;
    return piece;
  });
  return pieces.join("") + json.slice(done);
}
