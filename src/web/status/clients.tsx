import { useLocation } from "preact-iso";
import type { StatusView } from "../../api/knowledge.ts";
import { withQuery } from "../addresses.ts";
import { CodeBlock } from "../code/code.tsx";
import { Command } from "../ui/copy.tsx";
import { Tabs } from "../ui/view.tsx";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export function Clients({ clients }: Pick<StatusView, "clients">) {
  const { path, query } = useLocation();
  const chosen = clients.find(({ client }) => client === query.client) ?? clients[0];
  if (!chosen) return null;
  const { client, text, language = "", file } = chosen;
  return (
    <>
      <Tabs
        label="Clients"
        tabs={clients.map((one) => ({
          label: one.title,
          href: withQuery(path, { client: one.client }),
          isCurrent: one === chosen,
        }))}
      />
      <div class="stack">
        <p>On the machine that loregate runs on, this sets it up:</p>
        <Command text={`loregate connect ${client} --write`} />
        {text && (
          <>
            <p>
              {language === "shell" ? "Or run this:" : "Or add this to "}
              {language !== "shell" && <code>{file}</code>}
            </p>
            <CodeBlock text={text} language={language === "shell" ? "" : language} />
          </>
        )}
        {!LOOPBACK.test(location.hostname) && (
          <>
            <p>Run there, this prints the set-up for another machine, with a new token:</p>
            <Command text={`loregate connect ${client} --url ${location.origin}`} />
          </>
        )}
      </div>
    </>
  );
}
