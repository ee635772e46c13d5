include "./common.thrift"

struct Point { 1: required i32 x, 2: required i32 y }
struct Tree { 1: required string name, 2: optional list<Tree> children }
union Choice { 1: string text, 2: Point point }

struct Everything {
  1: optional bool flag
  2: optional byte tiny
  3: optional i16 small
  4: optional i32 medium
  5: optional common.Id large
  6: optional double ratio
  7: optional string text
  8: optional binary blob
  9: optional common.Color color
  10: optional list<bool> flags
  11: optional set<string> tags
  12: optional map<string, list<i64>> series
  13: optional map<i64, common.Color> colors
  14: optional Choice choice
  15: optional Tree tree
  300: optional i32 size = common.DEFAULT_SIZE
}

service Mirror extends common.Base {
  /** Gives back what it gets. */
  Everything echo(1: Everything value)
  /** The value as Python sees it. */
  string show(1: Everything value)
  void refuse(1: string reason) throws (1: common.Refused refused)
  void crash()
  oneway void note(1: string text)
  list<string> notes()
}
