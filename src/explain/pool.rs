//! All the accounts of a case, each with what it can be: a failure, a trouble, evidence or nothing.

use std::{cmp::Reverse, ops::Index};

use crate::{
    claim::{Account, Claim},
    config::FoundMistake,
    event::Role,
    observe::{Origin, Recovery, RecoveryKind, Sameness, Voice},
    picture::Picture,
    reading::{Observed, Reading},
    report::Outcome,
};

/// A bundle can have thousands of logs. Past these numbers of their accounts, those that say least go.
const MOST_OBSERVED: usize = 192;
const MOST_FAILURES: usize = 512;
/// The lines that one process writes as it ends are no further apart than this, in seconds.
const LAST_WORDS: i32 = 1;

pub(crate) struct Pool<'a> {
    pub(crate) items: Vec<Item<'a>>,
    pub(crate) failures_dropped: usize,
    /// How the runs that decide have ended.
    run_outcome: Outcome,
    pub(super) shows_install: bool,
    /// For each source, what was recognised in it, if it is a picture.
    pub(super) pictures: Vec<Option<&'a Picture>>,
}

pub(crate) struct Item<'a> {
    /// The place of its reading in the case.
    pub(crate) source: usize,
    pub(crate) account: &'a Account,
    /// `None` for an account of the run itself.
    pub(crate) observed: Option<&'a Observed>,
    pub(crate) stance: Stance,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stance {
    /// A final failure of a run.
    Failure,
    /// The place at which a run waits.
    Waiting,
    /// It would be a failure by itself.
    Trouble,
    /// It counts only where it explains something.
    Evidence,
    /// It is wrong with a configuration, whether or not that has made anything fail.
    Mistake,
    Cancelled(Cancelled),
}

/// Why an account is out of date, with the line that shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cancelled {
    /// Its service or pod has since been seen to work.
    Recovered(u64),
    /// Its service has since stopped for another reason.
    StoppedAgain(u64),
    /// A later row of its table shows it to be over.
    Resolved(u64),
    /// A run that came after it has succeeded.
    InstalledSince,
}

impl Item<'_> {
    pub(crate) fn host(&self) -> Option<&str> {
        self.account.lead.message.origin.host.as_deref()
    }
}

impl<'a> Index<usize> for Pool<'a> {
    type Output = Item<'a>;

    fn index(&self, place: usize) -> &Item<'a> {
        &self.items[place]
    }
}

impl<'a> Pool<'a> {
    pub(super) fn new(readings: &[&'a Reading], deciding: &[usize]) -> Self {
        let mut items = Vec::new();
        for &source in deciding {
            let item = |account, stance| Item { source, account, observed: None, stance };
            items.extend(readings[source].failed.iter().map(|it| item(it, Stance::Failure)));
            items.extend(readings[source].waiting.iter().map(|it| item(it, Stance::Waiting)));
        }
        let failures_dropped = items.len().saturating_sub(MOST_FAILURES);
        if failures_dropped > 0 {
            items.sort_by_key(|it| Reverse(it.account.lead.is));
            items.truncate(MOST_FAILURES);
        }
        let run_outcome = deciding.first().map_or(Outcome::NoLog, |it| readings[*it].run_outcome);
        let sources = || readings.iter().enumerate();
        let mut observed: Vec<_> = sources()
            .flat_map(|(source, it)| it.observed.iter().map(move |it| (source, it)))
            .collect();
        if observed.len() > MOST_OBSERVED {
            let worth = |it: &Claim| (it.message.role == Role::Fatal, it.is);
            observed.sort_by_key(|(_, it)| Reverse(worth(&it.account.lead)));
            observed.truncate(MOST_OBSERVED);
        }
        let recoveries: Vec<_> = sources()
            .flat_map(|(source, it)| it.recoveries.iter().map(move |it| (source, it)))
            .collect();
        let judge = Judge { readings, observed: &observed, recoveries: &recoveries, run_outcome };
        items.extend(observed.iter().map(|&(source, it)| Item {
            source,
            account: &it.account,
            observed: Some(it),
            stance: judge.stance(source, it),
        }));
        // This comes after the judging: that one node works says nothing of another's errors.
        let is_up = recoveries.iter().any(|(_, it)| it.installed().is_some());
        let run_outcome =
            if is_up && run_outcome == Outcome::NoLog { Outcome::Succeeded } else { run_outcome };
        let shows_install = readings.iter().any(|it| it.shows_install);
        let pictures = readings.iter().map(|it| it.picture.as_deref()).collect();
        Self { items, failures_dropped, run_outcome, shows_install, pictures }
    }

    pub(super) fn with_mistakes(mut self, mistakes: &'a [FoundMistake]) -> Self {
        // A run that has succeeded shows that they did no harm, or were mended.
        let stance = match self.outcome() {
            Outcome::Succeeded => Stance::Cancelled(Cancelled::InstalledSince),
            _ => Stance::Mistake,
        };
        let item = |it: &'a FoundMistake| Item {
            source: it.source,
            account: &it.account,
            observed: None,
            stance,
        };
        self.items.extend(mistakes.iter().map(item));
        self
    }

