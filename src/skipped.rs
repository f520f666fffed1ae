//! The members that were not read, and the notes that name them.

use std::collections::{BTreeMap, BTreeSet};

use crate::{messages::say, redact::redact, render::plain, report::Language};

/// How many members a note names.
const NAMED: usize = 5;
/// A longer name keeps its end, in bytes.
const LONGEST_SHOWN: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    Binary,
    /// A device, a pipe, a socket, or a link to a folder.
    NoFile,
    /// A broken link, a file without read permission, or an encrypted member.
    Unopened,
    NoTesseract,
    /// A picture that is past a limit, or on which tesseract failed.
    Picture,
}

#[derive(Default)]
pub(crate) struct Skipped(BTreeMap<Reason, BTreeSet<String>>);

impl Skipped {
    pub(crate) fn add(&mut self, reason: Reason, name: &str) {
        self.0.entry(reason).or_default().insert(shown(name));
    }

    pub(crate) fn notes(&self, language: Language) -> Vec<String> {
        self.0.iter().map(|(reason, names)| note(*reason, names, language)).collect()
    }
}

fn note(reason: Reason, names: &BTreeSet<String>, language: Language) -> String {
    let opening = match reason {
        Reason::Binary => say!(language, report.skipped_binary),
        Reason::NoFile => say!(language, report.skipped_no_file),
        Reason::Unopened => say!(language, report.skipped_unopened),
        Reason::NoTesseract => say!(language, report.skipped_no_tesseract),
        Reason::Picture => say!(language, report.skipped_pictures),
    };
    let named: Vec<_> = names.iter().take(NAMED).map(|name| format!("`{name}`")).collect();
    let end = match names.len().saturating_sub(NAMED) {
        0 => say!(language, report.skipped_end).to_owned(),
        more => say!(language, report.skipped_more, more),
    };
    [opening, &named.join(say!(language, report.list_comma)), &end].concat()
}

/// A member's name as a report may hold it: one short line, masked, that cannot end a code span.
pub(crate) fn shown(name: &str) -> String {
    // Masking spares what follows a slash, as in `serviceaccount/token: …`.
    let parts: Vec<_> = plain::line(name).split('/').map(redact).collect();
    let name = parts.join("/").replace('`', "'");
    match name.ceil_char_boundary(name.len().saturating_sub(LONGEST_SHOWN)) {
        0 => name,
        start => format!("…{}", &name[start..]),
    }
}
