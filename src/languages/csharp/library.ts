// What .NET does with the project's types, and how its own types convert.
import type { Library } from "../traits.ts";
import { withSupertypes } from "../typed.ts";
import { COLLECTION } from "./names.ts";

const SEQUENCES =
  `Array Matrix IEnumerable IAsyncEnumerable IOrderedEnumerable ICollection IReadOnlyCollection IList IReadOnlyList
  List Collection ReadOnlyCollection ObservableCollection LinkedList HashSet ISet IReadOnlySet SortedSet Queue Stack
  ConcurrentBag ConcurrentQueue ImmutableArray ImmutableList IImmutableList ImmutableHashSet Span ReadOnlySpan
  IQueryable IOrderedQueryable DbSet`.replace(/\s+/g, " ");
const DICTIONARIES =
  "Dictionary IDictionary IReadOnlyDictionary SortedDictionary SortedList ConcurrentDictionary ImmutableDictionary FrozenDictionary";

/** LINQ over elements of this type. */
const linq = (item: string) => ({
  "@element ElementAt": item,
  "First FirstOrDefault Last LastOrDefault Single SingleOrDefault MaxBy MinBy": `(${item}) ${item}`,
  "FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync FindAsync": `(${item}) Task<${item}>`,
  "Where Skip SkipWhile Take TakeWhile Distinct DistinctBy Concat Union Except Intersect Append Prepend Reverse": `(${item},int) IEnumerable<${item}>`,
  "OrderBy OrderByDescending ThenBy ThenByDescending AsEnumerable DefaultIfEmpty": `(${item}) IEnumerable<${item}>`,
  "AsQueryable AsNoTracking Include": `(${item}) IQueryable<${item}>`,
  Select: `(${item},int) IEnumerable<R>`,
  SelectMany: `(${item}) R`,
  GroupBy: `(${item}) IEnumerable<IGrouping<R,${item}>>`,
  "Any All Contains": `(${item}) bool`,
  "Sum Min Max Average AnyAsync CountAsync": `(${item})`,
  ToDictionary: `(${item}) Dictionary<R,?>`,
  "ToList ToImmutableList": `List<${item}>`,
  "ToListAsync ToArrayAsync": `Task<List<${item}>>`,
  "ToArray ToImmutableArray": `Array<${item}>`,
  ToHashSet: `HashSet<${item}>`,
  "OfType Cast": "IEnumerable<G>",
  GetEnumerator: `IEnumerator<${item}>`,
  "Count Length": "=int",
});

export const library: Library = {
  "*": {
    ToString: "string",
    GetType: "Type",
    GetHashCode: "int",
    Equals: "bool",
    "GetService GetRequiredService GetRequiredKeyedService GetCustomAttribute Map Adapt ToObject": "G",
    "GetServices GetCustomAttributes": "IEnumerable<G>",
    "ReadFromJsonAsync GetFromJsonAsync": "Task<G>",
  },
  "": {
    "Task.FromResult ValueTask.FromResult": "Task<A>",
    "Task.Run": "Task<R>",
    "Enumerable.Empty": "IEnumerable<G>",
    "Array.Empty": "Array<G>",
    "Enumerable.Range": "IEnumerable<int>",
    "Activator.CreateInstance JsonSerializer.Deserialize JsonConvert.DeserializeObject Substitute.For Mock.Of A.Fake":
      "G",
    "Assert.IsType Assert.IsAssignableFrom Assert.Throws": "G",
    "Assert.Single": "E",
    "string.Format string.Join string.Concat String.Format String.Join Path.Combine": "string",
    "string.IsNullOrEmpty string.IsNullOrWhiteSpace": "bool",
    "int.Parse": "int",
    "string.Empty String.Empty Environment.NewLine": "=string",
    "int.MaxValue int.MinValue": "=int",
    "DateTime.Now DateTime.UtcNow DateTime.Today": "=DateTime",
    "DateTimeOffset.Now DateTimeOffset.UtcNow": "=DateTimeOffset",
    "TimeSpan.Zero": "=TimeSpan",
    "Guid.Empty": "=Guid",
    "CancellationToken.None": "=CancellationToken",
    "CultureInfo.InvariantCulture CultureInfo.CurrentCulture": "=CultureInfo",
    "Math.Min Math.Max Math.Abs": "A",
    "Guid.NewGuid Guid.Parse": "Guid",
    "TimeSpan.FromSeconds TimeSpan.FromMinutes TimeSpan.FromMilliseconds TimeSpan.FromHours TimeSpan.FromDays":
      "TimeSpan",
  },
  [SEQUENCES]: {
    ...linq("0"),
    "@index Peek Pop Dequeue": "0",
    "Find FindLast": "(0) 0",
    "ForEach RemoveAll Exists": "(0)",
    "FindAll AsSpan AsReadOnly Slice": "(0) self",
    Sort: "(0,0)",
  },
  [DICTIONARIES]: {
    ...linq("KeyValuePair<0,1>"),
    "@index GetValueOrDefault": "1",
    GetOrAdd: "(0) 1",
    Keys: "=ICollection<0>",
    Values: "=ICollection<1>",
    "ContainsKey TryGetValue": "bool",
  },
  IGrouping: { ...linq("1"), Key: "=0" },
  KeyValuePair: { "Key Item1": "=0", "Value Item2": "=1" },
  Tuple: { Item1: "=0", Item2: "=1", Item3: "=2" },
  IEnumerator: { "@element": "0", Current: "=0" },
  "Task ValueTask": { "@await GetResult": "0", Result: "=0", "ConfigureAwait GetAwaiter AsTask WaitAsync": "self" },
  "Lazy ThreadLocal AsyncLocal IOptions IOptionsSnapshot IOptionsMonitor": { "Value CurrentValue": "=0" },
  EntityTypeBuilder: { "Property HasKey HasIndex HasOne HasMany OwnsOne OwnsMany Ignore": "(0)" },
  Mock: { Object: "=0", "Setup SetupGet SetupSequence Verify": "(0)" },
  Action: { "() Invoke": "" },
  EventHandler: { "()": "(object,0)" },
  "Type MemberInfo PropertyInfo MethodInfo FieldInfo": {
    "Name FullName": "=string",
    "PropertyType FieldType BaseType DeclaringType": "=Type",
  },
  Exception: { Message: "=string", InnerException: "=Exception" },
  string: {
    "Substring Trim TrimStart TrimEnd ToLower ToUpper ToLowerInvariant ToUpperInvariant Replace PadLeft PadRight":
      "string",
    Length: "=int",
    "IndexOf LastIndexOf": "int",
    "@index @element": "char",
    "Contains StartsWith EndsWith": "bool",
    Split: "Array<string>",
    AsSpan: "ReadOnlySpan<char>",
  },
  StringBuilder: { "Append AppendLine AppendFormat": "self", Length: "=int" },
};

