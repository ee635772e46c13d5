// Some APIs change things on a GET, and say so only in its name: `GET /auth.revoke`, `GET /sendMessage`.
import { partsOf, wordSet } from "../base/words.ts";

/** These name an action wherever they begin or end a name. */
const ACTIONS = wordSet(`activate add approve assign cancel clear create deactivate delete destroy disable disconnect
  dismiss enable erase flush invalidate kick kill logoff logout pause purge reboot reject remove rename reset restart
  revoke rotate send shutdown signout suspend terminate toggle truncate unarchive unassign unban unblock unfollow
  uninstall unlink unlock unpublish unregister unset unsubscribe wipe
  deauthorize decrement detach evict increment optout poweroff poweron regenerate reindex requeue unpin`);
/** These are things too, as in "get the lock", so they count only where nothing says that the operation reads. */
const ACTIONS_OR_THINGS = wordSet(`abort accept apply archive ban block close confirm connect decline deploy disapprove
  drop edit exchange exec execute follow grant import insert install invite join leave lock login merge modify move mute
  open pay publish push refresh refund register reload renew restore resume retry rollback run save set share signin start
  stop submit subscribe sync transfer trigger update upgrade upload write
  attach drain expire vacuum`);
/** These are verbs where more follows, as in `setTemperature`, unless something says that the operation reads. */
const LEADING_VERBS = wordSet("apply edit exec execute insert mark modify move save set start stop submit turn update");
const READINGS = wordSet(
  "check count describe download fetch find get list lookup query read retrieve return search show view",
);

function wordsIn(name: string): string[] {
  const joined = name.replace(
    /(log|sign|shut|opt|power)[-_. ]?(out|off|on|in|down)(?![a-z])/gi,
    (_, verb, end) => verb + end.toLowerCase(),
  );
  return partsOf(joined);
}

function lastWordsOf(path: string): string[] {
  const lastSegment = path
    .replace(/\{[^{}]*\}|\.(json|xml|php|aspx?|cgi|do|jsp|html?)(?=$|\?)/g, "")
    .split("/")
    .findLast((segment) => /[a-z]/i.test(segment));
  // Each of `chat.deleteScheduled`, `jobs:cancel` and `index?action=purge` ends in a name of its own.
  const names = (lastSegment ?? "").split(/[.:?#&=]/).map(wordsIn);
  const words = names.findLast((name) => name.length > 0) ?? [];
  if (!/^(all|now)$/.test(words.at(-1) ?? "")) return words;
  if (words.length > 1) return words.slice(0, -1);
  const before = lastWordsOf(path.slice(0, Math.max(0, path.lastIndexOf(`/${lastSegment}`))));
  return isVerb(before.at(-1)) ? before : words;
}

const mayAct = (word = "") => isVerb(word) || ACTIONS_OR_THINGS.has(word);

/** To do a thing again, or to undo it, is an action too: `rerun`, `unmute`, `deregister`, `deleteall`. */
function isVerb(word = ""): boolean {
  const stems = [word.replace(/^(un|re|de)/, ""), word.replace(/all$/, "")].filter((stem) => stem !== word);
  return ACTIONS.has(word) || stems.some((stem) => ACTIONS.has(stem) || ACTIONS_OR_THINGS.has(stem));
}

export const endsInAction = (path: string) => isVerb(lastWordsOf(path).at(-1));

/** What comes before the verb in "Allows an app to request…" and "Use this method to cancel…". */
const LEAD_IN = /^(?:this \w+ )?(?:allows?|enables?|used?|call)\b(?: [\w']+){0,3}? to (?=\w)/;

/**
 * Whether an operation that is sent as a read is an action: by its path, its id, its summary, or the OAuth scopes that
 * it needs, such as `steps:execute`.
 */
export function isAction(path: string, id = "", summary = "", scopes: readonly string[] = []): boolean {
  const ofPath = lastWordsOf(path);
  const ofId = wordsIn(id.split(/[./]/).at(-1) ?? "");
  // "Opens a view" begins with a verb, as the article shows. "Open issues" does not.
  const sentence = summary.toLowerCase();
  const said = sentence.replace(LEAD_IN, "");
  const [, opening = "", article] = /^(\w+?)(?:(?<=[cs]h)es|s)?\b( (?:an?|the) )?/.exec(said) ?? [];
  const saysThatItActs = article !== undefined && mayAct(opening);
  const saysThatItReads = [ofPath[0], ofId[0], ofId.at(-1), opening].some((word = "") => READINGS.has(word));

  if (isVerb(ofId[0]) || endsInAction(path) || saysThatItActs) return true;
  if (saysThatItReads) return false;
  const isOneResource = /\/\{[^{}]*\}\/?$/.test(path);
  const saysWhatItIsFor = said !== sentence && (mayAct(opening) || opening === ofPath.at(-1));
  const needsRightToAct = scopes.length > 0 && scopes.every((scope) => mayAct(partsOf(scope).at(-1)));
  return (
    needsRightToAct ||
    saysWhatItIsFor ||
    [ofPath[0], ofId.at(-1)].some(isVerb) ||
    [ofPath, ofId].some(([first = "", second]) => second !== undefined && LEADING_VERBS.has(first)) ||
    (!isOneResource && ACTIONS_OR_THINGS.has(ofPath.at(-1) ?? ""))
  );
}
