import { Store } from "./store.ts";

/** What a command needs after `--home`, unless the home that is being served is the default one. */
export const servedHome = new Store<string | undefined>(undefined);

/** A command of loregate's as it must be typed to reach this home. */
export function inThisHome(command: string): string {
  const home = servedHome.value;
  return home ? command.replace(/^loregate(?= [a-z])/, () => `loregate --home ${home}`) : command;
}
