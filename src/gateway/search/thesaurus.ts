// People ask in their own words, and APIs are written in few. Only everyday verbs and nouns belong here:
// the words of one product's field are the embedder's job.
import { stemOf } from "../../search/terms.ts";

export type Action = "read" | "create" | "update" | "delete";

const ACTION_WORDS: Record<Action, string> = {
  read: `browse check compare count describe display download export fetch find get give inspect list look lookup query
    read recommend retrieve search see show tell view how what when where which who why`,
  create: `add append attach book create draft file generate import insert invite leave make new open post publish put
    raise register save schedule send submit upload write`,
  update: `adjust archive bump change close complete configure correct edit mark modify move patch rename reopen replace
    resolve set switch transfer turn update`,
  delete: "ban clear delete destroy detach discard drop erase kick purge remove revoke trash unassign unlink wipe",
};

/** `a/b`: each stands for the other. `a/b>c/d`: a request that says a or b may mean c or d. `_` joins a phrase. */
const RELATED = `
  create/add make/new/open/file/raise/submit/draft/generate/register/insert/write>create put/append/attach/leave/include>add
  update/edit/modify/change adjust/correct/patch/rename/close/reopen/mark/switch/move>update switch/turn/change/adjust/configure>set
  delete/remove destroy/drop/erase/purge/wipe/discard/trash/clear/kick/detach/get_rid/take_off/take_out/take_away>delete/remove
  show/display/view/see/fetch/retrieve/read/give/tell>get/list find/look_for/look_up/locate>search/find
  stop/abort/kill/halt/interrupt/terminate/call_off>cancel/stop/pause start/launch/trigger/kick_off/execute/begin>run/start/dispatch
  retry/again/restart/redo>rerun/retry/restart continue/unpause>resume turn_off/switch_off/deactivate/suspend>disable
  turn_on/switch_on/activate>enable undo/roll_back/recover/bring_back>restore/revert copy/duplicate/clone
  approve/accept/sign_off reject/decline/deny/refuse/dismiss block/ban/mute prevent/freeze/forbid/restrict>lock/protect/limit
  subscribe/watch/follow watch/unwatch/unsubscribe>subscription send/post tell/notify>send/message/notification
  hand_over/move>transfer/move share/grant/invite buy/purchase>order/checkout pay/charge/payment reimburse/refund
  save/keep/bookmark/store suggest>recommend difference/diff/differ/compare finish/done>complete/close
  ticket/bug/problem/incident/defect>issue/ticket task/todo note/reply/remark/respond/answer>comment/reply/message
  thread/conversation/discussion/chat tag/label category/kind/type assign/responsible/owner>assignee/owner
  person/people/someone/somebody/anyone/who>user/person/member employee/colleague/teammate/coworker/staff>member/user
  customer/client/buyer account/profile/user company/workspace/tenant>organization group/team access/privilege>permission/role
  logged_in/signed_in/myself>authenticated/current/me login/sign_in/log_in>authenticate/session
  password/credential/api_key>secret/token webhook/hook/callback history/activity/log file/document/content
  folder/directory attachment/asset photo/picture/image mail/email/message meeting/appointment>event/calendar
  reminder/alarm/alert/notification newest/latest/recent/last now/currently/current/right_now
  popular/trending/top/best/favorite/favourite old/previous/earlier how_many/number_of/total>count
  statistics/stats/metric/analytics/usage quota/allowance>limit/rate setting/preference/option/configuration
  information/detail/metadata place/location/address product/item/article price/cost/fee bill/invoice
  machine/instance/server/host computer/phone/laptop>device row/record/entry i/my/mine>my/me/current/authenticated`;

const split = (text: string) => text.trim().split(/\s+/);
const stemsOf = (phrase: string) => phrase.split("_").map(stemOf).join(" ");

const actions = new Map<string, Action>();
for (const [action, words] of Object.entries(ACTION_WORDS)) {
  for (const word of split(words)) actions.set(stemOf(word), action as Action);
}

const related = new Map<string, string[]>();
for (const group of split(RELATED)) {
  const [said = [], meant = said] = group.split(">").map((side) => side.split("/").map(stemsOf));
  for (const phrase of said) related.set(phrase, [...new Set([...(related.get(phrase) ?? []), ...meant])]);
}

export function actionOf(stem: string): Action | undefined {
  return actions.get(stem);
}

/** What a stem, or two joined by a space, may stand for. */
export function relatedTo(phrase: string): readonly string[] {
  return related.get(phrase) ?? [];
}
