import {
  Box,
  Braces,
  Cloud,
  Columns3,
  Database,
  File,
  Folder,
  FolderGit2,
  type LucideIcon,
  Radio,
  Server,
  Settings2,
  SquareFunction,
  UserRound,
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
  table: Database,
  column: Columns3,
  topic: Radio,
  env: Settings2,
  config: Settings2,
  caller: UserRound,
  unknown: Cloud,
};

/** Any other kind is a type of some sort. */
export function KindIcon({ kind }: { kind: string }) {
  const Icon = ICONS[kind] ?? Box;
  if (Icon === Box) return <Icon class="kind kind-type" />;
  return <Icon class={`kind ${Icon === SquareFunction ? "kind-function" : ""}`} />;
}
