import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useLocation, useRoute } from "preact-iso";
import type { ListedTool } from "../../api/knowledge.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { requestText } from "../api/client.ts";
import { useAction, useApi } from "../api/hooks.ts";
import { ArgumentForm } from "../form/argument-form.tsx";
import { useDraft } from "../form/draft.ts";
import { argumentText, fieldsOf, isJson, type Typed, typedFrom } from "../form/fields.ts";
import { Outcome } from "../form/outcome.tsx";
import { Empty, Loaded, Problem } from "../ui/states.tsx";
import { WithCode } from "../ui/text.tsx";
import { View } from "../ui/view.tsx";
import { AnswerView } from "./answer.tsx";

/** A longer address would be refused on reloading. */
const MAX_ADDRESS_CHARS = 8000;

export function Playground() {
  const { tool: name = "context_pack" } = useRoute().params;
  const tools = useApi<ListedTool[]>("playground");
  const content = (
    <>
      <p class="label wide-only">The eight tools</p>
      {tools.data?.map((tool) => (
        <a
          key={tool.name}
          class="side-link mono"
          href={addressOf.playground(tool.name)}
          aria-current={tool.name === name ? "page" : undefined}
        >
          {tool.name}
        </a>
      ))}
    </>
  );
  return (
    <View title={name} sidebar={{ label: "Tools", content }}>
      <Loaded from={tools}>
        {(listed) => {
          const tool = listed.find((one) => one.name === name);
          return tool ? <Trial key={name} tool={tool} /> : <Empty title={`There is no tool ${name}`} level={1} />;
        }}
      </Loaded>
    </View>
  );
}

/** The arguments are part of the address. Opening it makes the call, which is harmless: the eight tools only read. */
function Trial({ tool }: { tool: ListedTool }) {
  const { query, path, route } = useLocation();
  const fields = useMemo(() => fieldsOf(tool.inputSchema), [tool]);
  const [typed, setTyped] = useDraft<Typed>(tool.name, tool.name === "context_pack" ? { intent: "overview" } : {});
  const [answer, setAnswer] = useState<{ text: string; args: Typed }>();
  const inAddress = useRef<string>(undefined);
  const lastCall = useRef(0);
  const action = useAction();
  const shownFields = fields.filter(({ name }) => name !== "cursor");

  function call(args: Typed): void {
    setTyped(args);
    setAnswer(undefined);
    const own = ++lastCall.current;
    void action.run(async () => {
      const body = argumentText(fields, args);
      const fits = withQuery(path, { args: body }).length <= MAX_ADDRESS_CHARS;
      inAddress.current = fits ? body : undefined;
      route(withQuery(path, { args: inAddress.current }), true);
      const text = await requestText(`playground/${tool.name}`, { body });
      if (own === lastCall.current) setAnswer({ text, args });
    });
  }
  useLayoutEffect(() => {
    const { args } = query;
    if (args && args !== inAddress.current && isJson(args)) call(typedFrom(fields, JSON.parse(args)));
  }, [query.args]);

  return (
    <>
      <h1 class="mono">{tool.name}</h1>
      <p class="lead">
        <WithCode text={tool.description} />
      </p>
      <div class="stack">
        <ArgumentForm
          fields={shownFields}
          typed={typed}
          onChange={setTyped}
          onSubmit={() => call({ ...typed, cursor: "" })}
          action="Run"
          busy={action.busy}
        >
          <span class="muted small">You get what an agent would, as far as the policy lets you see.</span>
        </ArgumentForm>
        <Problem error={action.error} />
        {answer && (
          <Outcome fields={shownFields} sent={answer.args} typed={typed}>
            <AnswerView text={answer.text} onContinue={(cursor) => call({ ...answer.args, cursor })} />
          </Outcome>
        )}
      </div>
    </>
  );
}
