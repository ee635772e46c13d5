import { type Command, Option } from "commander";
import { LoregateError } from "../../base/errors.ts";
import { loadSettings } from "../../base/settings/load.ts";
import { homeOf } from "../home-option.ts";
import { JSON_FLAG, printReport, table } from "../output.ts";

const BACKENDS = ["postgres", "embedded"] as const;

export default function state(command: Command): void {
  command
    .description("move the registry, tokens, audit log and all other state between the home and PostgreSQL")
    .command("move")
    .description("copy the state to or from the database in state.url, and leave the source as it is")
    .addOption(new Option("--to <backend>", "where to copy it").choices(BACKENDS).makeOptionMandatory())
    .option(...JSON_FLAG)
    .action(async (options: { to: (typeof BACKENDS)[number]; json?: boolean }) => {
      const { to } = options;
      const home = homeOf(command);
      const settings = loadSettings(home).state;
      if (!settings.url) {
        const hint = `Add \`state: { url: postgres://USER@HOST/DATABASE }\` to ${home.settingsFile}.`;
        throw new LoregateError("invalid_settings", "No database is named in the settings.", hint);
      }
      const { copied, setAside } =
        to === "postgres"
          ? { copied: await (await import("../../gateway/move/to-postgres.ts")).moveToPostgres(home, settings) }
          : await (await import("../../gateway/move/to-embedded.ts")).moveToEmbedded(home, settings);
      const next = settings.backend === to ? "" : `Set state.backend to ${to} in ${home.settingsFile}. `;
      printReport({ to, copied, set_aside: setAside }, options, () =>
        [
          table([["COPIED", "ROWS"], ...Object.entries(copied)]),
          ...(setAside ? [`What the home held before is in ${setAside}.`] : []),
          `${next}Restart any loregate that runs: it goes on writing to the old place.`,
        ].join("\n"),
      );
    });
}
