import { Use } from "../languages/code.ts";
import { FILE_KEY, type Links, type Workspace } from "../languages/facts.ts";
import { createLinker } from "../languages/index.ts";
import { type Call, calleesOf } from "../languages/linking/calls.ts";
import { CONVENTIONS } from "./conventions.ts";
import type { Finding } from "./findings.ts";
import { ServiceFinder } from "./toolkit/finder.ts";

export interface WiredLinks extends Links {
  findings: Finding[];
}

export interface WiredLinker {
  link(path: string, isTest: boolean): WiredLinks;
}

/** The linker, with the frameworks as its observer. */
export function createWiredLinker(workspace: Workspace): WiredLinker {
  const linker = createLinker(workspace, CONVENTIONS);
  return {
    link(path, isTest) {
      let findings = (workspace.facts(path)?.findings ?? []) as Finding[];
      const links = linker.link(path, (resolver) => {
        const file = resolver.project.file(path);
        const finder = file && ServiceFinder.for(resolver, file, isTest);
        if (!finder) return;
        const { uses, expressions } = file.code;
        for (let at = 0; at < uses.length; at += 4) {
          if (uses[at] !== Use.calls) continue;
          const id = uses[at + 1] as number;
          const from = file.facts.definitions[uses[at + 2] as number]?.key ?? FILE_KEY;
          finder.call(id, calleesOf(resolver, file, expressions[id] as Call), from, uses[at + 3] as number);
        }
        findings = finder.finish();
      });
      return { ...links, findings };
    },
  };
}
