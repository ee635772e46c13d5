import type { Source } from "../../api/gateway.ts";
import { Notes } from "../ui/states.tsx";
import { Revealed } from "../ui/text.tsx";

/** Stands wherever a server can be enabled whose address or command came from a crawled file. */
export function Untrusted({ source: { address, command } }: { source: Source }) {
  const target = command ? [command.program, ...command.args].join(" ") : address;
  if (!target) return <Notes notes={["It has no address yet. Give it one with `loregate registry edit`."]} />;
  return (
    <p class="notice warn">
      <span>
        Nobody has approved its {command ? "command" : "address"} yet:{" "}
        <code>
          <Revealed text={target} />
        </code>
        . {command ? "Only the command line can do that." : "Enabling the server, or any of its tools, does that."}
      </span>
    </p>
  );
}
