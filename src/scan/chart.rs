//! The values of the Helm chart that a template belongs to.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde_json::Value;

/// Larger values are not read, and so decide no condition.
const MAX_BYTES: usize = 2 << 20;

/// Each chart's values, parsed when a condition first asks for them.
#[derive(Default)]
pub struct Charts(Mutex<HashMap<String, Arc<OnceLock<Arc<Value>>>>>);

impl Charts {
    /// Null when the file is no chart's template. `load` gives the text at a path.
    pub fn values(&self, template: &str, load: impl Fn(&str) -> Option<String>) -> Arc<Value> {
        let starts = template.rmatch_indices("templates").map(|(at, _)| at);
        let mut roots = starts.map(|at| (&template[..at], &template[at + "templates".len()..]));
        let is_folder = |(root, rest): &(&str, &str)| {
            (root.is_empty() || root.ends_with(['/', '\\'])) && rest.starts_with(['/', '\\'])
        };
        let Some((root, _)) = roots.find(is_folder) else { return Arc::default() };
        let path = format!("{root}values.yaml");
        let mut charts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let values = charts.entry(path.clone()).or_default().clone();
        drop(charts);
        let parse =
            || serde_saphyr::from_str(&load(&path).filter(|it| it.len() <= MAX_BYTES)?).ok();
        values.get_or_init(|| Arc::new(parse().unwrap_or_default())).clone()
    }
}
