//! The report as one HTML file: the page, its style, its scripts and its data.

mod pack;

use anyhow::Result;

use crate::query::report::HtmlReport;

const STYLE: &str = concat!(
    include_str!("style/base.css"),
    include_str!("style/chart.css"),
    include_str!("style/tables.css"),
    include_str!("style/detail.css"),
);

/// The scripts share one scope, so each comes after those whose constants it reads.
const SCRIPT: &str = concat!(
    include_str!("script/data.js"),
    include_str!("script/dom.js"),
    include_str!("script/view.js"),
    include_str!("script/words.js"),
    include_str!("script/search.js"),
    include_str!("script/filters.js"),
    include_str!("script/chart.js"),
    include_str!("script/timeline.js"),
    include_str!("script/upgrade.js"),
    include_str!("script/statistics.js"),
    include_str!("script/detail.js"),
    include_str!("script/panel.js"),
    include_str!("script/download.js"),
    include_str!("script/main.js"),
);

pub fn html(report: &HtmlReport) -> Result<String> {
    let data = pack::pack(report)?;
    Ok(format!(include_str!("page.html"), style = STYLE, script = SCRIPT, data = data))
}
