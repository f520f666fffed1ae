//! What two threads must share for the answer of one to help the other.

use std::collections::BTreeSet;

use crate::{
    report::{Confidence, Environment, Finding, Outcome, Report},
    signature::{Database, Is, Signature},
    triage::cluster,
};

/// Words that a failure of any cause can have, in sort order.
const VAGUE: [&str; 62] = [
    "a",
    "after",
    "an",
    "and",
    "bash",
    "be",
    "c",
    "canceled",
    "cannot",
    "code",
    "command",
    "condition",
    "connect",
    "connection",
    "context",
    "could",
    "deadline",
    "dial",
    "e",
    "err",
    "error",
    "exceeded",
    "exec",
    "execute",
    "exit",
    "exited",
    "fail",
    "failed",
    "failure",
    "fatal",
    "for",
    "from",
    "get",
    "has",
    "in",
    "is",
    "level",
    "msg",
    "non-zero",
    "not",
    "occurred",
    "of",
    "on",
    "out",
    "process",
    "refused",
    "retries",
    "return",
    "run",
    "see",
    "status",
    "sudo",
    "tcp",
    "the",
    "time",
    "timed",
    "timeout",
    "to",
    "unable",
    "waiting",
    "with",
    "zero",
];
/// A message that no signature knows must have this many other words.
const MIN_TELLING_WORDS: usize = 3;

/// Twins have the same key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct TwinKey {
    /// The signature's id, where one names the cause.
    cause: Option<String>,
    /// What the cause is about, such as the missing program. With no cause, the whole message.
    words: BTreeSet<String>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Likeness {
    pub(super) key: TwinKey,
    /// Whether the log itself states the cause.
    is_sure: bool,
    /// The words of the message, less what differs between posters.
    pub(super) message: BTreeSet<String>,
    step: Option<String>,
    /// Those of kk, Kubernetes and KubeSphere, and the system.
    pub(super) versions: [Option<String>; 4],
}

impl Likeness {
    /// `None` for a report that shows no failure, or only a symptom.
    pub(super) fn of(report: &Report, database: &Database) -> Option<Self> {
        let finding = report.findings.first().filter(|_| report.outcome == Outcome::Failed)?;
        let hosts = cluster::hosts(report);
        let quoted = &finding.evidence.first()?.text;
        let message = words(quoted, &hosts);
        let entry = database.find(&finding.id).map(|id| database.entry(id));
        let key = match entry.and_then(|entry| Some((entry, entry.signature()?))) {
            Some((entry, signature)) if signature.is == Is::Cause => TwinKey {
                cause: Some(entry.id.to_string()),
                words: subject(finding, signature, report, &hosts),
            },
            Some((_, symptom)) if symptom.failure.patterns.iter().any(|it| it.is_match(quoted)) => {
                return None;
            }
            // It is the cause by a signature that is not loaded now.
            None if finding.confidence == Confidence::High => {
                TwinKey { cause: Some(finding.id.clone()), words: message.clone() }
            }
            _ => {
                let telling = message.iter().filter(|word| VAGUE.binary_search(&&***word).is_err());
                (telling.count() >= MIN_TELLING_WORDS).then_some(())?;
                TwinKey { cause: None, words: message.clone() }
            }
        };
        let Environment { kubekey, kubernetes, kubesphere, os, .. } = &report.environment;
        Some(Self {
            key,
            is_sure: finding.confidence == Confidence::High,
            message,
            step: report.failures.first().and_then(|failure| failure.step.clone()),
            versions: [kubekey, kubernetes, kubesphere, os].map(Clone::clone),
        })
    }

    /// A cause that is in doubt needs the same message at the same step.
    pub(super) fn is_twin_of(&self, other: &Self) -> bool {
        let steps = self.step.as_ref().zip(other.step.as_ref());
        let is_same =
            self.message == other.message && steps.is_none_or(|(one, other)| one == other);
        self.key == other.key && (is_same || self.is_sure && other.is_sure)
    }

    /// The share of their words that the messages have in common in tenths, and then how much of
    /// their versions agrees. Greater is nearer.
    pub(super) fn nearness(&self, other: &Self) -> (usize, usize) {
        let shared = self.message.intersection(&other.message).count();
        let all = self.message.len() + other.message.len() - shared;
        let agreement = |(one, other): (&Option<String>, &Option<String>)| {
            let Some((one, other)) = one.as_ref().zip(other.as_ref()) else { return 0 };
            let parts = one.split(['.', ' ']).zip(other.split(['.', ' ']));
            parts.take_while(|(one, other)| one == other).count()
        };
        (10 * shared / all.max(1), self.versions.iter().zip(&other.versions).map(agreement).sum())
    }
}

/// The words that a finding's title has taken from its message.
fn subject(
    finding: &Finding,
    signature: &Signature,
    report: &Report,
    hosts: &[&str],
) -> BTreeSet<String> {
    let template = words(&signature.advice(report.language).title, &[]);
    let mut subject = words(&finding.title, hosts);
    subject.retain(|word| word.is_ascii() && !template.contains(word));
    subject
}

/// The words of `text` in lower case, less hosts, addresses and numbers. Of a path, the file's
/// name is kept, and so is a status of HTTP.
fn words(text: &str, hosts: &[&str]) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for word in text.split(cluster::is_between_words) {
        let word = word.trim_end_matches(['.', ':', '?', '/']);
        let is_path = word.starts_with(['/', '~', '.']);
        let word = word.rsplit('/').next().filter(|_| is_path).unwrap_or(word);
        let is_status = word.parse().is_ok_and(|number: u16| (400..512).contains(&number));
        if is_status || !(word.is_empty() || hosts.contains(&word) || cluster::is_particular(word))
        {
            words.insert(word.to_ascii_lowercase());
        }
    }
    // Chinese has no spaces, so each character counts as a word.
    words.extend(text.chars().filter(|c| !c.is_ascii() && c.is_alphabetic()).map(String::from));
    words
}

#[test]
fn the_vague_words_are_sorted() {
    assert!(VAGUE.is_sorted());
}
