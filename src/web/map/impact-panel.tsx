import { Bot, CodeXml, Network } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { ImpactView, ReachView } from "../../api/map.ts";
import { addressOf, asToolTarget, lastName } from "../addresses.ts";
import type { Resource } from "../api/hooks.ts";
import { Mentioned } from "../source/mentions.tsx";
import { Figures } from "../ui/figures.tsx";
import { More } from "../ui/filter.tsx";
import { Panel } from "../ui/panel.tsx";
import { Loaded, Notes } from "../ui/states.tsx";
import { counted } from "../ui/text.tsx";

const NEAREST_SHOWN = 40;
const TESTS_SHOWN = 12;

interface ImpactPanelProps {
  target: string;
  impact: Resource<ImpactView>;
  isOpened: boolean;
  closeHref?: string;
  children: ComponentChildren;
}

export function ImpactPanel({ target, impact, isOpened, closeHref, children }: ImpactPanelProps) {
  const subject = impact.data?.subject;
  return (
    <Panel label="Impact" title={subject?.label ?? lastName(target)} kind={subject?.kind} closeHref={closeHref}>
      <Loaded from={impact}>
        {(data) => (
          <>
            {target !== data.subject.label && <p class="place">{asToolTarget(target)}</p>}
            <p class="actions">
              {!isOpened && (
                <a class="button" href={addressOf.map({ open: target, select: target })}>
                  <Network /> Open
                </a>
              )}
              <a class="button" href={addressOf.source(data.subject.path, { symbol: data.subject.lines && target })}>
                <CodeXml /> Source
              </a>
              <a class="button" href={addressOf.playground("graph_impact", { target: asToolTarget(target) })}>
                <Bot /> Agent's view
              </a>
            </p>
            {children}
            <Reach {...data} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

export function Reach({ reached, nearest, possible, mentions, tests, isComplete }: ReachView) {
  const files = Object.keys(reached);
  const figures = {
    definitions: Object.values(reached).flat().length,
    files: files.length,
    repositories: new Set(files.map((file) => file.split("/")[0])).size,
  };
  return (
    <>
      <h3 class="label">A change here reaches</h3>
      <Figures counts={figures} />
      {possible > 0 && <p class="muted small">And possibly {counted(possible, "other")}, by a guess.</p>}
      <Notes notes={isComplete ? [] : ["It reaches more than this: the search stopped at its limit."]} />
      {nearest.length > 0 && <h3 class="label">The nearest</h3>}
      <div class="uses">
        <More items={nearest} first={NEAREST_SHOWN}>
          {({ name, kind, path, target, via }) => (
            <a
              key={target}
              title={path}
              href={kind === "file" ? addressOf.source(path) : addressOf.symbol({ path, target })}
            >
              <strong>{name}</strong>
              <small>
                {kind === "operation" || !target.startsWith(`${path}#`)
                  ? via
                  : `${via}, in ${path.split("/").slice(-2).join("/")}`}
              </small>
            </a>
          )}
        </More>
      </div>
      {tests.length > 0 && <h3 class="label">{counted(tests.length, "test file")} to run</h3>}
      <div class="uses">
        <More items={tests} first={TESTS_SHOWN}>
          {(path) => (
            <a key={path} href={addressOf.source(path)}>
              <strong>{lastName(path)}</strong>
              <small>{path}</small>
            </a>
          )}
        </More>
      </div>
      <Mentioned mentions={mentions} />
    </>
  );
}
