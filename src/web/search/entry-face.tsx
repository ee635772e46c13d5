import { KindIcon } from "../ui/kind-icon.tsx";
import { languageOf } from "../ui/text.tsx";
import type { Entry } from "./entries.ts";

export function EntryFace({ entry: { icon: Icon, title, detail } }: { entry: Entry }) {
  return (
    <>
      {typeof Icon === "string" ? <KindIcon kind={Icon} /> : <Icon />}
      <strong lang={languageOf(title)}>{title}</strong>
      <span>{detail}</span>
    </>
  );
}
