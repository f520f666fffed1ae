//! Sets the causes of one period against those of the one before.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    period::{Period, Periods},
    row::Cause,
};
use crate::{messages::say, report::Language, time};

/// A cause is rising if it gains this many threads, and also grows by half.
const MIN_GAIN: usize = 3;
/// One thread that is not repeated is no news.
const MIN_GONE: usize = 2;

#[derive(Debug)]
pub(super) struct Changes {
    periods: Periods,
    /// The threads of each cause in each period, in the order of [`Period`].
    threads: BTreeMap<Cause, [usize; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Direction {
    /// No earlier thread has it.
    New,
    Rising,
    Gone,
}

pub(super) struct Change<'a> {
    pub(super) direction: Direction,
    pub(super) cause: &'a Cause,
    pub(super) before: usize,
    pub(super) now: usize,
}

impl Changes {
    pub(super) fn new(periods: Periods) -> Self {
        Self { periods, threads: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, cause: &Cause, period: Period) {
        self.threads.entry(cause.clone()).or_default()[period as usize] += 1;
    }

    /// Those that go in one direction, the largest first.
    pub(super) fn going(&self, wanted: Direction) -> Vec<Change<'_>> {
        let changes = self.threads.iter().filter_map(|(cause, &[now, before, earlier])| {
            let direction = match (before, now) {
                (0, 1..) if earlier == 0 => Direction::New,
                (MIN_GONE.., 0) => Direction::Gone,
                _ if now >= before + MIN_GAIN && 2 * now >= 3 * before => Direction::Rising,
                _ => return None,
            };
            (direction == wanted).then_some(Change { direction, cause, before, now })
        });
        let mut changes: Vec<_> = changes.collect();
        changes.sort_by_key(|change| Reverse(change.now.abs_diff(change.before)));
        changes
    }

    /// The periods, and their totals.
    pub(super) fn headline(&self, language: Language) -> String {
        let total = |period| self.threads.values().map(|it| it[period as usize]).sum::<usize>();
        let (now, before) = (total(Period::Current), total(Period::Previous));
        let (days, end) = (self.periods.days, time::rfc3339(self.periods.newest));
        let end = end.split('T').next().unwrap_or_default();
        say!(language, triage.periods, days, end, now, before)
    }
}

impl Direction {
    pub(super) const ALL: [Self; 3] = [Self::New, Self::Rising, Self::Gone];

    pub(super) fn name(self, language: Language) -> &'static str {
        match self {
            Self::New => say!(language, triage.newly_seen),
            Self::Rising => say!(language, triage.rising),
            Self::Gone => say!(language, triage.gone),
        }
    }
}
