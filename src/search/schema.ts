/**
 * The keyword index is a few segments, each written once: its files, their passages, and blocks of postings.
 * A removed file is only marked in `removed`, until its segment is merged.
 *
 * Vectors follow after each update. `vector_state` names their store and space, and the last segment whose files are
 * all in `embedded_files`, where a file that has changed loses its id; `vectors` is the embedded store.
 */
export const SEARCH_SCHEMA = `
  CREATE TABLE segments (id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, removed_size INTEGER NOT NULL, removed TEXT NOT NULL);
  CREATE TABLE segment_contents (id INTEGER PRIMARY KEY, files TEXT NOT NULL, passages BLOB NOT NULL);
  CREATE TABLE postings (id INTEGER PRIMARY KEY, block BLOB NOT NULL);
  CREATE TABLE searched_files (file_id INTEGER PRIMARY KEY, segment INTEGER NOT NULL, size INTEGER NOT NULL);
  CREATE TABLE vector_state (store TEXT NOT NULL, model TEXT NOT NULL, dimensions INTEGER NOT NULL, segment INTEGER NOT NULL);
  CREATE TABLE embedded_files (path TEXT PRIMARY KEY, file_id INTEGER) WITHOUT ROWID;
  CREATE INDEX embedded_files_by_id ON embedded_files (file_id);
  CREATE TABLE vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, hash TEXT NOT NULL, rows BLOB NOT NULL);
`;
