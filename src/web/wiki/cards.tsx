import type { ModuleCard } from "../../api/knowledge.ts";
import { KindIcon } from "../ui/kind-icon.tsx";
import { counted, languageOf, WithCode } from "../ui/text.tsx";

const DEPENDENCIES_SHOWN = 4;

export function ModuleCards({
  modules,
  addressOf,
}: {
  modules: readonly ModuleCard[];
  addressOf(id: string): string | undefined;
}) {
  return (
    <ul class="cards">
      {modules.map(({ id, summary, files, modules: inner, languages, dependsOn }) => (
        <li key={id} class="card">
          <h2>
            <KindIcon kind="repository" /> <a href={addressOf(id)}>{id}</a>
          </h2>
          <p class="clamped" lang={languageOf(summary)}>
            <WithCode text={summary} />
          </p>
          {dependsOn.length > 0 && (
            <p class="muted small">
              Uses {dependsOn.slice(0, DEPENDENCIES_SHOWN).join(", ")}
              {dependsOn.length > DEPENDENCIES_SHOWN && ` and ${dependsOn.length - DEPENDENCIES_SHOWN} more`}
            </p>
          )}
          <p class="facts">
            {languages.map((language) => (
              <span key={language} class="badge plain">
                {language}
              </span>
            ))}
            <span>
              {counted(files, "file")}
              {inner > 0 && ` · ${counted(inner, "module")}`}
            </span>
          </p>
        </li>
      ))}
    </ul>
  );
}
