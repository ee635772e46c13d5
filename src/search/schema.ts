/**
 * The keyword index is a few segments, each written once: its files, their passages, and blocks of postings.
 * A removed file is only marked in `removed`, until its segment is merged.
 */
export const SEARCH_SCHEMA = `
  CREATE TABLE segments (id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, removed_size INTEGER NOT NULL, removed TEXT NOT NULL);
  CREATE TABLE segment_contents (id INTEGER PRIMARY KEY, files TEXT NOT NULL, passages BLOB NOT NULL);
  CREATE TABLE postings (id INTEGER PRIMARY KEY, block BLOB NOT NULL);
  CREATE TABLE searched_files (file_id INTEGER PRIMARY KEY, segment INTEGER NOT NULL, size INTEGER NOT NULL);
`;
