//! Words a diagnosis as a report.

mod command;
mod context;
mod facts;
mod finding;
mod notes;
mod plan;
#[cfg(feature = "cli")]
pub(crate) mod rulings;

use std::borrow::Cow;

use crate::{
    claim::Claim,
    dialect::{self, NESTING},
    event::Kind,
    explain::{Diagnosis, Item, Stance},
    observe::Voice,
    reading::Reading,
    report::{
        Environment, Evidence, Failure, Finding, Harmless, Language, Outcome, Report, SCHEMA, Tool,
    },
    signature::{Database, template},
};

const MOST_FINDINGS: usize = 8;
const MOST_HARMLESS: usize = 8;

/// What evidence calls its source.
#[derive(Clone, Copy)]
pub(crate) enum SourceName<'a> {
    /// The case has no other.
    Only,
    File(&'a str),
    Post(&'a str),
}

/// A diagnosed case, with all that its wording needs.
pub(crate) struct Adviser<'a> {
    pub(crate) sources: &'a [(SourceName<'a>, &'a Reading)],
    /// The places of the sources whose runs count.
    pub(crate) deciding: &'a [usize],
    /// What its sources state, taken together.
    pub(crate) environment: &'a Environment,
    pub(crate) diagnosis: &'a Diagnosis<'a>,
    pub(crate) database: &'a Database,
    pub(crate) language: Language,
}

impl Adviser<'_> {
    /// Unless it `plans`, the findings have no steps.
    pub(crate) fn report(&self, plans: bool) -> Report {
        let readings = || self.sources.iter().map(|(_, reading)| *reading);
        let mut report = Report {
            schema: SCHEMA,
            language: self.language,
            outcome: self.diagnosis.outcome,
            tools: Vec::new(),
            environment: self.environment.clone(),
            failures: Vec::new(),
            stopped_at: None,
            findings: Vec::new(),
            harmless: Vec::new(),
            shows_secret: readings().any(|reading| reading.shows_secret),
            has_screenshot: readings().any(|reading| reading.has_screenshot),
            read_from_picture: readings().any(|reading| reading.picture.is_some()),
            notes: Vec::new(),
        };
        self.describe_run(&mut report);
        let chains = self.diagnosis.chains.iter().take(self.most_findings());
        let (findings, cleared): (_, Vec<_>) =
            chains.map(|chain| self.finding(chain, &report, plans)).unzip();
        report.findings = findings;
        report.harmless = self.harmless(&report.findings);
        report.notes = self.notes(&report, cleared.first().map_or(&[], Vec::as_slice));
        report
    }

    /// With no log, the findings are those of a configuration, and each is to be mended.
    fn most_findings(&self) -> usize {
        if self.diagnosis.outcome == Outcome::NoLog { usize::MAX } else { MOST_FINDINGS }
    }

    fn runs(&self) -> impl Iterator<Item = &Reading> {
        self.deciding.iter().map(|place| self.sources[*place].1)
    }

    fn describe_run(&self, report: &mut Report) {
        for run in self.runs() {
            run.tools.iter().for_each(|tool| NESTING.add(&mut report.tools, *tool));
            report.failures.extend(
                run.failures
                    .iter()
                    .filter(|it| !report.failures.contains(it))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
            report.stopped_at = report.stopped_at.take().or_else(|| run.stopped_at.clone());
        }
        if report.outcome == Outcome::Failed && report.failures.is_empty() {
            self.describe_trouble(report);
        }
        report.tools.retain(|tool| *tool != Tool::Other);
    }

    /// Describes a failure that no installer has declared.
    fn describe_trouble(&self, report: &mut Report) {
        let Diagnosis { pool, chains, .. } = self.diagnosis;
        let path = chains.iter().take(1).flat_map(|chain| &chain.path);
        let trouble =
            path.map(|(place, _)| &pool[*place]).find(|item| item.stance == Stance::Trouble);
        if self.runs().any(|run| run.run_outcome == Outcome::Succeeded) {
            report.tools.clear();
        }
        let shown = |item: &Item| item.observed?.tool.or(item.account.lead.message.origin.tool());
        if let Some(tool) = trouble.and_then(shown) {
            NESTING.add(&mut report.tools, tool);
        }
        let tool = report.tools.first().copied().unwrap_or(Tool::Other);
        // A crash ends the step that was running. kubeadm's steps are named only by its errors.
        let is_crash = trouble.is_some_and(|item| item.account.lead.message.voice == Voice::Tool);
        let step = report.stopped_at.take().filter(|_| is_crash && tool != Tool::Kubeadm);
        report.failures.push(Failure { tool, within: Vec::new(), step, hosts: Vec::new() });
    }

    /// The harmless lines of the run that decides. Those that read as errors come first.
    fn harmless(&self, findings: &[Finding]) -> Vec<Harmless> {
        let is_quoted = |claim: &Claim| {
            let matched = claim.span.clone().and_then(|span| claim.message.text.get(span));
            let mut quoted = findings.iter().filter_map(|finding| finding.evidence.first());
            matched.is_some_and(|matched| quoted.any(|first| first.text.contains(matched)))
        };
        let mut claims: Vec<&Claim> = self
            .main()
            .into_iter()
            .flat_map(|(_, it)| &it.harmless)
            .filter(|it| !is_quoted(it))
            .collect();
        claims.sort_by_cached_key(|it| {
            (
                !matches!(dialect::kind(&it.message.text), Kind::Error { .. }),
                it.message.origin.at.line,
            )
        });
        let worded = |claim: &Claim| {
            let entry = self.database.entry(claim.signature?);
            let explanation = &entry.signature()?.advice(self.language).explanation;
            Some(Harmless {
                id: entry.id.to_string(),
                line: claim.message.origin.at.line,
                source: self.main().and_then(|(label, _)| label.file()),
                text: claim.message.text.clone(),
                explanation: template::fill(explanation, |name| claim.value(name).map(Cow::from))?,
            })
        };
        claims.into_iter().filter_map(worded).take(MOST_HARMLESS).collect()
    }

    /// The source that line numbers with no name are of: that of the run, or else of the answer.
    fn main(&self) -> Option<(SourceName<'_>, &Reading)> {
        let Diagnosis { pool, chains, .. } = self.diagnosis;
        let answered = chains.first().map(|chain| pool[chain.root()].source);
        let place = self.deciding.first().copied().or(answered).unwrap_or(0);
        self.sources.get(place).copied()
    }

    fn evidence(&self, source: usize, claim: &Claim, host: Option<&str>) -> Evidence {
        let text = &claim.message.text;
        let span = claim.span.clone().unwrap_or(0..text.len());
        let characters = |bytes: usize| text[..bytes].chars().count();
        Evidence {
            span: (characters(span.start), characters(span.end)),
            host: host.map(str::to_owned),
            ..self.sources[source].0.evidence(claim.message.origin.at.line, text.clone())
        }
    }
}

impl SourceName<'_> {
    fn file(self) -> Option<String> {
        if let Self::File(name) = self { Some(name.to_owned()) } else { None }
    }

    /// A whole line of this source, as evidence.
    fn evidence(self, line: u64, text: String) -> Evidence {
        let post = if let Self::Post(name) = self { Some(name.to_owned()) } else { None };
        Evidence {
            line,
            span: (0, text.chars().count()),
            text,
            post,
            source: self.file(),
            host: None,
        }
    }
}
