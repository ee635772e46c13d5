// What Kotlin's standard library does with the project's types, beside what the JDK does.
import { library as jdk, LISTS, MAPS, QUEUES, SETS, SUPERTYPES } from "../java/library.ts";
import type { Library } from "../traits.ts";
import { withSupertypes } from "../typed.ts";

const FUNCTIONS = {
  "listOf listOfNotNull mutableListOf arrayListOf emptyList buildList": "List<A>",
  "setOf setOfNotNull mutableSetOf hashSetOf linkedSetOf sortedSetOf emptySet buildSet": "Set<A>",
  "mapOf mutableMapOf hashMapOf linkedMapOf sortedMapOf emptyMap buildMap": "Map",
  "arrayOf emptyArray arrayOfNulls": "Array<A>",
  "sequenceOf emptySequence": "Sequence<A>",
  generateSequence: "(A) Sequence<A>",
  "requireNotNull checkNotNull assertNotNull minOf maxOf": "A",
  "error TODO fail": "Nothing",
  buildString: "String",
  runCatching: "Result<R>",
  "runBlocking withContext coroutineScope withTimeout": "R",
  async: "Deferred<R>",
  repeat: "(int)",
  Pair: "Pair<A,B>",
  "MutableStateFlow flowOf": "StateFlow<A>",
};

const ELEMENTS = {
  "@element get elementAt getOrNull random removeAt component1 component2 component3": "0",
  "first firstOrNull last lastOrNull single singleOrNull find findLast": "(0) 0",
  "maxBy maxByOrNull minBy minByOrNull maxOrNull minOrNull": "(0) 0",
  "filter filterNot filterNotNull onEach take takeWhile takeLast drop dropWhile dropLast distinct distinctBy":
    "(0) List<0>",
  "sorted sortedBy sortedByDescending sortedWith reversed asReversed shuffled toList toMutableList asList":
    "(0) List<0>",
  "plus minus orEmpty ifEmpty subList": "self",
  "toSet toMutableSet toSortedSet": "Set<0>",
  asSequence: "Sequence<0>",
  asIterable: "Iterable<0>",
  toTypedArray: "Array<0>",
  "map mapNotNull": "(0) List<R>",
  "mapIndexed mapIndexedNotNull": "(int,0) List<R>",
  filterIndexed: "(int,0) List<0>",
  forEachIndexed: "(int,0)",
  filterIsInstance: "List<G>",
  flatMap: "(0) R",
  flatten: "0",
  toMap: "Map",
  "forEach collect collectLatest sumOf maxOf minOf mapTo filterTo removeAll sortBy associate": "(0)",
  "any all none": "(0) boolean",
  "count indexOfFirst indexOfLast": "(0) int",
  joinToString: "(0) String",
  fold: "(A,0) A",
  reduce: "(0,0) 0",
  associateBy: "(0) Map<R,0>",
  associateWith: "(0) Map<0,R>",
  groupBy: "(0) Map<R,List<0>>",
  partition: "(0) Pair<List<0>,List<0>>",
  "chunked windowed": "List<List<0>>",
  zip: "(0,E) List<Pair<0,E>>",
  withIndex: "List<IndexedValue<0>>",
  "size lastIndex": "=int",
  "isEmpty isNotEmpty contains": "boolean",
};

const numbers = "byte short int long float double Integer Long Double Float";

export const library: Library = {
  ...jdk,
  "*": { ...jdk["*"], to: "Pair<self,A>" },
  "": { ...jdk[""], ...FUNCTIONS },
  [`Array Iterable Collection Sequence Range Flow StateFlow SharedFlow MutableStateFlow ${LISTS} ${SETS} ${QUEUES}`]:
    ELEMENTS,
  [`${MAPS} MutableMap`]: {
    "@element": "Entry<0,1>",
    "getValue getOrPut getOrElse": "1",
    keys: "=Set<0>",
    values: "=Collection<1>",
    entries: "=Set<Entry<0,1>>",
    size: "=int",
    "toMap toMutableMap toSortedMap plus minus orEmpty": "self",
    "filter filterNot": "(Entry<0,1>) self",
    filterKeys: "(0) self",
    filterValues: "(1) self",
    "forEach any all none flatMap": "(Entry<0,1>,1)",
    "map mapNotNull": "(Entry<0,1>) List<R>",
    mapValues: "(Entry<0,1>) Map<0,R>",
    mapKeys: "(Entry<0,1>) Map<R,1>",
  },
  "Entry Pair Triple": {
    "key first": "=0",
    "value second": "=1",
    third: "=2",
    component1: "0",
    component2: "1",
    component3: "2",
  },
  IndexedValue: { component1: "int", component2: "0", index: "=int", value: "=0" },
  "Lazy StateFlow MutableStateFlow LiveData MutableLiveData State MutableState": { value: "=0", getValue: "0" },
  "ReadOnlyProperty ReadWriteProperty": { getValue: "1" },
  Deferred: { await: "0" },
  Result: {
    "getOrNull getOrThrow getOrElse getOrDefault": "0",
    onSuccess: "(0) self",
    onFailure: "self",
    map: "(0) Result<R>",
  },
  KClass: { java: "=Class<0>", "simpleName qualifiedName": "=String" },
  "Enum Class": { "name simpleName canonicalName": "=String", ordinal: "=int" },
  [numbers]: {
    "plus minus times div rem unaryMinus coerceAtLeast coerceAtMost coerceIn and or shl shr": "self",
    "until downTo": "Range<self>",
  },
  [`${numbers} String Number char`]: {
    toInt: "int",
    toLong: "long",
    toDouble: "double",
    toFloat: "float",
    toByte: "byte",
  },
  "CharSequence String": {
    length: "=int",
    "@element get first last": "char",
    "plus trimIndent trimMargin trimStart trimEnd lowercase uppercase orEmpty format take drop padStart padEnd":
      "String",
    "removePrefix removeSuffix substringBefore substringAfter substringBeforeLast substringAfterLast": "String",
    "split lines": "List<String>",
    "isNotEmpty isNotBlank isNullOrEmpty": "boolean",
    "toByteArray encodeToByteArray": "Array<byte>",
  },
};

export const BUILTINS = new Set([
  ...Object.keys(FUNCTIONS).flatMap((names) => names.split(" ")),
  ..."println print require check run with lazy synchronized Any String StringBuilder Regex Exception".split(" "),
  ..."ArrayList HashMap HashSet LinkedHashMap LinkedHashSet IllegalArgumentException IllegalStateException".split(" "),
]);

const number = "Number Comparable Serializable";

/** Kotlin widens no number, but an integer literal takes the type that is asked for. */
export const CONVERSIONS = withSupertypes({
  ...SUPERTYPES,
  "Any Sequence KClass Regex Pair Nothing": "",
  Range: "IntRange LongRange ClosedRange Iterable",
  int: `Integer ${number} long short byte`,
  long: `Long ${number}`,
  short: `Short ${number}`,
  byte: `Byte ${number}`,
  float: `Float ${number}`,
  double: `Double ${number}`,
  char: "Character Comparable",
  boolean: "Boolean Comparable",
});
// A smart cast makes a nullable number a plain one.
for (const [box, plain] of Object.entries({
  Integer: "int",
  Long: "long",
  Double: "double",
  Float: "float",
  Boolean: "boolean",
  Character: "char",
})) {
  CONVERSIONS[box] = [plain, ...(CONVERSIONS[plain] ?? [])];
}
