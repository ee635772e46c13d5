import {
  Box,
  Braces,
  File,
  Folder,
  FolderGit2,
  type LucideIcon,
  Server,
  SquareFunction,
  Variable,
  Webhook,
} from "lucide-preact";

const ICONS: Record<string, LucideIcon> = {
  repository: FolderGit2,
  folder: Folder,
  service: Server,
  file: File,
  operation: Webhook,
  function: SquareFunction,
  method: SquareFunction,
  constructor: SquareFunction,
  macro: SquareFunction,
  namespace: Braces,
  constant: Variable,
  variable: Variable,
  field: Variable,
};

/** Any other kind is a type of some sort. */
export function KindIcon({ kind }: { kind: string }) {
  const Icon = ICONS[kind] ?? Box;
  return <Icon class={`kind ${Icon === Box ? "kind-type" : Icon === SquareFunction ? "kind-function" : ""}`} />;
}
