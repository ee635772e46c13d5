import { LayoutGrid, Scale, StickyNote } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { useLocation, useRoute } from "preact-iso";
import type { TreeNode } from "../../api/knowledge.ts";
import { addressOf } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { NoteList } from "../notes/notes-view.tsx";
import { View } from "../ui/view.tsx";
import { Decision, Decisions } from "./decisions.tsx";
import { Home } from "./home.tsx";
import { Page } from "./page.tsx";
import { Tree } from "./tree.tsx";
import { idsIn } from "./tree-shape.ts";

/** The overview, the pages, the decisions and the notes, beside the one tree. */
export function WikiView() {
  const { id, record } = useRoute().params;
  const { path } = useLocation();
  const isNotes = path === addressOf.notes();
  const isDecisions = path.startsWith(addressOf.decision(""));
  const tree = useApi<TreeNode[]>("wiki/tree").data;
  const modules = useMemo(() => new Set(idsIn(tree ?? [])), [tree]);
  const content = (
    <>
      <a class="side-link" href="/" aria-current={id || isDecisions || isNotes ? undefined : "page"}>
        <LayoutGrid /> Overview
      </a>
      <a class="side-link" href={addressOf.decision("")} aria-current={isDecisions ? "page" : undefined}>
        <Scale /> Decisions
      </a>
      <a class="side-link" href={addressOf.notes()} aria-current={isNotes ? "page" : undefined}>
        <StickyNote /> Notes
      </a>
      {modules.size > 0 && <p class="label">Repositories</p>}
      <Tree nodes={tree ?? []} current={id ?? ""} />
    </>
  );
  return (
    <View sidebar={{ label: "Pages", content }}>
      {isDecisions && (record ? <Decision record={record} /> : <Decisions />)}
      {isNotes && <NoteList />}
      {!isDecisions && !isNotes && (id ? <Page id={id} modules={modules} /> : <Home />)}
    </View>
  );
}
