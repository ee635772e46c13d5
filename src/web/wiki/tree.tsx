import { ChevronRight } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { TreeNode } from "../../api/knowledge.ts";
import { addressOf } from "../addresses.ts";
import { holds } from "./tree-shape.ts";

export function Tree({
  nodes,
  parent = "",
  current,
}: {
  nodes: readonly TreeNode[];
  parent?: string;
  current: string;
}) {
  return (
    <ul class="tree">
      {nodes.map((node) => (
        <Branch
          key={node.id}
          node={node}
          label={parent ? node.id.slice(parent.length + 1) : node.id}
          current={current}
        />
      ))}
    </ul>
  );
}

function Branch({ node: { id, children }, label, current }: { node: TreeNode; label: string; current: string }) {
  const [isOpen, setOpen] = useState(holds(id, current));
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (holds(id, current)) setOpen(true);
    if (id === current) link.current?.scrollIntoView({ block: "nearest" });
  }, [id, current]);
  return (
    <li>
      <div class="branch">
        {children.length > 0 && (
          <button type="button" aria-expanded={isOpen} aria-label={`Modules in ${id}`} onClick={() => setOpen(!isOpen)}>
            <ChevronRight />
          </button>
        )}
        <a ref={link} href={addressOf.page(id)} aria-current={id === current ? "page" : undefined} title={id}>
          {label}
        </a>
      </div>
      {isOpen && children.length > 0 && <Tree nodes={children} parent={id} current={current} />}
    </li>
  );
}
