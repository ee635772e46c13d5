import { distinct } from "../base/collections.ts";
import type { FileRole } from "../base/file-roles.ts";
import type { LinkedEdge, Links, Workspace } from "../languages/facts.ts";
import { createLinker } from "../languages/index.ts";
import type { Observer as LinkObserver } from "../languages/linking/linker.ts";
import { CONVENTIONS } from "./conventions.ts";
import type { Finding, Relation } from "./findings.ts";
import { Observer } from "./observer.ts";
import { Offers } from "./offers.ts";
import { destinationIn } from "./toolkit/hosts.ts";
import { MAY_NAME_A_SERVICE } from "./toolkit/setting-names.ts";

export interface WiredLinks extends Links {
  findings: Finding[];
}

export interface WiredLinker {
  /** `leftOut` are the indexes of definitions whose uses are passed over. */
  link(path: string, role: FileRole, leftOut?: ReadonlySet<number>): WiredLinks;
}

const SERVES = new Set<Finding["kind"]>([
  "route",
  "mount",
  "folderMount",
  "same",
  "prefix",
  "globalPrefix",
  "deployable",
  "host",
  "address",
  "proxy",
]);

/** The linker, with the frameworks as its observer. */
export function createWiredLinker(workspace: Workspace): WiredLinker {
  const linker = createLinker(workspace, CONVENTIONS);
  let observer: Observer | undefined;
  return {
    link(path, role, leftOut) {
      let findings = writtenIn(path, workspace);
      const observe: LinkObserver = (resolver, { edges }) => {
        const file = role === "vendored" ? undefined : resolver.project.file(path);
        if (!file) return;
        observer ??= new Observer(resolver, new Offers(workspace, resolver.project));
        const report = observer.observe(file, leftOut);
        for (const edge of report.edges) edges.push(edge);
        const { offers } = observer;
        const observed = withoutAssigned(report.findings, findings).flatMap((finding): Finding[] =>
          finding.kind === "named" ? offers.settled(finding, path) : [finding],
        );
        const own = distinct(observed, (finding) => JSON.stringify(finding));
        findings = [...findings, ...own, ...addressesRead([...findings, ...own], offers, path)];
      };
      const links = linker.link(path, observe, leftOut);
      return {
        ...links,
        edges: withoutRegistrations(links.edges, findings, path, workspace),
        findings: counting(withFormMethods(findings), role),
      };
    },
  };
}

/** What was found as the file was read. */
function writtenIn(path: string, workspace: Workspace): Finding[] {
  return ((workspace.facts(path)?.findings ?? []) as Finding[])
    .filter(({ kind }) => kind !== "offer")
    .map((one) =>
      one.kind === "named" && one.handler?.path === "" ? { ...one, handler: { ...one.handler, path } } : one,
    );
}

/** Readers do not tell `process.env.A = …` from a read, but the text has. */
function withoutAssigned(observed: Finding[], written: readonly Finding[]): Finding[] {
  const placeOf = (one: Finding, relation: Relation) =>
    one.kind === "named" && one.thing === "env" && one.relation === relation ? `${one.line} ${one.name}` : "";
  const assigned = new Set(written.map((one) => placeOf(one, "declares")).filter(Boolean));
  return assigned.size > 0 ? observed.filter((one) => !assigned.has(placeOf(one, "reads"))) : observed;
}

/** The text says how a form is sent, and the code which route it names. */
function withFormMethods(findings: Finding[]): Finding[] {
  const forms = new Map(
    findings.flatMap((one) => (one.kind === "link" && !one.name ? [[one.line, one.formMethod] as const] : [])),
  );
  if (forms.size === 0) return findings;
  return findings.flatMap((one): Finding[] => {
    if (one.kind !== "link") return [one];
    return one.name ? [{ ...one, formMethod: forms.get(one.line) }] : [];
  });
}

/** A change inside a nameless handler affects its route or its topic, and not the code around it. */
function withoutRegistrations(
  edges: LinkedEdge[],
  findings: Finding[],
  path: string,
  workspace: Workspace,
): LinkedEdge[] {
  const handlers = new Set(
    findings.flatMap((one) =>
      (one.kind === "route" || one.kind === "named") && one.handler?.path === path ? one.handler.key : [],
    ),
  );
  if (handlers.size === 0) return edges;
  const inline = new Set(
    workspace.facts(path)?.definitions.flatMap(({ key, name }) => (handlers.has(key) && name.includes(" ") ? key : [])),
  );
  return edges.filter(({ kind, toPath, toKey }) => kind !== "references" || toPath !== path || !inline.has(toKey));
}

/** Code that reads `CART_ADDR` knows the address of the service behind it. */
function addressesRead(findings: readonly Finding[], offers: Offers, path: string): Finding[] {
  const reads = findings
    .filter((finding) => finding.kind === "named")
    .filter(({ relation, thing }) => relation === "reads" && (thing === "env" || thing === "config"));
  const telling = reads.filter(({ name }) => MAY_NAME_A_SERVICE.test(name));
  const holding = offers.addressesAmong(
    reads.map(({ name }) => name),
    path,
  );
  const settings = new Set([...telling.map(({ name }) => name), ...holding]);
  return [
    ...[...settings].map((setting): Finding => ({ kind: "address", to: { setting } })),
    ...telling.flatMap(({ name, fallback }): Finding[] => {
      const to = destinationIn(name, fallback);
      return to ? [{ kind: "address", to, heldBy: name }] : [];
    }),
  ];
}

function counting(findings: Finding[], role: FileRole): Finding[] {
  if (role === "vendored") return findings.filter(({ kind }) => kind === "api");
  if (role !== "test") return findings;
  // The routes that a test sets up for itself are no operations, and its requests go to them.
  const servesItself = findings.some(({ kind }) => kind === "route");
  return findings.filter(({ kind }) => (kind === "request" ? !servesItself : !SERVES.has(kind)));
}
