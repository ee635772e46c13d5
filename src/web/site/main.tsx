// The one script of an exported site: its search.
import { BookOpen, Scale } from "lucide-preact";
import { render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { SearchBox, SearchButton } from "../search/box.tsx";
import { loadSearch, type Search } from "./search-index.ts";

const RESULTS_SHOWN = 30;
const root = new URL("..", (document.currentScript as HTMLScriptElement).src);
let loading: Promise<Search> | undefined;

function Palette({ onClose }: { onClose(): void }) {
  const [typed, setTyped] = useState("");
  const [most, setMost] = useState(RESULTS_SHOWN);
  const [index, setIndex] = useState<{ search: Search } | "failed">();
  useLayoutEffect(() => {
    loading ??= loadSearch(new URL("assets/documents.js", root));
    loading.then(
      (search) => setIndex({ search }),
      () => setIndex("failed"),
    );
  }, []);
  const found = typeof index === "object" ? index.search(typed) : undefined;
  const entries = (found ?? []).slice(0, most).map(({ id, title, summary }) => ({
    group: "",
    icon: id.startsWith("decisions/") ? Scale : BookOpen,
    title,
    detail: summary.replaceAll("`", ""),
    href: new URL(id, root).href,
  }));
  let hint = "Type a name or a few words.";
  if (index === "failed") hint = "The search could not be loaded. Reload the page.";
  else if (typed.trim() && found?.length === 0) hint = "Nothing was found.";
  return (
    <SearchBox label="Search the wiki" onType={setTyped} {...{ typed, entries, hint, onClose }}>
      {found && found.length > most && (
        <p class="more">
          <button type="button" class="button" onClick={() => setMost(most * 3)}>
            Show more of {found.length.toLocaleString("en")}
          </button>
        </p>
      )}
    </SearchBox>
  );
}

const place = document.getElementById("search");
if (place) render(<SearchButton Opens={Palette} />, place);
