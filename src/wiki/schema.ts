/** What the wiki derives from the index. Verdicts are user data and live in state/. */
export const WIKI_SCHEMA = `
  CREATE TABLE wiki_progress (
    repo TEXT PRIMARY KEY, generation INTEGER NOT NULL, circumstances TEXT NOT NULL, inputs TEXT
  );
  CREATE TABLE wiki_files (path TEXT PRIMARY KEY, folder TEXT NOT NULL, targets TEXT NOT NULL) WITHOUT ROWID;
  CREATE INDEX wiki_files_by_folder ON wiki_files (folder);
  CREATE TABLE folder_digests (folder TEXT PRIMARY KEY, repo TEXT NOT NULL, digest TEXT NOT NULL);
  CREATE INDEX folder_digests_by_repo ON folder_digests (repo);
  CREATE TABLE folder_links (
    source TEXT NOT NULL, target TEXT NOT NULL, files INTEGER NOT NULL, PRIMARY KEY (source, target)
  ) WITHOUT ROWID;
  CREATE INDEX folder_links_by_target ON folder_links (target);
  CREATE TABLE modules (id TEXT PRIMARY KEY, repo TEXT NOT NULL, depends_on TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE decisions (
    path TEXT PRIMARY KEY, id TEXT NOT NULL, title TEXT NOT NULL, status TEXT NOT NULL, summary TEXT NOT NULL,
    mentions TEXT NOT NULL
  );
  CREATE TABLE decision_keys (key TEXT NOT NULL, decision TEXT NOT NULL, PRIMARY KEY (key, decision)) WITHOUT ROWID;
  CREATE INDEX decision_keys_by_decision ON decision_keys (decision);
  CREATE TABLE decision_ties (
    path TEXT NOT NULL, symbol TEXT NOT NULL, decision TEXT NOT NULL, vague INTEGER NOT NULL,
    PRIMARY KEY (path, symbol, decision)
  ) WITHOUT ROWID;
  CREATE INDEX decision_ties_by_decision ON decision_ties (decision);
`;
