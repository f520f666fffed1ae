//! What the diagnosis of a log still lacks.

use super::probe::Probe;
use crate::{
    analyzer::Analyzer,
    case::Case,
    observe::Subject,
    reading::Reading,
    report::Outcome,
    signature::{Component, Signature},
};

#[derive(Default)]
pub(super) struct Needs {
    pub(super) has_run: bool,
    /// The hosts on which the run failed.
    pub(super) hosts: Vec<String>,
    /// The log's command lines.
    pub(super) typed: String,
    /// The shared steps that its advice names.
    steps: Vec<String>,
    /// The components that it shows to be failing.
    failing: Vec<Component>,
}

impl Needs {
    pub(super) fn of(log: &Reading, analyzer: &Analyzer) -> Self {
        let report = analyzer.report(&Case::of_one(log), analyzer.language());
        let database = analyzer.database();
        let known =
            report.findings.iter().filter_map(|it| database.signature(database.find(&it.id)?));
        let signatures: Vec<&Signature> = known.collect();
        let forms = signatures.iter().flat_map(|it| &it.steps).flat_map(|step| step.forms());
        let shown = signatures.iter().filter_map(|it| Component::named(it.shows.as_deref()?));
        let hosts = report.failures.iter().flat_map(|failure| &failure.hosts);
        Self {
            has_run: report.outcome != Outcome::NoLog,
            hosts: hosts.filter(|it| !it.eq_ignore_ascii_case("localhost")).cloned().collect(),
            typed: log.stated.typed.iter().rev().map(|it| format!("{}\n", it.command)).collect(),
            steps: forms.filter_map(|form| form.shared.clone()).collect(),
            failing: shown.collect(),
        }
    }

    /// Whether the advice asks for this, or it is the log of something that a failing part needs.
    pub(super) fn has(&self, probe: &Probe, command: &str) -> bool {
        let component = Subject::of_command(command, None).service().and_then(|it| it.component());
        let is_below = |it| self.failing.iter().any(|failing| failing.depends_on(it).is_some());
        self.steps.contains(&probe.step) || component.is_some_and(is_below)
    }
}
