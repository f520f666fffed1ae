//! The sentences that a report adds for its reader.

use super::Adviser;
use crate::{
    messages::say,
    reading::LeftOut,
    report::{Confidence, Outcome, Report},
};

impl Adviser<'_> {
    pub(super) fn notes(&self, report: &Report, cleared: &[String]) -> Vec<String> {
        let mut left_out = self.main().map(|(_, reading)| reading.left_out).unwrap_or_default();
        let untold = self.diagnosis.chains.len().saturating_sub(self.most_findings());
        left_out.failures += (untold + self.diagnosis.pool.failures_dropped) as u64;
        left_out.cut_line = self.sources.iter().find_map(|(_, reading)| reading.left_out.cut_line);
        let mut pictured = self.sources.iter().filter(|(_, it)| it.picture.is_some());
        let picture_shows_secret = pictured.any(|(_, it)| it.shows_secret);
        notes(report, left_out, picture_shows_secret, cleared)
    }
}

fn notes(
    report: &Report,
    left_out: LeftOut,
    picture_shows_secret: bool,
    cleared: &[String],
) -> Vec<String> {
    let (mut notes, language) = (Vec::new(), report.language);
    // Renderers count on this note being the first.
    if picture_shows_secret {
        notes.push(say!(language, report.picture_shows_secret).into());
    } else if report.shows_secret {
        notes.push(say!(language, report.text_shows_secret).into());
    }
    if report.read_from_picture {
        notes.push(say!(language, report.read_from_picture).into());
    }
    match report.outcome {
        Outcome::NoLog if report.has_screenshot && !report.read_from_picture => {
            notes.push(say!(language, report.paste_as_text).into())
        }
        Outcome::NoLog => notes.push(say!(language, report.paste_the_log).into()),
        Outcome::Incomplete if report.findings.is_empty() => {
            notes.push(say!(language, report.paste_the_rest).into())
        }
        _ => {}
    }
    for service in cleared {
        notes.push(say!(language, report.started_well, service));
    }
    let is_unsure = report.findings.first().is_some_and(|it| it.confidence < Confidence::High);
    if left_out.cut_line.is_some() && is_unsure {
        notes.push(say!(language, report.cut_by_pager).into());
    }
    if let Some(line) = left_out.earlier_failure.filter(|_| report.outcome != Outcome::Failed) {
        notes.push(say!(language, report.earlier_run_failed, line));
    }
    if let count @ 1.. = left_out.failures {
        notes.push(say!(language, report.failures_left_out, count));
    }
    if left_out.text {
        notes.push(say!(language, report.middle_not_searched).into());
    }
    notes
}
