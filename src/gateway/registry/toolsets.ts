import { nearest } from "../../base/nearest.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { withToolNames } from "../../idl/tool-name.ts";
import { isServerName } from "./rules.ts";
import { namedBy, type RegisteredNames } from "./tool-names.ts";

export interface Member {
  server: string;
  tool: string;
}

/** Each toolset's tools by the names that it gives them, and what in the settings names nothing. */
export function bindToolsets(written: Settings["toolsets"], names: RegisteredNames) {
  const toolsets = new Map<string, Map<string, Member>>();
  const idle: string[] = [];
  for (const [name, entries] of Object.entries(written)) {
    if (!isServerName(name) || names.servers.includes(name)) {
      idle.push(`toolsets.${name} is not served, since a server or one of loregate's own routes has that name.`);
      continue;
    }
    const members = entries.flatMap((entry) => {
      const [first = "", ...rest] = entry.split("/");
      const server = first.toLowerCase();
      const isKnown = names.servers.includes(server);
      const tools = isKnown ? names.toolsOf(server) : [];
      const chosen = rest.length > 0 ? namedBy(rest.join("/"), tools) : tools;
      if (!isKnown || (rest.length > 0 && chosen.length === 0)) {
        const guess = isKnown
          ? nearest(
              entry,
              tools.map((tool) => `${server}/${tool.name}`),
            )
          : nearest(server, names.servers);
        idle.push(`toolsets.${name}: "${entry}" names nothing.${guess ? ` The nearest is "${guess}".` : ""}`);
      }
      return chosen.map((tool) => [`${server}/${tool.name}`, { server, tool: tool.name }] as const);
    });
    toolsets.set(name, named([...new Map(members).values()]));
  }
  return { toolsets, idle };
}

/** Namesakes get their server's name in front. Disabled tools count too, so that enabling one moves no name. */
function named(members: readonly Member[]): Map<string, Member> {
  const counts = new Map<string, number>();
  for (const { tool } of members) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  const wishes = members.map((member) => {
    const { server, tool } = member;
    return { member, name: counts.get(tool) === 1 ? tool : `${server}_${tool}`, operation: `${server}/${tool}` };
  });
  return new Map(withToolNames(wishes).map(({ name, member }) => [name, member]));
}
