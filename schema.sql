-- The database that `gates import` and `gates sync` write.
--
-- People and programs should read the views at the end: their columns are only ever added to.
-- The tables may change in a later format, through a migration. A new kind of name, a new source
-- format and a new field of a source or claim need none.
--
-- Versions are text such as 'v1.30'. Booleans are 0 and 1. NULL is unknown.

PRAGMA application_id = 0x67617465; -- 'gate'
PRAGMA user_version = 4;

CREATE TABLE setting (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    -- 0 when `import --no-builtin` created the file.
    uses_builtin INTEGER NOT NULL CHECK (uses_builtin IN (0, 1)),
    -- Which built-in facts are copied in. The copy serves the views; queries use the binary's own.
    builtin_digest TEXT
) STRICT;

CREATE TABLE project (
    name TEXT PRIMARY KEY,
    -- The GitHub owner/name that pull requests belong to.
    repository TEXT,
    -- As `import --conventions` set them. NULL takes those of data/conventions.csv.
    conventions TEXT,
    -- Which build of gates wrote its pack. Any other build ignores that.
    pack_digest TEXT
) STRICT;

-- What was imported, identified by what it covers: (project, format, release, component).
-- Files that cover the same thing and are imported in one call get a row each.
CREATE TABLE source (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL REFERENCES project (name) ON DELETE CASCADE,
    format TEXT NOT NULL,
    release TEXT, -- a tag, or 'v1.38.x' for a release branch
    component TEXT,
    path TEXT,
    -- Coverage: the kinds that it lists in full at its release, joined by commas.
    covers TEXT,
    -- The oldest and newest minor that its ranges name, joined by a comma.
    span TEXT,
    title TEXT, -- of a KEP
    more TEXT -- a JSON object of the fields that have no column
) STRICT;
CREATE INDEX source_by_project ON source (project, release);

-- One bullet or paragraph of a changelog.
CREATE TABLE note (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES source (id) ON DELETE CASCADE,
    line INTEGER NOT NULL,
    section TEXT NOT NULL,
    text TEXT NOT NULL,
    pr INTEGER,
    sigs TEXT NOT NULL, -- joined by commas
    action_required INTEGER NOT NULL CHECK (action_required IN (0, 1)),
    keps TEXT -- those that the JSON notes link to, joined by commas
) STRICT;
CREATE INDEX note_by_source ON note (source, line);

-- The full-text index of note.text, kept in step by the importer.
CREATE VIRTUAL TABLE note_search USING fts5 (
    text, content = 'note', content_rowid = 'id', tokenize = 'porter unicode61'
);

