import type { Library } from "../traits.ts";

/** What every collection does with its items. */
export const ENUMERABLE: Record<string, string> = {
  "@element @index at sample shift pop first last second fetch": "0",
  "find detect min max min_by max_by": "(0,0) 0",
  "each each_with_index reverse_each each_entry cycle with_index": "(0) self",
  "select filter reject find_all sort sort_by uniq take_while drop_while grep grep_v": "(0,0) Array<0>",
  "select! reject! sort! sort_by! uniq! keep_if delete_if": "(0,0) self",
  "@+ @- @| @& to_a to_set compact reverse shuffle take drop rotate lazy concat push": "Array<0>",
  "map collect filter_map": "(0) Array<R>",
  "flat_map collect_concat": "(0) Array<S>",
  "any? all? none? one? count sum index find_index to_h map! tally_by": "(0)",
  each_with_object: "(0,A) A",
  "inject reduce": "(?,0)",
  "each_slice each_cons": "(Array<0>)",
  partition: "(0) [Array<0>,Array<0>]",
  group_by: "(0) Hash<R,Array<0>>",
  index_by: "(0) Hash<R,0>",
};

export const library: Library = {
  "Array Set": ENUMERABLE,
  Hash: {
    "@index fetch": "1",
    "each each_pair any? all? select reject": "(0,1) self",
    map: "(0,1) Array<R>",
    each_value: "(1)",
    keys: "Array<0>",
    values: "Array<1>",
  },
};

export const builtins = new Set(
  `Array Base64 Benchmark BigDecimal CGI CSV Date DateTime Digest Dir ENV ERB File FileUtils Float Hash IO IPAddr Integer JSON
  Kernel Logger Marshal Math Mutex Net Open3 OpenSSL Pathname Process Random Regexp SecureRandom Set String StringIO Tempfile
  Thread Time Timeout URI YAML Zlib`.split(/\s+/),
);
