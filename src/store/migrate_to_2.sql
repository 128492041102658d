-- Format 1 to format 2. SQLite cannot change a CHECK or a key, so two tables are built anew.

DROP VIEW subjects;
DROP VIEW transitions;
DROP VIEW claims;

ALTER TABLE claim RENAME TO old_claim;
CREATE TABLE claim (
    source INTEGER NOT NULL REFERENCES source (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (
        kind = 'gate' OR kind = 'kubeadm-gate' OR kind = 'metric'
        OR kind = 'flag' OR kind = 'admission-plugin' OR kind = 'api'
    ),
    says TEXT NOT NULL CHECK (says = 'event' OR says = 'observation' OR says = 'details'),
    line INTEGER NOT NULL,
    release TEXT,
    written TEXT,
    event TEXT,
    pr INTEGER,
    sigs TEXT,
    rule TEXT,
    confidence TEXT,
    replacement TEXT,
    reach TEXT,
    introduces INTEGER,
    then_removed INTEGER,
    stage TEXT,
    "default" INTEGER,
    locked INTEGER,
    deprecated_in TEXT,
    metric_type TEXT,
    labels TEXT,
    kep INTEGER,
    abandoned INTEGER,
    namesake INTEGER,
    sig TEXT,
    components TEXT,
    former_names TEXT,
    requires TEXT,
    served INTEGER,
    component TEXT,
    needs TEXT,
    help TEXT
) STRICT;
INSERT INTO claim (
    source, name, kind, says, line, release, written, event, pr, sigs, rule, confidence,
    replacement, reach, introduces, then_removed, stage, "default", locked, deprecated_in,
    metric_type, labels, kep, abandoned, namesake, sig, components, former_names, requires
) SELECT * FROM old_claim ORDER BY rowid;
DROP TABLE old_claim;
CREATE INDEX claim_by_name ON claim (name COLLATE NOCASE);
CREATE INDEX claim_by_source ON claim (source);
CREATE INDEX help_by_name ON claim (name) WHERE help IS NOT NULL;

-- Format 1 took a feature list's "Beta 1.0" for a release. It says only what holds on the branch.
CREATE TEMP TABLE backdated AS
SELECT id, replace(release, '.x', '') AS branch FROM source
WHERE project = 'kubernetes' AND format = 'feature-list' AND span LIKE 'v1.0,%';
DELETE FROM claim WHERE release = 'v1.0.0' AND reach != (SELECT branch FROM backdated WHERE id = source);
UPDATE claim SET release = reach || '.0', reach = NULL, introduces = NULL
WHERE release = 'v1.0.0' AND source IN (SELECT id FROM backdated);
UPDATE source SET span = replace(span, 'v1.0,', (
    SELECT 'v1.' || min(CAST(substr(claim.release, 4) AS INTEGER)) || ','
    FROM claim WHERE claim.source = source.id
))
WHERE id IN (SELECT id FROM backdated);
DROP TABLE backdated;

-- The lists are now read with more care, so the next sync must fetch them again.
DELETE FROM download WHERE path IN (SELECT path FROM source WHERE format = 'feature-list');

ALTER TABLE source ADD COLUMN title TEXT;
ALTER TABLE note ADD COLUMN keps TEXT;
ALTER TABLE subject ADD COLUMN replacement_basis TEXT;

ALTER TABLE transition RENAME TO old_transition;
CREATE TABLE transition (
    subject INTEGER NOT NULL REFERENCES subject (id) ON DELETE CASCADE,
    version TEXT NOT NULL,
    event TEXT NOT NULL,
    basis TEXT NOT NULL,
    pr INTEGER,
    patch TEXT NOT NULL,
    PRIMARY KEY (subject, version, event, patch)
) STRICT, WITHOUT ROWID;
INSERT INTO transition SELECT *, '' FROM old_transition;
DROP TABLE old_transition;

CREATE VIEW subjects AS
SELECT project, kind, name, sig, kep, replacement, replacement_basis FROM subject;

CREATE VIEW transitions AS
SELECT s.project, s.kind, s.name, t.version, v.position, v.released AS date, t.event, t.basis,
       t.pr, v.prerelease, nullif(t.patch, '') AS patch
FROM transition t
JOIN subject s ON s.id = t.subject
JOIN version v ON v.project = s.project AND v.version = t.version;

CREATE VIEW claims AS
SELECT s.project, c.kind, c.name, coalesce(c.written, c.name) AS written, c.release, c.event,
       c.stage, c."default", c.locked, s.format, s.path AS source, c.line, c.pr, c.rule,
       c.confidence, s.builtin
FROM claim c JOIN source s ON s.id = c.source
WHERE c.says != 'details' AND c.component IS NULL;

ALTER TABLE project ADD COLUMN conventions TEXT;

CREATE TABLE pack (
    project TEXT NOT NULL REFERENCES project (name) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    digest TEXT NOT NULL,
    timelines BLOB NOT NULL,
    PRIMARY KEY (project, kind)
) STRICT;
