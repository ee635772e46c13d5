/** The catalogue and the graph in the index's database. model.ts says what the columns mean. */
export const GRAPH_SCHEMA = `
  CREATE TABLE state (identity TEXT NOT NULL, generation INTEGER NOT NULL);
  CREATE TABLE repos (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, root TEXT NOT NULL, kind TEXT NOT NULL, head TEXT,
    dirty_paths TEXT NOT NULL DEFAULT '[]', generation INTEGER NOT NULL DEFAULT 0,
    checked_at INTEGER NOT NULL DEFAULT 0, problem TEXT
  );
  CREATE TABLE files (
    id INTEGER PRIMARY KEY, repo_id INTEGER NOT NULL, path TEXT NOT NULL UNIQUE, stem TEXT NOT NULL,
    hash TEXT NOT NULL, blob TEXT NOT NULL, stamp TEXT NOT NULL, lines INTEGER NOT NULL, language TEXT, source TEXT NOT NULL,
    role TEXT NOT NULL, garbled INTEGER NOT NULL, masked INTEGER NOT NULL, dirty INTEGER NOT NULL DEFAULT 0, doc TEXT,
    problem TEXT, generation INTEGER NOT NULL
  );
  CREATE INDEX files_by_stem ON files (stem);
  CREATE INDEX dirty_files ON files (repo_id) WHERE dirty;
  CREATE INDEX files_by_generation ON files (generation);
  CREATE TABLE skipped_files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, reason TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE packages (file_id INTEGER PRIMARY KEY, name TEXT NOT NULL, description TEXT, entry_points TEXT NOT NULL);
  CREATE TABLE symbols (
    id INTEGER PRIMARY KEY, parent INTEGER NOT NULL, name TEXT NOT NULL, qualified_name TEXT NOT NULL,
    kind TEXT NOT NULL, line INTEGER NOT NULL, first_line INTEGER NOT NULL, last_line INTEGER NOT NULL,
    signature TEXT NOT NULL, doc TEXT, exported INTEGER NOT NULL
  );
  CREATE TABLE edges (
    source INTEGER NOT NULL, target INTEGER NOT NULL, kind TEXT NOT NULL, line INTEGER NOT NULL,
    possible INTEGER NOT NULL, PRIMARY KEY (source, target, kind, line)
  ) WITHOUT ROWID;
  CREATE TABLE unresolved (
    source INTEGER NOT NULL, name TEXT NOT NULL, line INTEGER NOT NULL, member INTEGER NOT NULL,
    PRIMARY KEY (source, name, line)
  ) WITHOUT ROWID;
  CREATE TABLE settled (file_id INTEGER PRIMARY KEY, names TEXT NOT NULL);
  CREATE TABLE framework_calls (
    symbol INTEGER NOT NULL, how TEXT NOT NULL, file_id INTEGER NOT NULL, PRIMARY KEY (symbol, how, file_id)
  ) WITHOUT ROWID;
  CREATE INDEX framework_calls_by_file ON framework_calls (file_id);
  CREATE TABLE deployables (folder TEXT PRIMARY KEY, copies TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE service_ties (
    path TEXT NOT NULL, caller TEXT NOT NULL, callee TEXT NOT NULL, PRIMARY KEY (path, caller, callee)
  ) WITHOUT ROWID;
  CREATE TABLE repo_uses (file_id INTEGER NOT NULL, used TEXT NOT NULL, PRIMARY KEY (file_id, used)) WITHOUT ROWID;
  CREATE TABLE written_paths (
    file_id INTEGER NOT NULL, line INTEGER NOT NULL, written TEXT NOT NULL, name TEXT NOT NULL,
    PRIMARY KEY (file_id, line, written)
  ) WITHOUT ROWID;
`;

/** Linking asks by name, so a first index makes this one before that. */
export const SYMBOL_INDEX = "CREATE INDEX IF NOT EXISTS symbols_by_name ON symbols (name COLLATE NOCASE)";

/** The few edges by which a change goes on from a user to others: to a base's callers, or to a thing's users. */
export const PASSING_ON = "kind IN ('overrides', 'handles', 'writes', 'publishes')";

/** Made after the rows of a first index are in, which is faster than keeping them up to date. */
export const GRAPH_INDEXES = `
  CREATE INDEX IF NOT EXISTS operations ON symbols (qualified_name) WHERE kind = 'operation';
  CREATE INDEX IF NOT EXISTS edges_by_target ON edges (target, kind, possible);
  CREATE INDEX IF NOT EXISTS edges_passing_on ON edges (source, possible) WHERE ${PASSING_ON};
  CREATE INDEX IF NOT EXISTS unresolved_by_name ON unresolved (name);
  CREATE INDEX IF NOT EXISTS written_paths_by_name ON written_paths (name);
`;
