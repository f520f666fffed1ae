//! Counts rows by their cause.

use std::{cmp::Reverse, collections::BTreeMap, time::SystemTime};

use super::{
    account::RecordCounts,
    archive::Use,
    changes::Changes,
    period::Periods,
    row::{Cause, Row},
    skew::Tally,
    solved::SolvedThread,
};
use crate::{
    messages::say,
    report::{Finding, Language, Outcome},
    time::Month,
};

/// How many threads each group names.
const EXAMPLES: usize = 3;
/// A cause is new if it first shows in this many of an older archive's last months.
const NEW_MONTHS: i32 = 3;

/// The totals of an archive.
#[derive(Debug, Default)]
pub(super) struct Summary {
    pub(super) account: RecordCounts,
    outcomes: BTreeMap<Outcome, usize>,
    /// The threads that have a picture and no log.
    only_pictures: usize,
    /// The months of the first and the last thread.
    span: Option<(Month, Month)>,
    causes: BTreeMap<String, CauseGroup>,
    clusters: BTreeMap<String, CauseGroup>,
    /// Each post that shows a secret, oldest first, with its author.
    pub(super) exposures: Vec<(ThreadLink, String)>,
    /// Open threads with a finding, whose replies the export lacks.
    unsure: usize,
    unanswered: usize,
    /// A title for each cause of the threads that are only compared.
    older_titles: BTreeMap<String, String>,
    twins: Vec<(ThreadLink, SolvedThread)>,
    pub(super) tally: Tally,
    pub(super) changes: Option<Changes>,
}

/// The threads that have one cause, or one unknown message.
#[derive(Debug, Default)]
pub(super) struct CauseGroup {
    pub(super) threads: usize,
    pub(super) open: usize,
    pub(super) unanswered: usize,
    months: BTreeMap<Month, usize>,
    /// A title can hold a poster's version or host, so there may be several.
    titles: BTreeMap<String, usize>,
    versions: BTreeMap<String, usize>,
    /// Those still waiting first, then the newest.
    pub(super) examples: Vec<ThreadLink>,
    /// The newest of its surest findings.
    pub(super) advice: Option<Finding>,
    /// Those with the surest solutions.
    pub(super) solved: Vec<SolvedThread>,
}

/// How to find a thread or post.
#[derive(Debug)]
pub(super) struct ThreadLink {
    pub(super) url: Option<String>,
    pub(super) title: String,
    pub(super) source: String,
    urgency: (bool, Option<SystemTime>),
}

impl ThreadLink {
    fn to(row: &Row) -> Self {
        Self {
            url: row.url.clone(),
            title: row.title.clone(),
            source: row.source.clone(),
            urgency: (row.is_waiting(), row.created),
        }
    }
}

impl Summary {
    pub(super) fn new(account: RecordCounts, periods: Option<Periods>) -> Self {
        Self { account, changes: periods.map(Changes::new), ..Self::default() }
    }

    pub(super) fn add(&mut self, row: &Row, used: Use) {
        let cause = row.cause();
        if let (Some(changes), Some(cause), Some(period)) = (&mut self.changes, &cause, row.period)
        {
            changes.add(cause, period);
        }
        if used != Use::Reported {
            // One week has too few threads to show what is usual.
            if let Some((cause, finding)) = cause.zip(row.finding()) {
                self.tally.add(row, &cause);
                self.older_titles.insert(finding.id.clone(), finding.title.clone());
            }
            return;
        }
        *self.outcomes.entry(row.report.outcome).or_default() += 1;
        self.only_pictures +=
            usize::from(row.report.outcome == Outcome::NoLog && row.report.has_screenshot);
        if let Some(month) = row.created.map(Month::of) {
            let (first, last) = self.span.unwrap_or((month, month));
            self.span = Some((first.min(month), last.max(month)));
        }
        for secret in &row.secrets {
            let link =
                ThreadLink { url: secret.url.clone().or(row.url.clone()), ..ThreadLink::to(row) };
            self.exposures.push((link, secret.author.clone()));
        }
        let Some((finding, cause)) = row.finding().zip(cause) else { return };
        self.unsure += usize::from(row.is_open() && row.answered.is_none());
        self.unanswered += usize::from(row.is_waiting());
        self.tally.add(row, &cause);
        if let Some(twin) = row.solved_before.first().filter(|_| row.solution.is_none()) {
            self.twins.push((ThreadLink::to(row), twin.clone()));
        }
        let group = match cause {
            Cause::Cluster(message) => self.clusters.entry(message),
            Cause::Known(id) => self.causes.entry(id),
        };
        group.or_default().add(row, finding);
    }

    /// Each open thread that has a solved twin, with the nearest. Those still waiting come first,
    /// then the newest.
    pub(super) fn solved_before(&self) -> Vec<&(ThreadLink, SolvedThread)> {
        let mut twins: Vec<_> = self.twins.iter().collect();
        twins.sort_by_key(|(link, _)| Reverse(link.urgency));
        twins
    }

