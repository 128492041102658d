//! Fields and values: of the components' configuration files and flags, and of objects.

mod config;
mod merge;
mod presence;
mod settings;
mod timelines;

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::Result;

pub use config::{ConfigField, ConfigFields};
pub use presence::Presence;
pub use settings::{DefaultChange, ValueNote, Values};

use super::Catalog;
use crate::model::{Format, ObjectFields};

/// Each is read on first use, since most commands need none.
#[derive(Default)]
pub(super) struct FieldTables {
    config: OnceCell<ConfigFields>,
    values: OnceCell<Values>,
    defaults: OnceCell<Vec<DefaultChange>>,
    objects: OnceCell<Arc<ObjectFields>>,
}

fn once<T>(cell: &OnceCell<T>, read: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(known) = cell.get() {
        return Ok(known);
    }
    let value = read()?;
    Ok(cell.get_or_init(|| value))
}

impl Catalog {
    pub fn config_fields(&self) -> Result<&ConfigFields> {
        once(&self.fields.config, || {
            ConfigFields::new(self.table(Format::ConfigFields)?, self.table(Format::UnknownFields)?)
        })
    }

    pub fn values(&self) -> Result<&Values> {
        once(&self.fields.values, || Values::new(self.table(Format::SettingValues)?))
    }

    /// Oldest first.
    pub fn default_changes(&self) -> Result<&[DefaultChange]> {
        let read = || DefaultChange::all(self.table(Format::DefaultChanges)?);
        Ok(once(&self.fields.defaults, read)?)
    }

    pub fn object_fields(&self) -> Result<&Arc<ObjectFields>> {
        once(&self.fields.objects, || {
            let [gates, kinds, types] =
                [Format::ObjectGates, Format::ObjectKinds, Format::ObjectTypes]
                    .map(|it| self.table(it));
            ObjectFields::new(gates?, kinds?, types?).map(Arc::new)
        })
    }
}