    pub(super) fn places(&self, stance: Stance) -> Vec<usize> {
        (0..self.items.len()).filter(|place| self.items[*place].stance == stance).collect()
    }

    pub(super) fn outcome(&self) -> Outcome {
        let has_trouble = self.items.iter().any(|item| item.stance == Stance::Trouble);
        if has_trouble { Outcome::Failed } else { self.run_outcome }
    }

    /// Whether the case has accounts from more than one named host.
    pub(super) fn has_several_hosts(&self) -> bool {
        let mut hosts = self
            .items
            .iter()
            .filter(|it| it.account.lead.message.voice != Voice::State)
            .map(Item::host);
        let first = hosts.clone().flatten().next();
        hosts.any(|host| Sameness::of(first, host) == Sameness::Different)
    }
}

struct Judge<'a> {
    readings: &'a [&'a Reading],
    observed: &'a [(usize, &'a Observed)],
    recoveries: &'a [(usize, &'a Recovery)],
    run_outcome: Outcome,
}

impl Judge<'_> {
    fn stance(&self, source: usize, observed: &Observed) -> Stance {
        let lead = &observed.account.lead;
        let reading = self.readings[source];
        let cancelled = (lead.message.resolved_at.map(Cancelled::Resolved))
            .or_else(|| self.recovery(source, lead).map(Cancelled::Recovered))
            .or_else(|| self.later_exit(source, lead).map(Cancelled::StoppedAgain))
            .or_else(|| {
                let is_superseded =
                    reading.run_outcome == Outcome::Succeeded && !observed.is_after_run;
                is_superseded.then_some(Cancelled::InstalledSince)
            });
        match cancelled {
            Some(why) => Stance::Cancelled(why),
            None if self.is_trouble(observed) => Stance::Trouble,
            None => Stance::Evidence,
        }
    }

    fn is_trouble(&self, observed: &Observed) -> bool {
        let lead = &observed.account.lead;
        let has_succeeded = self.run_outcome == Outcome::Succeeded;
        let is_known = lead.signature.is_some();
        match lead.message.voice {
            _ if lead.role() == Role::Warning => false,
            // In a run that goes on, an error that is not the last word did not stop it.
            Voice::Tool if !observed.is_after_run => false,
            Voice::Tool => !has_succeeded || observed.is_action || lead.message.role == Role::Fatal,
            Voice::State => true,
            Voice::Config => false,
            Voice::Service if lead.message.role == Role::Fatal => {
                !(has_succeeded && lead.until_installed)
            }
            // A service that works logs errors too.
            Voice::Service if has_succeeded || self.has_been_healthy(&lead.message.origin) => {
                lead.breaks.is_some() && !lead.until_installed
            }
            Voice::Service => {
                observed.is_after_run || (is_known && lead.message.origin.service.is_some())
            }
        }
    }

    fn has_been_healthy(&self, origin: &Origin) -> bool {
        let mut healthy = self.recoveries.iter().filter(|(_, it)| it.kind == RecoveryKind::Healthy);
        healthy.any(|(_, it)| is_same_process(&it.origin, origin))
    }

    /// The line that shows the claim's service or pod to have got over it.
    fn recovery(&self, source: usize, claim: &Claim) -> Option<u64> {
        let message = &claim.message;
        let cancels = |&&(from, recovery): &&(usize, &Recovery)| {
            let (sign, own) = (&recovery.origin, &message.origin);
            let is_enough = match recovery.kind {
                RecoveryKind::Ready => sign.pod == own.pod,
                // A warning can be about a part that stays off, while the rest starts well.
                RecoveryKind::Healthy => message.role != Role::Warning,
                // A service that had got this far before it stopped can do so again.
                RecoveryKind::Running => {
                    let came_before = from == source && sign.at.line < own.last.line;
                    matches!(message.role, Role::Fatal | Role::Wrapper) && !came_before
                }
            };
            is_enough && is_same_process(sign, own) && sign.last.is_after(own.last, from == source)
        };
        self.recoveries.iter().find(cancels).map(|(_, recovery)| recovery.origin.last.line)
    }

    /// A service that is started over and over stops for its latest reason.
    fn later_exit(&self, source: usize, claim: &Claim) -> Option<u64> {
        let own = &claim.message.origin;
        let supersedes = |&&(from, other): &&(usize, &Observed)| {
            let other = &other.account.lead;
            let later = &other.message.origin;
            let is_another_exit = match later.last.seconds_after(own.last) {
                Some(seconds) => seconds > LAST_WORDS,
                None => from == source && later.last.line > own.last.line && other.is > claim.is,
            };
            other.message.is_last_word()
                && !other.until_installed
                && is_another_exit
                && is_same_process(later, own)
        };
        let later =
            self.observed.iter().filter(|_| claim.message.is_last_word()).find(supersedes)?;
        Some(later.1.account.lead.message.origin.last.line)
    }
}

fn is_same_process(one: &Origin, other: &Origin) -> bool {
    let hosts = Sameness::of(one.host.as_deref(), other.host.as_deref());
    let pods_differ =
        one.pod.as_ref().zip(other.pod.as_ref()).is_some_and(|(one, other)| one != other);
    one.service.is_some()
        && one.service == other.service
        && hosts != Sameness::Different
        && !pods_differ
}