-- One source's statement about one subject.
CREATE TABLE claim (
    source INTEGER NOT NULL REFERENCES source (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    says TEXT NOT NULL, -- 'event', 'observation' or 'details'
    line INTEGER NOT NULL,
    release TEXT,
    written TEXT, -- the source's spelling, where it differs from name

    -- An event, mined from a note. Details with an event and a pr cite the note for that event.
    event TEXT,
    pr INTEGER,
    sigs TEXT, -- such as 'api_machinery', joined by commas
    rule TEXT,
    confidence TEXT,
    replacement TEXT,

    -- An observation, at release or over a range.
    reach TEXT, -- the last minor of the range, or 'open'
    introduces INTEGER, -- nothing came before this range
    then_removed INTEGER, -- nothing comes after it
    stage TEXT,
    "default" INTEGER,
    locked INTEGER,
    deprecated_in TEXT,
    metric_type TEXT,
    labels TEXT,

    -- Details.
    kep INTEGER,
    abandoned INTEGER, -- the KEP was withdrawn, rejected or replaced
    namesake INTEGER, -- the KEP's title opens with the gate's name
    sig TEXT,
    components TEXT,
    former_names TEXT,
    requires TEXT,

    served INTEGER, -- an observation: 0 for a metric that is hidden
    component TEXT, -- whose flag or configuration API the subject is
    needs TEXT, -- details: the APIs and fields that a gate goes with
    help TEXT, -- details: a metric's help text
    more TEXT -- a JSON object of the fields that have no column
) STRICT;
CREATE INDEX claim_by_name ON claim (name COLLATE NOCASE);
CREATE INDEX claim_by_source ON claim (source);

-- A row of a table that needs no resolving, such as the fields of configuration files.
CREATE TABLE table_row (
    source INTEGER NOT NULL REFERENCES source (id) ON DELETE CASCADE,
    -- The minors in which it holds; NULL in a table that holds for all.
    first TEXT,
    last TEXT,
    cells TEXT NOT NULL -- joined by tabs, in the order of the format's columns
) STRICT;
CREATE INDEX table_row_by_source ON table_row (source);

-- The built-in events and observations of gates and metrics. Only the claims view reads them.
CREATE TABLE builtin_claim (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    written TEXT,
    release TEXT,
    event TEXT,
    stage TEXT,
    "default" INTEGER,
    locked INTEGER,
    format TEXT NOT NULL,
    path TEXT NOT NULL,
    line INTEGER NOT NULL,
    pr INTEGER,
    rule TEXT,
    confidence TEXT
) STRICT;

CREATE TABLE release_date (
    source INTEGER NOT NULL REFERENCES source (id) ON DELETE CASCADE,
    version TEXT NOT NULL,
    released TEXT,
    end_of_life TEXT
) STRICT;
CREATE INDEX release_date_by_source ON release_date (source);

-- A file that `gates sync` downloaded, and whose sources are all still here.
CREATE TABLE download (
    path TEXT PRIMARY KEY, -- as in source.path
    url TEXT NOT NULL,
    etag TEXT NOT NULL
) STRICT;

-- A file that has lost a source must be downloaded again.
CREATE TRIGGER download_lost_source AFTER DELETE ON source BEGIN
    DELETE FROM download WHERE path = old.path;
END;

-- The remaining tables are resolved from the claims, anew on every write.

CREATE TABLE version (
    project TEXT NOT NULL REFERENCES project (name) ON DELETE CASCADE,
    version TEXT NOT NULL,
    position INTEGER NOT NULL, -- major * 1000 + minor, to sort and compare by
    released TEXT,
    end_of_life TEXT,
    prerelease INTEGER NOT NULL,
    PRIMARY KEY (project, version)
) STRICT, WITHOUT ROWID;

CREATE TABLE subject (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL REFERENCES project (name) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    sig TEXT,
    kep INTEGER,
    replacement TEXT,
    replacement_basis TEXT,
    UNIQUE (project, name, kind)
) STRICT;

-- A subject in a minor in which it exists.
-- Each basis is 'verified', 'documented', 'mined' or 'inferred'.
CREATE TABLE state (
    subject INTEGER NOT NULL REFERENCES subject (id) ON DELETE CASCADE,
    version TEXT NOT NULL,
    basis TEXT NOT NULL, -- the weakest of the known fields'
    exists_basis TEXT NOT NULL,
    stage TEXT,
    stage_basis TEXT,
    "default" INTEGER,
    default_basis TEXT,
    locked INTEGER,
    locked_basis TEXT,
    deprecated_in TEXT,
    deprecated_in_basis TEXT,
    served INTEGER,
    served_basis TEXT,
    labels TEXT,
    labels_basis TEXT,
    PRIMARY KEY (subject, version)
) STRICT, WITHOUT ROWID;

-- The key's columns come first, or the integrity check of SQLite 3.40 reports NULLs that are not there.
CREATE TABLE transition (
    subject INTEGER NOT NULL REFERENCES subject (id) ON DELETE CASCADE,
    version TEXT NOT NULL,
    event TEXT NOT NULL,
    patch TEXT NOT NULL, -- the tag, when it came after x.y.0; else empty
    basis TEXT NOT NULL,
    pr INTEGER,
    PRIMARY KEY (subject, version, event, patch)
) STRICT, WITHOUT ROWID;

-- The timelines again, in a form that is quick to load: see src/store/pack.rs.
CREATE TABLE pack (
    project TEXT NOT NULL REFERENCES project (name) ON DELETE CASCADE,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (project, part)
) STRICT;

CREATE VIEW releases AS
SELECT project, version, position, released, end_of_life, prerelease FROM version;

CREATE VIEW subjects AS
SELECT project, kind, name, sig, kep, replacement, replacement_basis FROM subject;

CREATE VIEW states AS
SELECT s.project, s.kind, s.name, t.version, v.position, t.stage, t."default", t.locked,
       t.deprecated_in, t.served, t.labels, t.basis, v.prerelease
FROM state t
JOIN subject s ON s.id = t.subject
JOIN version v ON v.project = s.project AND v.version = t.version;

CREATE VIEW transitions AS
SELECT s.project, s.kind, s.name, t.version, v.position, v.released AS date, t.event, t.basis,
       t.pr, v.prerelease, nullif(t.patch, '') AS patch
FROM transition t
JOIN subject s ON s.id = t.subject
JOIN version v ON v.project = s.project AND v.version = t.version;

CREATE VIEW claims AS
SELECT s.project, c.kind, c.name, coalesce(c.written, c.name) AS written, c.release, c.event,
       c.stage, c."default", c.locked, s.format, s.path AS source, c.line, c.pr, c.rule,
       c.confidence, CAST(0 AS INTEGER) AS builtin
FROM claim c JOIN source s ON s.id = c.source
WHERE c.says != 'details' AND c.component IS NULL
UNION ALL
SELECT CAST('kubernetes' AS TEXT), kind, name, coalesce(written, name), release, event, stage,
       "default", locked, format, path, line, pr, rule, confidence, CAST(1 AS INTEGER)
FROM builtin_claim;

CREATE VIEW notes AS
SELECT n.id, s.project, s.release, n.section, n.text, n.pr, n.sigs, n.action_required,
       s.path AS source, n.line
FROM note n JOIN source s ON s.id = n.source;
