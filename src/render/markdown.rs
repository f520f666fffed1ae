//! A report as Markdown that reads the same on GitHub, Flarum and Discourse.
//!
//! Flarum has no HTML or tables, and only a top-level fence is safe everywhere. So the report is a
//! flat run of blocks, each starting with text of ours, and steps are numbered by hand.

use super::{
    plan::{self, Numbered},
    quote::{code_span, command, fence, link, prose},
    words,
};
use crate::{
    messages::say,
    report::{ChainLink, Evidence, Finding, Language, Outcome, Report, Severity},
};

/// Findings after these are only counted, which keeps a report within a forum's length.
const FINDINGS_SHOWN: usize = 3;
const OTHERS_SHOWN: usize = 3;

/// The whole report. It ends with a line break.
pub(crate) fn body(report: &Report) -> String {
    let language = report.language;
    // With no log, the findings are those of a configuration, and each is to be mended.
    let shown = if report.outcome == Outcome::NoLog { usize::MAX } else { FINDINGS_SHOWN };
    let title = |finding: &Finding| match finding.severity {
        Some(Severity::Note) if report.outcome == Outcome::NoLog => {
            say!(language, markdown.unwise, title = prose(&finding.title))
        }
        _ => prose(&finding.title).to_string(),
    };
    let mut blocks = Vec::new();
    match report.findings.first() {
        Some(finding) => blocks.push(format!("### {}", title(finding))),
        None => blocks.push(format!("### {}", words::outcome(report))),
    }
    let (warning, notes) = report.warning_and_notes();
    blocks.extend(warning.map(|warning| say!(language, markdown.warning, text = prose(warning))));
    for failure in report.failures.iter().take(OTHERS_SHOWN) {
        let place = words::failure(failure, language, code_span);
        blocks.extend(place.map(|place| say!(language, markdown.failed, text = place)));
    }
    if let Some(step) = &report.stopped_at {
        blocks.push(say!(language, markdown.stopped_at, text = code_span(step)));
    }
    for (index, finding) in report.findings.iter().take(shown).enumerate() {
        if index > 0 {
            blocks.push(say!(language, markdown.also, title = title(finding)));
        }
        if report.hosts_differ() {
            let hosts = words::hosts(&finding.hosts, language, code_span);
            blocks.extend(hosts.map(|hosts| say!(language, markdown.seen, text = hosts)));
        }
        blocks.extend(advice(finding, language));
    }
    if let more @ 1.. = report.findings.len().saturating_sub(shown) {
        blocks.push(say!(language, markdown.not_shown, more));
    }
    for harmless in report.harmless.iter().take(OTHERS_SHOWN) {
        let place = words::place(harmless.source.as_deref(), harmless.line, language, code_span);
        blocks.push(say!(language, markdown.harmless, place, why = prose(&harmless.explanation)));
    }
    blocks.extend(notes.iter().map(|note| say!(language, markdown.note, text = prose(note))));
    blocks.iter().map(|block| block.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// The blocks under a finding's title: its evidence, why, the steps, and where to read on.
pub(crate) fn advice(finding: &Finding, language: Language) -> Vec<String> {
    let mut blocks = Vec::new();
    if !finding.evidence.is_empty() {
        // A fence numbers its lines, and so holds those of one file.
        let in_first = |it: &&Evidence| it.source == finding.evidence[0].source;
        let evidence = finding.evidence.iter().filter(in_first).take(OTHERS_SHOWN);
        blocks.push(fence(evidence.map(|evidence| (evidence.line, evidence.text.as_str()))));
    }
    if let Some(source) = finding.evidence.first().and_then(|it| it.source.as_deref()) {
        blocks.push(say!(language, markdown.in_file, text = code_span(source)));
    }
    if !finding.chain.is_empty() {
        let link = |link: &ChainLink| words::link(&prose(&link.title), link, language, code_span);
        let links: Vec<String> = finding.chain.iter().map(link).collect();
        blocks.push(say!(language, markdown.because, text = links.join(" ← ")));
    }
    let mut why = prose(&finding.explanation);
    if finding.is_known() {
        let confidence = words::confidence(finding.confidence, language);
        why += &say!(language, markdown.confidence, confidence);
    }
    blocks.push(say!(language, markdown.why, text = why));
    for numbered in plan::numbered(&finding.steps, language) {
        let step = numbered.step;
        blocks.push(step_text(&numbered, language));
        blocks.extend(step.command.as_deref().map(command));
        blocks.extend(plan::blanks(step, language, code_span));
    }
    // One link only: Discourse refuses a new user's post with more than two.
    let reference = finding.references.first();
    blocks.extend(reference.map(|address| say!(language, markdown.see, text = link(address))));
    blocks
}

fn step_text(&Numbered { step, number, opens }: &Numbered, language: Language) -> String {
    let opens = opens.map(|word| format!("{word} ")).unwrap_or_default();
    let warning = if step.destructive { say!(language, report.destroys_data) } else { "" };
    let on =
        step.on.as_ref().map(|on| say!(language, report.site, on = prose(on))).unwrap_or_default();
    format!("**{}** {on}{}", format!("{opens}{number}. {warning}").trim_end(), prose(&step.text))
}
