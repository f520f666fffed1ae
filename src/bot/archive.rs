//! The solved threads that a reply points to.

use std::sync::Arc;

use crate::{
    analyzer::Analyzer,
    report::Report,
    thread::{Forum, Thread},
    triage::{Solved, twins},
};

/// The rows of an earlier triage.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EarlierTriage(pub(crate) Arc<Solved>);

impl EarlierTriage {
    /// A block of Markdown on the other threads with the cause of `report`, or nothing.
    pub(super) fn block(&self, analyzer: &Analyzer, thread: &Thread, report: &Report) -> String {
        let mut solved = self.0.twins(report, analyzer.database(), |twin| {
            twin.url.is_some() && twin.url == thread.url
        });
        if thread.forum == Forum::Discourse {
            // A new account may post two links, and the footer has one.
            solved.truncate(1);
        }
        twins::markdown(&solved, report.language).trim().to_owned()
    }
}
