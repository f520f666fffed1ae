//! The wording that every format shares. Each format passes in its own way to quote a value.

use crate::{
    messages::say,
    report::{ChainLink, Confidence, Failure, Language, Outcome, Report, Tool},
};

const HOSTS_NAMED: usize = 4;

impl Report {
    /// The note about a secret, which is shown before all else, and the other notes.
    pub(super) fn warning_and_notes(&self) -> (Option<&str>, &[String]) {
        match self.notes.split_first() {
            Some((first, rest)) if self.shows_secret => (Some(first), rest),
            _ => (None, &self.notes),
        }
    }

    /// Whether each finding has to name its own hosts.
    pub(super) fn hosts_differ(&self) -> bool {
        let mut of_logs =
            self.findings.iter().filter(|it| it.severity.is_none() || !it.hosts.is_empty());
        of_logs.next().is_some_and(|first| of_logs.any(|other| other.hosts != first.hosts))
    }
}

/// What to say of a report that has no finding.
pub(super) fn outcome(report: &Report) -> &'static str {
    let language = report.language;
    match report.outcome {
        Outcome::Failed => say!(language, report.failed),
        Outcome::Succeeded => say!(language, report.succeeded),
        Outcome::Incomplete => say!(language, report.incomplete),
        Outcome::NoLog => say!(language, report.no_log),
    }
}

/// How much a finding's first evidence proves.
pub(super) fn certainty(finding: &crate::report::Finding, language: Language) -> &'static str {
    match finding.confidence {
        _ if !finding.is_known() => say!(language, report.the_error),
        _ if finding.severity.is_some() => say!(language, report.here),
        Confidence::High => say!(language, report.the_cause),
        Confidence::Medium | Confidence::Low => say!(language, report.a_symptom),
    }
}

pub(super) fn confidence(confidence: Confidence, language: Language) -> &'static str {
    match confidence {
        Confidence::High => say!(language, report.high_confidence),
        Confidence::Medium => say!(language, report.medium_confidence),
        Confidence::Low => say!(language, report.low_confidence),
    }
}

/// Where a message is, such as `line 8` or `journal.txt:8`.
pub(super) fn place(
    source: Option<&str>,
    number: u64,
    language: Language,
    quote: fn(&str) -> String,
) -> String {
    match source {
        Some(source) => quote(&format!("{source}:{number}")),
        None => say!(language, report.line, number),
    }
}

/// A link of a chain, with its place. The title is already quoted.
pub(super) fn link(
    title: &str,
    link: &ChainLink,
    language: Language,
    quote: fn(&str) -> String,
) -> String {
    match link.evidence.first().map(|it| place(it.source.as_deref(), it.line, language, quote)) {
        Some(place) => say!(language, report.link, title, place),
        None => title.to_owned(),
    }
}

/// Where a run failed, such as `KubeKey › PullModule › PullImages, on node1`. Nothing if the log
/// shows no tool, step or host.
pub(super) fn failure(
    failure: &Failure,
    language: Language,
    quote: fn(&str) -> String,
) -> Option<String> {
    let tool = match failure.tool {
        Tool::Other => None,
        Tool::KubeKey => Some("KubeKey".to_owned()),
        tool => Some(tool.to_string()),
    };
    let steps = failure.within.iter().chain(&failure.step).map(|step| quote(step));
    let path = tool.into_iter().chain(steps).collect::<Vec<_>>().join(" › ");
    match hosts(&failure.hosts, language, quote) {
        Some(hosts) if path.is_empty() => Some(hosts),
        Some(hosts) => Some(format!("{path}{}{hosts}", say!(language, report.comma))),
        None => Some(path).filter(|path| !path.is_empty()),
    }
}

/// Such as `on node1, node2`, or nothing for no hosts.
pub(super) fn hosts(
    hosts: &[String],
    language: Language,
    quote: fn(&str) -> String,
) -> Option<String> {
    let named: Vec<_> = hosts.iter().take(HOSTS_NAMED).map(|host| quote(host)).collect();
    let (all, others) = (hosts.len(), hosts.len() - named.len());
    let named = named.join(say!(language, report.list_comma));
    match (all, others) {
        (0, _) => None,
        (_, 0) => Some(say!(language, report.on_hosts, named)),
        _ => Some(say!(language, report.on_hosts_and_more, named, others, all)),
    }
}