const WIDER: Record<string, string> = {
  byte: "short ushort int uint long ulong float double decimal",
  sbyte: "short int long float double decimal",
  short: "int long float double decimal",
  ushort: "int uint long ulong float double decimal",
  char: "ushort int uint long ulong float double decimal",
  int: "long float double decimal",
  uint: "long ulong float double decimal",
  long: "float double decimal",
  ulong: "float double decimal",
  float: "double",
  double: "",
  decimal: "",
  bool: "",
};
const comparable = "IComparable IEquatable IConvertible IFormattable";

export const VALUE_TYPES = Object.keys(WIDER);

/** A type that is listed converts to nothing else. */
export const CONVERSIONS = withSupertypes({
  "object void IEnumerable IEnumerator IDisposable MemberInfo Exception CancellationToken StringBuilder Uri Regex": "",
  "IComparable IEquatable IConvertible IFormattable ReadOnlySpan ValueTask Task KeyValuePair CultureInfo": "",
  string: `${comparable} IEnumerable ReadOnlySpan FormattableString`,
  "Enum Guid TimeSpan DateTimeOffset": `ValueType ${comparable}`,
  DateTime: "DateTimeOffset",
  CultureInfo: "IFormatProvider",
  Task: "IAsyncResult IDisposable",
  "Type PropertyInfo FieldInfo MethodBase": "MemberInfo",
  "MethodInfo ConstructorInfo": "MethodBase",
  "ICollection IReadOnlyCollection IQueryable IOrderedEnumerable IGrouping": "IEnumerable",
  "IList ISet IDictionary": "ICollection",
  "IReadOnlyList IReadOnlyDictionary": "IReadOnlyCollection",
  "List Collection ReadOnlyCollection": "IList IReadOnlyList",
  Array: "IList IReadOnlyList Span ReadOnlySpan Memory ReadOnlyMemory",
  Matrix: "IList",
  [COLLECTION]: "ReadOnlySpan Span Array List HashSet ImmutableArray",
  Span: "ReadOnlySpan",
  HashSet: "ISet IReadOnlySet IReadOnlyCollection",
  "Dictionary ConcurrentDictionary SortedDictionary": "IDictionary IReadOnlyDictionary",
  "Stream TextReader TextWriter": "IDisposable IAsyncDisposable",
  "MemoryStream FileStream": "Stream",
  "StringReader StreamReader": "TextReader",
  "StringWriter StreamWriter": "TextWriter",
});
for (const [name, list] of Object.entries(WIDER)) {
  const wider = list.split(" ").filter(Boolean);
  const nullable = wider.map((type) => `${type}?`);
  CONVERSIONS[name] = [`${name}?`, ...wider, ...nullable, "ValueType", ...comparable.split(" ")];
  CONVERSIONS[`${name}?`] = nullable;
}

export const FINAL_TYPES = [
  ...VALUE_TYPES.flatMap((name) => [name, `${name}?`]),
  ..."string Array StringBuilder CancellationToken Guid TimeSpan DateTime Uri".split(" "),
];
