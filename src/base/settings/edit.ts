import { existsSync, realpathSync } from "node:fs";
import { type Document, parseDocument } from "yaml";
import { writeFileAtomically } from "../files.ts";
import type { Home } from "../home.ts";
import { withLock } from "../lock.ts";
import { endTurn } from "../turn.ts";
import { parseSettings, settingsText } from "./load.ts";
import type { Settings } from "./schema.ts";

/** Changes loregate.yaml and keeps its comments. A file that is wrong, before or after, is left as it is. */
export function editSettings(home: Home, change: (document: Document, settings: Settings) => void): Promise<void> {
  return withLock(home, "settings", () => {
    const exists = existsSync(home.settingsFile);
    const before = settingsText(home);
    const document: Document = parseDocument(before);
    const settings = parseSettings(before, home.settingsFile);
    const unchanged = document.toString({ lineWidth: 0 });
    change(document, settings);
    const after = document.toString({ lineWidth: 0 });
    if (after === unchanged) return;
    parseSettings(after, home.settingsFile);
    // The file may be a link into the user's dotfiles.
    writeFileAtomically(exists ? realpathSync(home.settingsFile) : home.settingsFile, after);
    endTurn();
  });
}
