// What files offer each other about models. frameworks/naming/models.ts makes the offers.

/** A model by its name: its class, or the call that defines it. */
export const MODEL = "model";
/** By a class's name, the table that another file gives it, and the one that it has failing that. */
export const TABLE_NAME = "table name";
export const DEFAULT_TABLE_NAME = "default table name";
/** By "Class.field"; "" for a field that has no column. */
export const COLUMN_NAME = "column name";
/** By "Class.accessor", the model whose foreign key gives the class that accessor. */
export const RELATED = "related model";
/** The member of a member that is noted where that one is assigned to. */
export const ASSIGNED = "=";
