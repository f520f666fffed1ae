//! The properties that the targets share.

use std::sync::LazyLock;

use whyfail::{Analyzer, Language, Outcome, Report};

const MAX_EVIDENCE_CHARS: usize = 500;
/// Far above a real report, and far below one that repeats its input for each host or finding.
const MAX_REPORT_BYTES: usize = 256 << 10;

/// A failure that says little, so that whatever is pasted below it may explain it.
pub const TIMEOUT: &str =
    "error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster\n```\n";

/// The built-in signatures, in a language that `choice` picks.
pub fn analyzer(choice: usize) -> &'static Analyzer {
    static ANALYZERS: LazyLock<[Analyzer; 2]> = LazyLock::new(|| {
        [Language::English, Language::Chinese]
            .map(|language| Analyzer::builder().language(language).build().expect("it is built in"))
    });
    &ANALYZERS[choice % ANALYZERS.len()]
}

/// Diagnoses `log`, and checks the report unless the log is refused.
pub fn check_log(log: &[u8]) -> Option<Report> {
    let report = analyzer(log.len()).analyze(log).ok()?;
    check_drawn(&report, log.len() % 160);
    Some(report)
}

/// Checks a report, and each format of it at this width.
pub fn check_drawn(report: &Report, width: usize) {
    check_report(report);
    let formats = whyfail::fuzzing::render(report, width).expect("a report is drawn");
    formats.iter().for_each(|text| check_printable(text));
    let [_, _, json] = formats;
    assert!(json.len() <= MAX_REPORT_BYTES, "the report has {} bytes", json.len());
    assert_eq!(&serde_json::from_str::<Report>(&json).expect("a report is read back"), report);
}

/// What the JSON contract promises of any report.
pub fn check_report(report: &Report) {
    assert!(report.outcome != Outcome::Failed || !report.findings.is_empty(), "no finding");
    for evidence in report.findings.iter().flat_map(|finding| &finding.evidence) {
        let ((start, end), length) = (evidence.span, evidence.text.chars().count());
        assert!(length <= MAX_EVIDENCE_CHARS, "too long: {evidence:?}");
        assert!(start <= end && end <= length, "the span is outside: {evidence:?}");
        assert!(!evidence.text.contains('\n'), "several lines: {evidence:?}");
        assert!(evidence.line >= 1, "lines count from 1: {evidence:?}");
    }
}

/// Each evidence points at a line that `log` has.
pub fn check_lines(report: &Report, log: &str) {
    let lines = log.split(['\n', '\r']).count() as u64;
    for evidence in report.findings.iter().flat_map(|finding| &finding.evidence) {
        assert!(evidence.line <= lines, "past line {lines}: {evidence:?}");
    }
}

/// Nothing in `text` can move a terminal's cursor, recolour it or reorder what it shows.
pub fn check_printable(text: &str) {
    let is_obeyed = |c: &char| {
        (c.is_control() && *c != '\n')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    assert_eq!(text.chars().find(is_obeyed), None, "in {text:?}");
}
