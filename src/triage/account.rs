//! What became of every record.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::{
    messages::say,
    redact::redact,
    report::Language,
    thread::export::{ExportError, shape::Skip},
};

/// A file that is wrong throughout needs no more to be put right.
const ERRORS_PER_FILE: usize = 10;

/// Counts of issues, comments, events, posts, rows and files.
#[derive(Debug, Default)]
pub(crate) struct RecordCounts {
    pub(super) read: usize,
    pub(super) skipped: BTreeMap<Skip, usize>,
    /// Threads that the filters on date and state left out, and those of them that have no date.
    pub(super) filtered: usize,
    pub(super) undated: usize,
    /// Periods were to be compared, and no thread has a date.
    pub(super) has_no_dates: bool,
    /// For each file, how many errors it has, and the first of them.
    errors: BTreeMap<Arc<str>, (usize, BTreeSet<ExportError>)>,
}

impl RecordCounts {
    pub(super) fn skip(&mut self, reason: Skip, count: usize) {
        if count > 0 {
            *self.skipped.entry(reason).or_default() += count;
        }
    }

    pub(super) fn fail(&mut self, error: ExportError) {
        let (count, first) = self.errors.entry(Arc::clone(&error.place.file)).or_default();
        *count += 1;
        first.insert(error);
        if first.len() > ERRORS_PER_FILE {
            first.pop_last();
        }
    }

    /// Whether every input was read to its end.
    pub(crate) fn is_whole(&self) -> bool {
        self.errors.is_empty()
    }

    /// Whether there were errors, and nothing else to report.
    pub(crate) fn is_only_errors(&self) -> bool {
        !self.is_whole() && self.read == 0 && self.skipped.keys().all(|why| *why == Skip::OtherFile)
    }

    /// A masked line for each error, in the order of their places.
    pub(crate) fn errors(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (file, (count, first)) in &self.errors {
            lines.extend(first.iter().map(ExportError::to_string));
            if *count > first.len() {
                lines.push(format!("{file}: and {} more errors", count - first.len()));
            }
        }
        lines.iter().map(|line| redact(line)).collect()
    }

    /// The counts, in a sentence or three.
    pub(crate) fn sentences(&self, language: Language) -> String {
        let Self { read, filtered, undated, .. } = self;
        let skipped: usize = self.skipped.values().sum();
        let errors: usize = self.errors.values().map(|(count, _)| count).sum();
        let reasons = self.skipped.iter().map(|(why, n)| format!("{} {n}", name(*why, language)));
        let reasons = match reasons.collect::<Vec<_>>().join(say!(language, report.comma)) {
            reasons if reasons.is_empty() => reasons,
            reasons => say!(language, triage.skip_reasons, reasons),
        };
        let mut text = say!(language, triage.records, read, skipped, reasons, errors);
        if *filtered > 0 {
            text += &say!(language, triage.filtered_out, filtered);
        }
        if *undated > 0 {
            text += &say!(language, triage.undated, undated);
        }
        if self.has_no_dates {
            text += say!(language, triage.no_dates);
        }
        text
    }
}

fn name(reason: Skip, language: Language) -> &'static str {
    match reason {
        Skip::PullRequest => say!(language, triage.pull_requests),
        Skip::OtherEvent => say!(language, triage.other_events),
        Skip::Notice => say!(language, triage.notices),
        Skip::Withdrawn => say!(language, triage.withdrawn),
        Skip::Bot => say!(language, triage.bots),
        Skip::OtherRepository => say!(language, triage.other_repositories),
        Skip::OtherFile => say!(language, triage.other_files),
    }
}
