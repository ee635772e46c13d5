import { existsSync, realpathSync } from "node:fs";
import { dump } from "js-yaml";
import { LoregateError } from "../errors.ts";
import { writeFileAtomically } from "../files.ts";
import type { Home } from "../home.ts";
import { withLock } from "../lock.ts";
import { endTurn } from "../turn.ts";
import { isFlow, nodesAlong, type YamlNode, yamlNodes } from "../yaml.ts";
import { parseSettings, settingsText } from "./load.ts";
import type { Settings } from "./schema.ts";

/** Changes loregate.yaml. A file that is wrong, before or after, is left as it is. */
export function editSettings(home: Home, change: (lists: SettingsLists, settings: Settings) => void): Promise<void> {
  return withLock(home, "settings", () => {
    const before = settingsText(home);
    const lists = new SettingsLists(before);
    change(lists, parseSettings(before, home.settingsFile));
    if (lists.text === before) return;
    parseSettings(lists.text, home.settingsFile);
    // The file may be a link into the user's dotfiles.
    writeFileAtomically(
      existsSync(home.settingsFile) ? realpathSync(home.settingsFile) : home.settingsFile,
      lists.text,
    );
    endTurn();
  });
}

/** Edits the lists of the settings in their text, so that comments and layout stay. */
class SettingsLists {
  constructor(public text: string) {}

  append(keys: readonly string[], item: string): void {
    const nodes = this.#along(keys);
    const node = nodes.at(-1);
    // What is still missing below the deepest node that is written, such as { include: [item] }.
    const added = keys
      .slice(Math.max(nodes.length - 1, 0))
      .reduceRight<object>((inner, key) => ({ [key]: inner }), [item]);
    const last = node?.children.at(-1);
    const json = JSON.stringify(added);
    if (!node || (!node.key && node.value === null)) this.#addBlock(this.text.trimEnd().length, 0, added);
    else if (last && isFlow(this.text, node)) this.#splice(last.end, last.end, `, ${json.slice(1, -1)}`);
    else if (last)
      this.#addBlock(last.end, this.#indentAt(last.key?.start ?? this.text.lastIndexOf("-", last.start - 1)), added);
    else if (nodes.some((outer) => isFlow(this.text, outer))) this.#splice(node.start, node.end, json);
    else {
      this.#splice(node.start, node.end, "");
      this.#addBlock(node.start, this.#indentAt(node.start) + 2, added);
    }
  }

  replace(keys: readonly string[], index: number, replacement: object): void {
    const item = this.#along([...keys, index])[keys.length + 1];
    if (!item) throw cannotEdit(keys);
    this.#splice(item.start, item.end, dump(replacement, { flowLevel: 0 }).trim());
  }

  remove(keys: readonly string[], index: number): void {
    const [list, item] = this.#along([...keys, index]).slice(keys.length);
    if (!list || !item) throw cannotEdit(keys);
    const lead = isFlow(this.text, list) ? "" : /(\n *)?-\s+$/.exec(this.text.slice(0, item.start))?.[0];
    const comma = /^\s*, */.exec(this.text.slice(item.end))?.[0] ?? "";
    if (lead === undefined) throw cannotEdit(keys);
    this.#splice(item.start - lead.length, item.end + comma.length, "");
  }

  #along(keys: readonly PropertyKey[]): YamlNode[] {
    const nodes = nodesAlong(yamlNodes(this.text)[0], keys);
    const { start = 0, value = null } = nodes.at(-1) ?? {};
    const isMergedIn = Object.hasOwn(Object(value), keys[nodes.length - 1] ?? "");
    if (isMergedIn || this.text[start] === "*") throw cannotEdit(keys);
    return nodes;
  }

  #indentAt(offset: number): number {
    return this.text.slice(this.text.lastIndexOf("\n", offset - 1) + 1).search(/[^ ]/);
  }

  /** On new lines, after the line of `offset`. */
  #addBlock(offset: number, indent: number, value: object): void {
    const lineEnd = `${this.text}\n`.indexOf("\n", offset);
    const block = dump(value, { lineWidth: -1 }).trimEnd().replace(/^/gm, " ".repeat(indent));
    this.#splice(lineEnd, lineEnd + 1, `${lineEnd > 0 ? "\n" : ""}${block}\n`);
  }

  #splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }
}

function cannotEdit([key]: readonly PropertyKey[]): LoregateError {
  const message = `"${String(key)}" in loregate.yaml is written in a way that cannot be edited, such as an alias.`;
  return new LoregateError("invalid_settings", message, "Make the change in the file yourself. Nothing was changed.");
}
