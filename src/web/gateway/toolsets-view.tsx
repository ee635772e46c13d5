import { Boxes, Plug } from "lucide-preact";
import type { ToolsetListing } from "../../api/usage.ts";
import { addressOf } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { CodeBlock } from "../code/code.tsx";
import { GatewayFrame } from "../registry/frame.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Rows } from "../ui/filter.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted, languageOf } from "../ui/text.tsx";

const EXAMPLE = "toolsets:\n  support: [tickets, pets/list_pets]";

export function Toolsets() {
  const toolsets = useApi<ToolsetListing[]>("toolsets", "gateway");
  return (
    <GatewayFrame title="Toolsets">
      <Loaded from={toolsets}>
        {(all) =>
          all.length === 0 ? (
            <Empty title="No toolset has a tool that you may call" Icon={Boxes}>
              <p>
                A toolset serves enabled tools of several servers at one address. Name it in <code>loregate.yaml</code>:
              </p>
              <CodeBlock text={EXAMPLE} language="yaml" />
            </Empty>
          ) : (
            all.map((toolset) => <Toolset key={toolset.name} {...toolset} />)
          )
        }
      </Loaded>
    </GatewayFrame>
  );
}

function Toolset({ name, tools }: ToolsetListing) {
  const address = `${location.origin}/${name}/mcp`;
  return (
    <section class="toolset" aria-label={name}>
      <div class="row-head">
        <h2>{name}</h2>
        <span class="muted">{counted(tools.length, "tool")} that you may call</span>
        <span class="place pushed">{address}</span>
        <CopyButton text={address} label="Copy the address" />
      </div>
      <Rows items={tools}>
        {({ name: served, server, tool, description }) => (
          <li key={served} class="listed">
            <a class="entry" href={addressOf.tool(server, tool)}>
              <Plug />
              <strong>{served}</strong>
              <span lang={languageOf(description)}>{description}</span>
              <small>{server}</small>
            </a>
          </li>
        )}
      </Rows>
    </section>
  );
}
