import { LayoutGrid, Scale } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { useLocation, useRoute } from "preact-iso";
import type { TreeNode } from "../../api/knowledge.ts";
import { addressOf } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { View } from "../ui/view.tsx";
import { Decision, Decisions } from "./decisions.tsx";
import { Home } from "./home.tsx";
import { Page } from "./page.tsx";
import { Tree } from "./tree.tsx";
import { idsIn } from "./tree-shape.ts";

/** The overview, the pages and the decisions, beside the one tree. */
export function WikiView() {
  const { id, record } = useRoute().params;
  const isDecisions = useLocation().path.startsWith(addressOf.decision(""));
  const tree = useApi<TreeNode[]>("wiki/tree").data;
  const modules = useMemo(() => new Set(idsIn(tree ?? [])), [tree]);
  const content = (
    <>
      <a class="side-link" href="/" aria-current={id || isDecisions ? undefined : "page"}>
        <LayoutGrid /> Overview
      </a>
      <a class="side-link" href={addressOf.decision("")} aria-current={isDecisions ? "page" : undefined}>
        <Scale /> Decisions
      </a>
      {modules.size > 0 && <p class="label">Repositories</p>}
      <Tree nodes={tree ?? []} current={id ?? ""} />
    </>
  );
  return (
    <View sidebar={{ label: "Pages", content }}>
      {isDecisions && (record ? <Decision record={record} /> : <Decisions />)}
      {!isDecisions && (id ? <Page id={id} modules={modules} /> : <Home />)}
    </View>
  );
}
