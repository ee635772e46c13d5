// Names that the reader binds and the hooks look up. None can be written in source.

/** What `module.exports =` and `export =` give to importers. */
export const WHOLE_EXPORT = "export=";
/** The specifier by which a file means itself, as `exports` does. */
export const OWN_MODULE = "";
/** What an index signature holds. */
export const ANY_MEMBER = "[]";
/** Operators: from an object to the functions that run when it is called, and from a variable to what it holds. */
export const SIGNATURES = "signatures";
export const HELD = "held";
/** An operator on a type from a comment, which may name something that is nowhere defined. */
export const DOCUMENTED = "documented";
/** An operator from a callee to the type of a parameter, whose position follows. */
export const PARAMETER = "parameter ";
/** Operators on `[test, value]`: the value where a type guard or `instanceof` held, and where it failed. */
export const PASSED = "passed";
export const FAILED = "failed";
