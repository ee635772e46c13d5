// The one script of an exported site: its search.
import { BookOpen, Scale } from "lucide-preact";
import type MiniSearch from "minisearch";
import { render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { SearchBox, SearchButton } from "../search/box.tsx";
import { loadIndex } from "./search-index.ts";

const RESULTS_SHOWN = 12;
const root = new URL("..", (document.currentScript as HTMLScriptElement).src);
let loading: Promise<MiniSearch> | undefined;

function Palette({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState("");
  const [index, setIndex] = useState<MiniSearch | "failed">();
  useLayoutEffect(() => {
    loading ??= loadIndex(new URL("assets/documents.js", root));
    loading.then(setIndex, () => setIndex("failed"));
  }, []);
  const found = typeof index === "object" ? index.search(typed).slice(0, RESULTS_SHOWN) : undefined;
  const entries = (found ?? []).map(({ id, title, summary }) => ({
    group: "",
    icon: id.startsWith("decisions/") ? Scale : BookOpen,
    title,
    detail: summary.replaceAll("`", ""),
    href: new URL(id, root).href,
  }));
  const isFruitless = typed.trim() && found?.length === 0;
  const hint =
    index === "failed"
      ? "The search could not be loaded. Reload the page."
      : isFruitless
        ? "Nothing was found."
        : "Type a name or a few words.";
  return <SearchBox label="Search the wiki" onType={setTyped} {...{ typed, entries, hint, onClose }} />;
}

const place = document.getElementById("search");
if (place) render(<SearchButton Opens={Palette} />, place);
