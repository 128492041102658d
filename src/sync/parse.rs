//! A downloaded file to documents, unless the server sent something else in its place.

use anyhow::{Result, bail};

use super::files::WantedFile;
use super::kept::FetchedFile;
use crate::model::{Document, Format, Release};
use crate::read;

pub fn documents(wanted: &WantedFile, file: &FetchedFile) -> Result<Vec<Document>> {
    let text = &file.text;
    // A changelog opens with an HTML comment, but never with a tag.
    let start = text.trim_start();
    if start.starts_with('<')
        && (!start.starts_with("<!--") || start.contains("</html>"))
        && read::recognise(text) != Some(wanted.format)
    {
        bail!(
            "the server sent an HTML page, such as an error or a login form, in place of the file"
        );
    }
    let branch = match wanted.format {
        Format::Changelog => None,
        _ => wanted.version.map(Release::branch),
    };
    let has_content = |document: &Document| {
        wanted.format == Format::Changelog
            || !document.claims.is_empty()
            || !document.dates.is_empty()
    };
    let mut documents = match read::read(wanted.format, text, &file.path, branch) {
        Ok(documents) if documents.iter().any(has_content) => documents,
        Err(error) if read::recognise(text) == Some(wanted.format) => return Err(error),
        _ => bail!("what the server sent ({} bytes) is not a {}", text.len(), wanted.format),
    };
    // Names that a cut took off the end of a list would count as removed.
    if !file.is_whole {
        documents.iter_mut().for_each(|document| document.source.covers.clear());
    }
    Ok(documents)
}