    /// The title of a known cause.
    pub(super) fn title_of(&self, cause: &Cause, language: Language) -> Option<String> {
        let Cause::Known(id) = cause else { return None };
        let title = self.causes.get(id).map(|group| group.title(language));
        title.or_else(|| self.older_titles.get(id).cloned())
    }

    /// How many askers of a failure are still waiting, and for how many an answer is at hand.
    pub(super) fn backlog(&self, language: Language) -> String {
        let unanswered = self.unanswered;
        let helped = self.twins.iter().filter(|(link, _)| link.urgency.0).count();
        say!(language, triage.backlog, unanswered, helped)
    }

    /// Known causes by id, the largest first.
    pub(super) fn causes(&self) -> Vec<(&str, &CauseGroup)> {
        ranked(&self.causes, |group| (group.threads, group.unanswered))
    }

    /// Unknown failures by their general message, the largest first.
    pub(super) fn clusters(&self) -> Vec<(&str, &CauseGroup)> {
        ranked(&self.clusters, |group| (group.threads, group.unanswered))
    }

    /// The archive's months, or only the last `limit` of them.
    pub(super) fn months(&self, limit: i32) -> Vec<Month> {
        let months = |(first, last): (Month, Month)| first.max(last.plus(1 - limit)).through(last);
        self.span.into_iter().flat_map(months).collect()
    }

    pub(super) fn is_new(&self, group: &CauseGroup) -> bool {
        self.span.zip(group.months.keys().next()).is_some_and(|((first, last), seen)| {
            let before = last.plus(-NEW_MONTHS);
            first <= before && *seen > before
        })
    }

    /// How many threads there are, and how they ended.
    pub(super) fn headline(&self, language: Language) -> String {
        let all: usize = self.outcomes.values().sum();
        let [failed, stop, succeeded, no_log] =
            [Outcome::Failed, Outcome::Incomplete, Outcome::Succeeded, Outcome::NoLog]
                .map(|outcome| self.outcomes.get(&outcome).copied().unwrap_or(0));
        let threads = match all {
            1 => say!(language, triage.one_thread).into(),
            count => say!(language, triage.thread_count, count),
        };
        let pictures = match self.only_pictures {
            0 => String::new(),
            count => say!(language, triage.only_pictures, count),
        };
        say!(language, triage.headline, threads, failed, stop, succeeded, no_log, pictures)
    }

    /// What the counts do and do not take in.
    pub(super) fn notes(&self, language: Language) -> Vec<String> {
        let unsure = self.unsure;
        let lacks_replies = say!(language, triage.lacks_replies, unsure);
        let mut notes = vec![self.account.sentences(language)];
        notes.extend((unsure > 0).then_some(lacks_replies));
        notes
    }
}

impl CauseGroup {
    fn add(&mut self, row: &Row, finding: &Finding) {
        self.threads += 1;
        self.open += usize::from(row.is_open());
        self.unanswered += usize::from(row.is_waiting());
        if let Some(created) = row.created {
            *self.months.entry(Month::of(created)).or_default() += 1;
        }
        *self.titles.entry(finding.title.clone()).or_default() += 1;
        for (product, version) in row.versions() {
            *self.versions.entry(format!("{product} {version}")).or_default() += 1;
        }
        if self.advice.as_ref().is_none_or(|kept| finding.confidence >= kept.confidence) {
            self.advice = Some(finding.clone());
        }
        self.solved.extend(row.as_solved());
        // The sort is stable, so the newest of each basis is first.
        self.solved.rotate_right(usize::from(row.solution.is_some()));
        self.solved.sort_by_key(|thread| thread.solution.basis);
        self.solved.truncate(EXAMPLES);
        self.examples.push(ThreadLink::to(row));
        self.examples.sort_by_key(|link| Reverse(link.urgency));
        self.examples.truncate(EXAMPLES);
    }

    /// The commonest title, marked as an example if there are others.
    pub(super) fn title(&self, language: Language) -> String {
        let titles = ranked(&self.titles, |count| *count);
        let mark = if titles.len() > 1 { say!(language, triage.for_example) } else { "" };
        titles.first().map(|(title, _)| format!("{mark}{title}")).unwrap_or_default()
    }

    /// The stated versions as `kk 3.0.13 (2)`, the commonest first.
    pub(super) fn versions(&self, limit: usize) -> Vec<String> {
        let versions = ranked(&self.versions, |count| *count).into_iter().take(limit);
        versions.map(|(version, count)| format!("{version} ({count})")).collect()
    }

    /// How many of its threads were opened in each of `months`.
    pub(super) fn trend(&self, months: &[Month]) -> Vec<usize> {
        months.iter().map(|month| self.months.get(month).copied().unwrap_or(0)).collect()
    }
}

/// The entries with the greatest `size` first, and equal ones by name.
fn ranked<T, S: Ord>(map: &BTreeMap<String, T>, size: impl Fn(&T) -> S) -> Vec<(&str, &T)> {
    let mut entries: Vec<_> = map.iter().map(|(name, value)| (name.as_str(), value)).collect();
    entries.sort_by_key(|(_, value)| Reverse(size(value)));
    entries
}
