// The policy is written by hand, so its names are matched to the registry's here: in any case, and failing closed.
import { isJsonObject } from "../../base/json.ts";
import { mapValues } from "../../base/json-values.ts";
import { nearest, nearNames } from "../../base/nearest.ts";
import type { Policy } from "../../base/settings/policy.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Access } from "../../idl/operation.ts";
import { namedBy, type RegisteredNames } from "../registry/tool-names.ts";

type ServerRule = Policy["servers"][string];
type ToolRule = ServerRule["tools"][string];

export interface BoundToolRule extends ToolRule {
  /** For each field, the name or pattern in the file that it comes from. */
  writtenUnder?: Record<string, string>;
}

/** A restricting rule that names nothing, and the calls that are refused because it may have meant them. */
export interface Doubt {
  key: string;
  server: string;
  /** Without one, every tool of the server. */
  tool?: string;
  accesses: readonly Access[];
}

/** Its rules stand under the registry's own names. */
export interface BoundPolicy extends Policy {
  doubts?: readonly Doubt[];
}

/** The settings as the guard applies them, and the keys in them that name nothing. */
export function bindSettings(settings: Settings, names: RegisteredNames): { bound: Settings; idle: string[] } {
  const { policy } = settings;
  const doubts: Doubt[] = [];
  const idle: string[] = [];
  const noteIdle = (section: string, name: string, what: string, known: readonly string[]) => {
    const guess = nearest(name, known);
    idle.push(`${section}.${name} names no ${what}.${guess ? ` The nearest is "${guess}".` : ""}`);
  };
  const narrows = (allowed: readonly string[] | undefined, access: Access) =>
    allowed !== undefined && !policy.default[access].every((caller) => allowed.includes(caller));
  const restricts = ({ allow, confirm, rate }: ToolRule) => Boolean(allow || confirm || rate);

  function bindTools(server: string, key: string, written: ServerRule["tools"]): ServerRule["tools"] {
    if (Object.keys(written).length === 0) return written;
    const tools = names.toolsOf(server);
    const known = tools.map(({ name }) => name);
    const meantBy = (name: string) => namedBy(name, tools).map((tool) => tool.name);
    const traced = mapValues(
      written,
      (rule, name): BoundToolRule => ({ ...rule, writtenUnder: mapValues(rule, () => name) }),
    );
    return rekeyed(traced, meantBy, (name, rule) => {
      noteIdle(`${key}.tools`, name, "tool", known);
      const near = restricts(rule) ? nearNames(name, known) : [];
      const likeliest = nearest(name, near);
      for (const tool of near)
        doubts.push({ key: `${key}.tools.${name}`, server, tool, accesses: tool === likeliest ? ANY : ["write"] });
    });
  }

  function doubtServers(name: string, rule: ServerRule): void {
    noteIdle("policy.servers", name, "registered server", names.servers);
    const key = `policy.servers.${name}`;
    const tools = Object.entries(rule.tools).filter(([, toolRule]) => restricts(toolRule));
    const { enabled, fields, patterns } = rule.redact ?? {};
    const guardsReads = narrows(rule.read, "read") || rule.confirm === true || enabled || fields || patterns;
    const guardsWrites =
      rule.block_writes || rule.confirm || narrows(rule.write, "write") || rule.rate || tools.length > 0;
    for (const server of guardsReads || guardsWrites ? nearNames(name, names.servers) : []) {
      doubts.push({ key, server, accesses: guardsReads ? ANY : ["write"] });
      for (const [tool] of tools) doubts.push({ key, server, tool, accesses: ANY });
    }
  }

  const serverMeantBy = (name: string) => names.servers.filter((server) => isSameName(server, name));
  const withTools = Object.entries(policy.servers).map(([name, rule]) => {
    const [server] = serverMeantBy(name);
    return [name, server ? { ...rule, tools: bindTools(server, `policy.servers.${name}`, rule.tools) } : rule] as const;
  });
  const servers = rekeyed(Object.fromEntries(withTools), serverMeantBy, doubtServers);
  for (const name of Object.keys(settings.credentials))
    if (!names.servers.includes(name)) noteIdle("credentials", name, "registered server", names.servers);
  const boundPolicy: BoundPolicy = { ...policy, servers, doubts };
  return { bound: { ...settings, policy: boundPolicy }, idle };
}

const ANY: readonly Access[] = ["read", "write"];

const isSameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** The rules under the names that they mean. Where several speak, an exact name decides, then any other, then the longest pattern. */
function rekeyed<Rule extends object>(
  written: Record<string, Rule>,
  meantBy: (name: string) => readonly string[],
  onIdle: (name: string, rule: Rule) => void,
): Record<string, Rule> {
  const rules = new Map<string, Rule>();
  const strength = (name: string) => (name.includes("*") ? name.length : Number.MAX_SAFE_INTEGER);
  for (const [name, rule] of Object.entries(written).sort(([a], [b]) => strength(b) - strength(a))) {
    const meant = meantBy(name);
    if (meant.length === 0) onIdle(name, rule);
    for (const target of meant) {
      const other = rules.get(target);
      rules.set(target, (name === target ? merged(other, rule) : merged(rule, other)) as Rule);
    }
  }
  return Object.fromEntries(rules);
}

function merged(weaker: unknown, stronger: unknown, key?: string): unknown {
  if (key === "block_writes") return stronger || weaker;
  if (!isJsonObject(weaker) || !isJsonObject(stronger)) return stronger ?? weaker;
  return mapValues({ ...weaker, ...stronger }, (_, inner) => merged(weaker[inner], stronger[inner], inner));
}
