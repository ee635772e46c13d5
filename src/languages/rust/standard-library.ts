import { wordSet } from "../../base/words.ts";
import type { Library } from "../traits.ts";

export const PRELUDE =
  wordSet(`AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend
  Fn FnMut FnOnce From FromIterator Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized
  Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec bool char drop f32 f64 i8 i16 i32 i64 i128 isize str u8 u16
  u32 u64 u128 usize`);

/** Types that dereference to their first argument, and are read as it. */
export const POINTERS =
  wordSet(`Arc AsRef Borrow Box Cow Lazy LazyCell LazyLock ManuallyDrop MutexGuard Pin Rc Ref RefMut
  RwLockReadGuard RwLockWriteGuard`);

/** The web frameworks' wrappers of a handler's arguments, which are read so too. */
export const EXTRACTORS = wordSet("Data Extension Form Json Path Query State");

/** Traits that say nothing of a type's other methods, so an unknown method is not taken for one of theirs. */
export const PLAIN_TRAITS =
  wordSet(`Add AddAssign AsMut AsRef BitAnd BitOr Borrow Clone Copy Debug Default Deref DerefMut
  Deserialize Display Div Drop Eq Error Extend From FromIterator FromStr Hash Index IndexMut Into Mul Neg Not Ord
  PartialEq PartialOrd Send Serialize Sub Sync TryFrom Unpin`);

const ITERATOR = {
  "@element": "0",
  "iter iter_mut into_iter drain by_ref cloned copied chain cycle fuse peekable rev skip step_by take": "Iterator<0>",
  "filter skip_while take_while inspect": "(0) Iterator<0>",
  map: "(0) Iterator<R>",
  "filter_map flat_map map_while": "(0) Iterator<S>",
  "all any for_each try_for_each position rposition partition": "(0)",
  "find rfind max_by_key min_by_key next_if": "(0) Option<0>",
  "max_by min_by reduce": "(0,0) Option<0>",
  find_map: "(0) R",
  fold: "(A,0) A",
  "next next_back nth last peek peek_mut max min": "Option<0>",
  enumerate: "Iterator<[usize,0]>",
  zip: "Iterator<[0,E]>",
  collect: "Vec<0>",
};

export const standardLibrary: Library = {
  "Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Iter IterMut IntoIter Drain Stream": ITERATOR,
  "Vec VecDeque Array HashSet BTreeSet BinaryHeap LinkedList IndexSet FxHashSet": {
    "@element @index remove swap_remove": "0",
    "iter iter_mut into_iter drain": "Iterator<0>",
    "get get_mut first first_mut last last_mut pop pop_front pop_back front back peek": "Option<0>",
    "as_slice as_mut_slice as_ref to_vec split_off into_boxed_slice": "self",
    "split_first split_last": "Option<[0,self]>",
    "chunks windows": "Iterator<self>",
    "retain retain_mut sort_by_key sort_unstable_by_key binary_search_by dedup_by_key": "(0)",
    "sort_by sort_unstable_by dedup_by": "(0,0)",
  },
  "HashMap BTreeMap IndexMap FxHashMap": {
    "@element": "[0,1]",
    "@index": "1",
    "iter iter_mut into_iter drain range": "Iterator<[0,1]>",
    "keys into_keys": "Iterator<0>",
    "values values_mut into_values": "Iterator<1>",
    "get get_mut remove insert": "Option<1>",
    entry: "Entry<0,1>",
    retain: "(0,1)",
  },
  Entry: { "or_default or_insert or_insert_with": "1", and_modify: "(1) self" },
  "Option Result": {
    "@element unwrap expect unwrap_or unwrap_or_default get_or_insert get_or_insert_with insert": "0",
    "@error unwrap_err expect_err": "1",
    unwrap_or_else: "(1) 0",
    "as_ref as_mut as_deref as_deref_mut as_pin_mut cloned copied take replace or": "self",
    "or_else inspect_err": "(1) self",
    "filter inspect": "(0) self",
    map: "(0) Result<R,1>",
    and_then: "(0) R",
    "map_or map_or_else is_some_and is_none_or is_ok_and": "(0)",
    map_err: "(1) Result<0,R>",
    "ok ok_or ok_or_else context with_context": "Result<0>",
    err: "Option<1>",
    "iter iter_mut into_iter": "Iterator<0>",
  },
  "Future BoxFuture": { "@await": "0" },
  JoinHandle: { "@await join": "Result<0>" },
  "Mutex RwLock RefCell Cell": { "lock read write borrow borrow_mut get get_mut into_inner take replace": "0" },
  "OnceCell OnceLock": { get: "Option<0>", get_or_init: "0" },
  Weak: { upgrade: "Option<0>" },
  Receiver: { "recv try_recv": "Result<0>", "@element": "0", "iter into_iter": "Iterator<0>" },
  "": {
    "Box.new Box.pin Rc.new Arc.new Pin.new Rc.clone Arc.clone Cow.Borrowed Cow.Owned mem.take mem.replace": "A",
    Some: "Option<A>",
    Ok: "Result<A>",
    "Mutex.new RwLock.new RefCell.new Cell.new": "Mutex<A>",
    "iter.once iter.repeat": "Iterator<A>",
    "Vec.new Vec.with_capacity": "Vec",
    "String.new String.from String.with_capacity": "String",
    "HashMap.new BTreeMap.new": "HashMap",
    "HashSet.new BTreeSet.new": "HashSet",
  },
};
