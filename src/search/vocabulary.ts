import { stemOf } from "./terms.ts";

const split = (text: string) => text.trim().split(/\s+/);

/** Words that shape a question and say nothing of its subject. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  split(`a about after again also am an and any are as at be because been being between both but by can could did do does
  doing done during each for from had has have having he her here his how i if in into is it its just me might more
  most my no nor not of on onto or other our over own please same she should so some such than that the their them then
  there these they this those through to too under until very via was we were what when where whether which while who
  whom whose why will with within without would you your`),
);

/** Words with which people describe any code, and which the code in question seldom holds. */
export const VAGUE_STEMS: ReadonlySet<string> = new Set(
  split(`based behavior behaviour code custom defined function functionality given handling happen helper implement
  integration internal lifecycle logic main management mechanism operation structure support system type use used
  using various work`).map(stemOf),
);

/** What programmers write for a word. Each group's members stand in for each other. */
const SHORT_FORMS = `
  address/addr administrator/admin allocate/alloc application/app argument/arg array/arr asynchronous/async
  attribute/attr authenticate/auth/authn authorize/auth/authz binary/bin boolean/bool buffer/buf calculate/calc
  callback/cb certificate/cert channel/chan character/char column/col command/cmd compare/cmp condition/cond
  configuration/config/conf/cfg connection/conn constant/const context/ctx convert/conversion/conv
  coordinate/coord count/cnt credential/cred current/cur/curr database/db declaration/decl definition/define/def
  delete/del dependency/dep description/desc deserialize/deser destination/dest/dst development/dev dictionary/dict
  difference/diff dimension/dim directory/dir/folder document/doc element/elem environment/env error/err
  evaluate/eval event/evt exception/exc execute/exec expression/expr extension/ext extract/extractor format/fmt
  function/func/fn generate/gen identifier/id image/img implementation/impl index/idx/indices information/info
  initialize/init integer/int iterate/iter language/lang length/len library/lib location/loc logging/logger
  login/signin/logon logout/signout signup/register
  manager/mgr maximum/max memory/mem message/msg minimum/min multiply/mul navigation/nav number/num object/obj
  operation/op option/opt organization/org package/pkg parameter/param parse/parser password/passwd/pwd
  permission/perm pointer/ptr position/pos preference/pref previous/prev process/proc property/prop random/rand
  receive/recv reference/ref register/registration/registry regex/regexp remove/rm repository/repo request/req
  resolve/resolution response/resp/res route/router schedule/sched separator/sep sequence/seq server/srv
  service/svc signature/sig source/src specification/spec standard/std statement/stmt statistics/stats string/str
  synchronize/sync system/sys template/tmpl/tpl temporary/temp/tmp transaction/tx/txn utility/util value/val
  variable/var vector/vec verify/verification websocket/ws write/writer read/reader load/loader build/builder
  handle/handler render/renderer store/storage recover/recovery child/children`;

const alternatives = new Map<string, string[]>();
for (const group of split(SHORT_FORMS)) {
  const stems = group.split("/").map(stemOf);
  for (const stem of stems) {
    alternatives.set(stem, [
      ...new Set([...(alternatives.get(stem) ?? []), ...stems.filter((other) => other !== stem)]),
    ]);
  }
}

/** The other stems that code uses for this one. */
export function alternativesOf(stem: string): readonly string[] {
  return alternatives.get(stem) ?? [];
}
