/** The namespace that holds a file's `global using`s and a project's `<Using>`s. */
export const GLOBAL_USINGS = "<global>";
export const INDEXER = "this[]";
/** Starts the name of a dependency that is a path to another project. */
export const PROJECT_PATH = "project ";
/** The type of `[a, b]` where nothing says which collection it makes. */
export const COLLECTION = "CollectionExpression";
