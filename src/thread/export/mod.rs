//! Reads threads from forum exports and API answers.
//!
//! ```text
//! paths ─ files ─▶ file ─ source ─▶ records ─ shape ─▶ pieces ─ join ─▶ threads
//! ```
//!
//! Cutting a file into records is cheap and sequential. Each record is then understood alone, so
//! that records can be read in parallel and joined in any order.

#[cfg(feature = "cli")]
pub(crate) mod files;
pub(crate) mod join;
mod json;
pub(crate) mod record;
pub(crate) mod shape;
#[cfg(feature = "cli")]
pub(crate) mod source;
#[cfg(feature = "cli")]
mod table;

use std::sync::Arc;

use self::{
    join::Joiner,
    record::{Place, Record},
    shape::ExportItem,
};
use super::Thread;

/// A part of an export that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct ExportError {
    pub(crate) place: Place,
    pub(crate) problem: String,
}

impl Thread {
    /// Reads the threads in a webhook payload, an export, or API answers put one after another.
    ///
    /// The keys tell the shape: GitHub, Flarum, Discourse, or any record with a `body`. Replies are
    /// joined to their threads. Pull requests, notices and hidden posts are left out. `base_url` is
    /// the forum's address, for JSON that lacks it.
    ///
    /// ```
    /// let json = r#"{"html_url": "https://github.com/o/r/issues/7", "title": "Help", "body": "…"}"#;
    /// let threads = whyfail::Thread::from_json(json, None)?;
    /// assert_eq!(threads[0].repository.as_deref(), Some("o/r"));
    /// # Ok::<(), whyfail::ExportError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At the first record that is damaged, past a limit, or of no known shape.
    pub fn from_json(
        json: impl AsRef<[u8]>,
        base_url: Option<&str>,
    ) -> Result<Vec<Self>, ExportError> {
        let records = json::JsonRecords::new(Arc::from("JSON"), json.as_ref());
        let (threads, errors) = whole_threads(records, base_url);
        errors.into_iter().next().map_or(Ok(threads), Err)
    }
}

/// Joins records into threads that hold their text, oldest first, and lists what could not be read.
///
/// Records come from [`source::records`] for one stream, or [`files::Files::records`] for paths. A
/// plain post becomes a thread of [`Forum::Other`](super::Forum::Other).
pub(crate) fn whole_threads(
    records: impl Iterator<Item = Result<Record, ExportError>>,
    base_url: Option<&str>,
) -> (Vec<Thread>, Vec<ExportError>) {
    let mut joiner = Joiner::default();
    let mut errors = Vec::new();
    for record in records {
        let Ok(record) = record.map_err(|error| errors.push(error)) else { continue };
        for item in shape::items(record.content) {
            match item {
                ExportItem::Piece(piece) => joiner.add(piece.keep(&record.place, |_| ())),
                ExportItem::Skipped(_) => {}
                ExportItem::Bad(problem) => errors.push(record.place.error(problem)),
            }
        }
    }
    (joiner.finish(base_url).into_iter().map(|joined| joined.thread).collect(), errors)
}
