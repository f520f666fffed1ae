//! The solved threads that a report or a reply points to.

use super::link::link;
use crate::{
    messages::say,
    render::{plain, quote::code_span, text::wrap},
    report::Language,
    triage::{solution::Basis, solved::SolvedThread},
};

/// A block of Markdown, or nothing for no threads. It ends with a line break.
pub(crate) fn markdown(twins: &[SolvedThread], language: Language) -> String {
    if twins.is_empty() {
        return String::new();
    }
    let items = twins.iter().map(|twin| format!("- {}\n", item(twin, language)));
    format!("\n**{}**\n\n{}", say!(language, triage.solved_before), items.collect::<String>())
}

/// The same for a terminal of `width` columns.
pub(crate) fn text(twins: &[SolvedThread], language: Language, width: usize) -> String {
    if twins.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{}\n", say!(language, triage.solved_before));
    for twin in twins {
        let title = wrap::clip(&plain::line(&twin.title), width.saturating_sub(2));
        text += &format!("  {title}\n    {}\n", plain::line(place(twin)));
        let answer = format!("{}{}", label(twin.solution.basis, language), passage(twin));
        for row in wrap::rows(&answer, width.max(24) - 4, 0..0) {
            text += &format!("    {}\n", &answer[row]);
        }
    }
    text
}

/// One line of Markdown. The passage is code, where nothing mentions or links.
pub(super) fn item(twin: &SolvedThread, language: Language) -> String {
    let (thread, label) = (
        link(&twin.title, twin.url.as_deref(), &twin.source),
        label(twin.solution.basis, language),
    );
    format!("{thread} — {label}{}", code_span(&passage(twin)))
}

pub(super) fn place(twin: &SolvedThread) -> &str {
    twin.url.as_ref().unwrap_or(&twin.source)
}

/// The passage on one line. A sign keeps two commands from reading as one.
pub(super) fn passage(twin: &SolvedThread) -> String {
    let lines: Vec<_> = plain::lines(&twin.solution.answer).collect();
    lines.join(" ⏎ ")
}

pub(super) fn label(basis: Basis, language: Language) -> &'static str {
    match basis {
        Basis::Accepted => say!(language, triage.accepted_answer),
        Basis::Author => say!(language, triage.author_wrote),
        Basis::Maintainer => say!(language, triage.maintainer_wrote),
        Basis::Confirmed => say!(language, triage.helpful_reply),
    }
}
