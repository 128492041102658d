-- Format 2 to format 3. The copy of the built-in facts leaves the tables of what was imported.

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
INSERT INTO builtin_claim
SELECT kind, name, nullif(written, name), release, event, stage, "default", locked, format, source,
       line, pr, rule, confidence
FROM claims WHERE builtin;

DROP VIEW claims;
DROP VIEW notes;
DROP INDEX help_by_name;

INSERT INTO note_search (note_search, rowid, text)
SELECT 'delete', id, text FROM note WHERE source IN (SELECT id FROM source WHERE builtin);
DELETE FROM note WHERE source IN (SELECT id FROM source WHERE builtin);
DELETE FROM claim WHERE source IN (SELECT id FROM source WHERE builtin);
DELETE FROM release_date WHERE source IN (SELECT id FROM source WHERE builtin);
DELETE FROM source WHERE builtin;

DROP TRIGGER download_lost_source;
DROP INDEX source_by_project;
DROP INDEX essential_source;
ALTER TABLE source DROP COLUMN builtin;
ALTER TABLE source DROP COLUMN essential;
CREATE INDEX source_by_project ON source (project, release);
CREATE TRIGGER download_lost_source AFTER DELETE ON source BEGIN
    DELETE FROM download WHERE path = old.path;
END;

DROP VIEW transitions;
ALTER TABLE transition RENAME TO old_transition;
CREATE TABLE transition (
    subject INTEGER NOT NULL REFERENCES subject (id) ON DELETE CASCADE,
    version TEXT NOT NULL,
    event TEXT NOT NULL,
    patch TEXT NOT NULL,
    basis TEXT NOT NULL,
    pr INTEGER,
    PRIMARY KEY (subject, version, event, patch)
) STRICT, WITHOUT ROWID;
INSERT INTO transition SELECT subject, version, event, patch, basis, pr FROM old_transition;
DROP TABLE old_transition;

ALTER TABLE project ADD COLUMN pack_digest TEXT;
DROP TABLE pack;
CREATE TABLE pack (
    project TEXT NOT NULL REFERENCES project (name) ON DELETE CASCADE,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (project, part)
) STRICT;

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

CREATE VIEW transitions AS
SELECT s.project, s.kind, s.name, t.version, v.position, v.released AS date, t.event, t.basis,
       t.pr, v.prerelease, nullif(t.patch, '') AS patch
FROM transition t
JOIN subject s ON s.id = t.subject
JOIN version v ON v.project = s.project AND v.version = t.version;
