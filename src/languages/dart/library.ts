import type { Library } from "../traits.ts";

/** The name under which a `part of` file holds its library. */
export const LIBRARY_OF_PART = "(library)";

export const library: Library = {
  "Iterable List Set Queue Stream": {
    "@element @index elementAt removeAt removeLast removeFirst": "0",
    "first last single firstOrNull lastOrNull": "=0",
    reversed: "=Iterable<0>",
    "firstWhere lastWhere singleWhere firstWhereOrNull reduce": "(0,0) 0",
    "where skip take skipWhile takeWhile followedBy sublist toList toSet distinct sorted": "(0,0) List<0>",
    "forEach any every sort removeWhere indexWhere listen": "(0,0)",
    "map asyncMap": "(0) List<R>",
    expand: "(0) List<S>",
    "whereType cast": "List<G>",
    fold: "(A,0) A",
  },
  Map: {
    "@index remove putIfAbsent": "1",
    keys: "=Iterable<0>",
    values: "=Iterable<1>",
    entries: "=Iterable<MapEntry<0,1>>",
    "forEach map removeWhere": "(0,1)",
  },
  MapEntry: { key: "=0", value: "=1" },
  "Future FutureOr": { "@await": "0", "timeout catchError whenComplete": "self" },
  // biome-ignore lint/suspicious/noThenProperty: it is the name of a Dart method.
  Future: { then: "(0) Future<R>" },
  Completer: { future: "=Future<0>" },
  StreamController: { stream: "=Stream<0>" },
};
