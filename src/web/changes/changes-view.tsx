import { FolderGit2, GitBranch } from "lucide-preact";
import { useLocation } from "preact-iso";
import type { ChangeView, Checkouts } from "../../api/changes.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { Empty, Loaded, Notes } from "../ui/states.tsx";
import { View } from "../ui/view.tsx";
import { Report } from "./report.tsx";

const OTHER_TREE = "The lines shown here are the worktree's. Links open the indexed checkout, whose lines may differ.";

export function Changes() {
  const { query } = useLocation();
  const checkouts = useApi<Checkouts[]>("checkouts");
  const all = checkouts.data ?? [];
  const repo = query.repo ?? (all.find(({ isDirty }) => isDirty) ?? all[0])?.repo;
  const current = (name: string, worktree?: string) =>
    name === repo && worktree === query.worktree ? "page" : undefined;
  const content = (
    <>
      <p class="label wide-only">Working trees</p>
      {all.map(({ repo: name, isDirty, worktrees }) => (
        <div key={name}>
          <a class="side-link" href={addressOf.changes({ repo: name })} aria-current={current(name)}>
            <FolderGit2 /> <span>{name}</span>
            {isDirty && <span class="beacon pushed" role="img" aria-label="has uncommitted work" />}
          </a>
          {worktrees.map(({ name: worktree, branch }) => (
            <a
              key={worktree}
              class="side-link depth-1"
              href={addressOf.changes({ repo: name, worktree })}
              aria-current={current(name, worktree)}
              title={branch && `On the branch ${branch}`}
            >
              <GitBranch /> <span>{worktree}</span>
            </a>
          ))}
        </div>
      ))}
    </>
  );
  return (
    <View title="Changes" sidebar={all.length > 0 ? { label: "Working trees", content } : undefined}>
      <Loaded from={checkouts}>
        {() =>
          repo ? (
            <Change repo={repo} worktree={query.worktree} range={query.range} />
          ) : (
            <Empty title="No repository is indexed yet" Icon={FolderGit2} level={1}>
              <a href="/">How to begin</a>
            </Empty>
          )
        }
      </Loaded>
    </View>
  );
}

function Change({ repo, worktree, range }: { repo: string; worktree?: string; range?: string }) {
  const { route } = useLocation();
  const change = useApi<ChangeView>(withQuery("changes", { repo, worktree, range }));
  function check(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get("range")).trim();
    if (typed === (range ?? "")) change.retry();
    else route(addressOf.changes({ repo, worktree, range: typed }));
  }
  return (
    <>
      <h1>Changes in {worktree ? `the worktree ${worktree}` : repo}</h1>
      <p class="lead">
        What {range ? <code>{range}</code> : "its uncommitted work"} leaves broken, and what it reaches.
      </p>
      <form key={`${repo} ${worktree} ${range}`} class="search-form" onSubmit={check}>
        <input
          name="range"
          aria-label="A range of commits"
          placeholder="Uncommitted work, or a range such as main...HEAD"
          autocapitalize="off"
          spellcheck={false}
          defaultValue={range}
        />
        <button type="submit" class="button">
          Check
        </button>
      </form>
      <Notes notes={worktree ? [OTHER_TREE] : []} />
      <Loaded from={change}>{(data) => <Report {...data} />}</Loaded>
    </>
  );
}
