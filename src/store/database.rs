//! Opening the user's database: telling it from other files, migrating it, and transactions.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use rusqlite::{Connection, OpenFlags};

use super::errors::{CORRUPT, explain};

const SCHEMA: &str = include_str!("../../schema.sql");
const APPLICATION_ID: i64 = 0x6761_7465;
/// Entry N takes a database from format N + 1 to N + 2. `schema.sql` creates the newest format.
const MIGRATIONS: &[&str] = &[
    include_str!("migrate_to_2.sql"),
    include_str!("migrate_to_3.sql"),
    include_str!("migrate_to_4.sql"),
];
/// How long to wait for another process's import.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Database {
    pub(super) connection: Connection,
    path: PathBuf,
}

impl Database {
    /// Opens a database for queries, which all see one snapshot. `None` when there is none yet.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        if !path.try_exists().with_context(|| path.display().to_string())? {
            return Ok(None);
        }
        // Write access, where the file allows it, lets SQLite undo an import that was killed.
        let database = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        database.for_reading(MIGRATIONS).map_err(|error| explain(path, error))
    }

    fn for_reading(mut self, migrations: &[&str]) -> Result<Option<Self>> {
        self.connection.execute_batch("BEGIN")?;
        let Some(format) = self.format(migrations)? else {
            return Ok(None);
        };
        // A query writes nothing, so an older format is migrated in memory.
        if format <= migrations.len() {
            let mut copy = Connection::open_in_memory()?;
            rusqlite::backup::Backup::new(&self.connection, &mut copy)?.run_to_completion(
                i32::MAX,
                Duration::ZERO,
                None,
            )?;
            self.connection = copy;
            self.migrate(format, migrations)?;
        }
        Ok(Some(self))
    }

    /// Runs `change` in one transaction, creating or migrating the database in the same one.
    pub fn write<T>(
        path: &Path,
        with_builtin: bool,
        change: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot create the folder {}", folder.display()))?;
        }
        let is_new = !path.exists();
        let database =
            Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
        let result = database.transact(with_builtin, MIGRATIONS, change);
        if result.is_err() && is_new && fs::metadata(path).is_ok_and(|file| file.len() == 0) {
            // An empty file counts as no database, so one that cannot be removed does no harm.
            let _ = fs::remove_file(path);
        }
        result.map_err(|error| explain(path, error))
    }

    fn transact<T>(
        self,
        with_builtin: bool,
        migrations: &[&str],
        change: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        // With `cache_spill` off, SQLite writes nothing until the commit, so readers go on.
        self.connection
            .execute_batch("PRAGMA foreign_keys = ON; PRAGMA cache_spill = OFF; BEGIN IMMEDIATE")?;
        match self.format(migrations)? {
            Some(format) => {
                self.check_intact()?;
                self.migrate(format, migrations)?;
            }
            None => {
                self.connection.execute_batch(SCHEMA)?;
                self.connection
                    .execute("INSERT INTO setting VALUES (1, ?1, NULL)", [with_builtin])?;
            }
        }
        let outcome = change(&self)?;
        self.connection.execute_batch("COMMIT")?;
        Ok(outcome)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self> {
        if fs::metadata(path).is_ok_and(|file| !file.is_file()) {
            bail!("{}: not a regular file, so it cannot be the database", path.display());
        }
        let connect = || {
            // An absolute path is never taken for `:memory:` or a `file:` URI.
            let connection = Connection::open_with_flags(
                std::path::absolute(path)?,
                flags | OpenFlags::SQLITE_OPEN_NO_MUTEX,
            )?;
            connection.busy_timeout(PATIENCE)?;
            anyhow::Ok(Self { connection, path: path.to_owned() })
        };
        connect().map_err(|error| explain(path, error))
    }

    /// The file's format, or `None` if it is blank.
    fn format(&self, migrations: &[&str]) -> Result<Option<usize>> {
        let pragma =
            |name: &str| self.connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        let (application, format) = (pragma("application_id")?, pragma("user_version")?);
        let (path, newest) = (self.path.display(), migrations.len() + 1);
        match usize::try_from(format) {
            // SQLite takes any file of one byte for a blank database.
            Ok(0)
                if application == 0
                    && pragma("schema_version")? == 0
                    && fs::metadata(&self.path)?.len() != 1 =>
            {
                Ok(None)
            }
            Ok(format @ 1..) if application == APPLICATION_ID && format <= newest => {
                Ok(Some(format))
            }
            Ok(1..) if application == APPLICATION_ID => bail!(
                "{path}: written by a newer version of gates (format {format}; this one reads up to {newest}). Upgrade gates, or name another file with --db"
            ),
            _ => bail!(
                "{path}: not a gates database: it belongs to another program. Name another file with --db"
            ),
        }
    }

    /// Writing to a damaged file could spread the damage.
    fn check_intact(&self) -> Result<()> {
        let verdict: String =
            self.connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            bail!(
                "{}: {CORRUPT} ({})",
                self.path.display(),
                verdict.lines().last().unwrap_or_default()
            );
        }
        Ok(())
    }

    fn migrate(&self, format: usize, migrations: &[&str]) -> Result<()> {
        for (index, migration) in migrations.iter().enumerate().skip(format - 1) {
            self.connection
                .execute_batch(&format!("{migration}; PRAGMA user_version = {}", index + 2))?;
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs a read, and names the file if it fails.
    pub(super) fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        read(&self.connection).map_err(|error| match error.downcast_ref::<rusqlite::Error>() {
            Some(_) => explain(&self.path, error),
            None => anyhow!(
                "{}: the database holds a row that cannot be read: {error:#}",
                self.path.display()
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADD_COLUMN: &str = "ALTER TABLE project ADD COLUMN homepage TEXT DEFAULT 'none'";

    fn newest_format(folder: &Path) -> PathBuf {
        let path = folder.join("gates.db");
        Database::write(&path, false, |database| database.save_project("demo", None)).unwrap();
        path
    }

    fn later(migrations: &[&'static str]) -> Vec<&'static str> {
        [MIGRATIONS, migrations].concat()
    }

    /// Every definition, without its comments and its layout.
    fn definitions(database: &Database) -> Vec<String> {
        let sql = "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name";
        let all = database.rows(sql, [], |row| Ok(row.get::<_, String>(0)?)).unwrap();
        let code = |line: &str| line.split("--").next().unwrap().replace(' ', "");
        all.iter().map(|sql| sql.lines().map(code).collect()).collect()
    }

    #[test]
    fn the_migration_gives_the_schema_of_a_new_database() {
        let folder = tempfile::tempdir().unwrap();
        let old = folder.path().join("old.db");
        fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1.db"), &old).unwrap();
        let migrated = Database::open(&old).unwrap().unwrap();
        assert_eq!(definitions(&migrated), definitions(&connect(&newest_format(folder.path()))));
    }

    fn connect(path: &Path) -> Database {
        Database::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE).unwrap()
    }

    fn homepage(database: &Database) -> Result<String> {
        Ok(database.connection.query_row("SELECT homepage FROM project", [], |row| row.get(0))?)
    }

    #[test]
    fn the_schema_creates_the_newest_format() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(
            connect(&newest_format(folder.path())).format(MIGRATIONS).unwrap(),
            Some(MIGRATIONS.len() + 1)
        );
    }

    #[test]
    fn a_query_migrates_in_memory_and_a_write_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let path = newest_format(folder.path());
        let before = fs::read(&path).unwrap();
        assert_eq!(
            homepage(&connect(&path).for_reading(&later(&[ADD_COLUMN])).unwrap().unwrap()).unwrap(),
            "none"
        );
        assert_eq!(fs::read(&path).unwrap(), before);

        assert_eq!(
            connect(&path).transact(false, &later(&[ADD_COLUMN]), homepage).unwrap(),
            "none"
        );
        assert_eq!(
            connect(&path).format(&later(&[ADD_COLUMN])).unwrap(),
            Some(MIGRATIONS.len() + 2)
        );
    }

    #[test]
    fn a_failed_migration_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = newest_format(folder.path());
        let before = fs::read(&path).unwrap();
        assert!(
            connect(&path).transact(false, &later(&[ADD_COLUMN, "no SQL"]), |_| Ok(())).is_err()
        );
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}
