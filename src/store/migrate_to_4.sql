-- Format 3 to format 4. The schema stops naming kinds, and gains room for facts of any shape.

DROP VIEW claims;
DROP INDEX claim_by_name;
DROP INDEX claim_by_source;
ALTER TABLE claim RENAME TO old_claim;
CREATE TABLE claim (
    source INTEGER NOT NULL REFERENCES source (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    says TEXT NOT NULL,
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
    help TEXT,
    more TEXT
) STRICT;
INSERT INTO claim SELECT *, NULL FROM old_claim ORDER BY rowid;
DROP TABLE old_claim;
CREATE INDEX claim_by_name ON claim (name COLLATE NOCASE);
CREATE INDEX claim_by_source ON claim (source);

ALTER TABLE source ADD COLUMN more TEXT;

CREATE TABLE table_row (
    source INTEGER NOT NULL REFERENCES source (id) ON DELETE CASCADE,
    first TEXT,
    last TEXT,
    cells TEXT NOT NULL
) STRICT;
CREATE INDEX table_row_by_source ON table_row (source);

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
