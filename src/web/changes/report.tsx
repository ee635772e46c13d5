import { CircleAlert, CircleCheck, GitCompareArrows } from "lucide-preact";
import type { ChangedFileRow, ChangeView, ProblemView } from "../../api/changes.ts";
import { addressOf } from "../addresses.ts";
import { Quoted } from "../code/quoted.tsx";
import { Reach } from "../map/impact-panel.tsx";
import { More, Rows } from "../ui/filter.tsx";
import { Empty, Notes } from "../ui/states.tsx";
import { counted, Place, WithCode } from "../ui/text.tsx";

const PROBLEMS_SHOWN_FIRST = 20;
const SYMBOLS_SHOWN_FIRST = 8;

export function Report({ problems, files, impact, notes }: ChangeView) {
  if (files.length === 0) {
    return (
      <>
        <Notes notes={notes} />
        {notes.length === 0 && <Empty title="Nothing has changed" Icon={GitCompareArrows} />}
      </>
    );
  }
  return (
    <>
      <Notes notes={notes} />
      <div class="with-aside">
        <div>
          <section aria-label="Problems">
            <h2>{problems.length > 0 ? counted(problems.length, "problem") : "Problems"}</h2>
            <div class="stack">
              <More items={problems} first={PROBLEMS_SHOWN_FIRST}>
                {(problem) => <ProblemCard key={`${problem.at.path}:${problem.at.first}`} {...problem} />}
              </More>
              {problems.length === 0 && (
                <p class="notice good">
                  <CircleCheck />
                  <span>None was found. The check reports only what it is sure of, and compares no types.</span>
                </p>
              )}
            </div>
          </section>
          <section aria-label="Changed files">
            <h2>{counted(files.length, "changed file")}</h2>
            <Rows items={files}>{(file) => <ChangedFile key={file.path} {...file} />}</Rows>
          </section>
        </div>
        <section class="reach" aria-label="Impact">
          <h2>Impact</h2>
          <Reach {...impact} />
        </section>
      </div>
    </>
  );
}

function ProblemCard({ message, at, cause, isCauseGone, code }: ProblemView) {
  const place = <Place text={`${cause.path}:${cause.first}`} />;
  return (
    <div class="card problem bad">
      <div class="card-head">
        <CircleAlert class="toned" />
        <p>
          <WithCode text={message} />
        </p>
      </div>
      {code ? <Quoted excerpts={[code]} /> : <p class="place padded">{`${at.path}:${at.first}`}</p>}
      <p class="place cause">
        Changed at {isCauseGone ? place : <a href={addressOf.source(cause.path, { at: cause.first })}>{place}</a>}
      </p>
    </div>
  );
}

function ChangedFile({ path, state, added, removed, symbols }: ChangedFileRow) {
  const name = path.slice(path.indexOf("/") + 1);
  return (
    <li>
      <p class="row-head">
        {state === "absent" ? name : <a href={addressOf.source(path)}>{name}</a>}
        {state !== "edited" && <span class="badge plain">{state === "new" ? "new" : "deleted or not indexed"}</span>}
        <span class="pushed mono">
          {added > 0 && <span class="good toned">+{added}</span>}{" "}
          {removed > 0 && <span class="bad toned">−{removed}</span>}
        </span>
      </p>
      {symbols.length > 0 && (
        <div class="chips">
          <More items={symbols} first={SYMBOLS_SHOWN_FIRST}>
            {(symbol) => (
              <a key={symbol.target} href={addressOf.symbol(symbol)}>
                {symbol.name}
              </a>
            )}
          </More>
        </div>
      )}
    </li>
  );
}
