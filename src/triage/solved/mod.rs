//! The solved threads of an archive, and which of them had the same failure as a report.

mod file;
mod likeness;

use std::{
    cmp::Reverse,
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use serde::{Deserialize, Serialize};

use self::likeness::Likeness;
use super::solution::Basis;
use crate::{report::Report, signature::Database};

const MOST_TWINS: usize = 3;
/// Of the threads with one key, a search weighs the newest so many, and as many with its own
/// message, and with its own versions too. So it takes the same time in an archive of any size.
const WEIGHED: usize = 32;

/// The passage that solved a thread. It is masked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Solution {
    pub(crate) answer: String,
    /// The post that holds it.
    pub(crate) answer_url: Option<String>,
    pub(crate) basis: Basis,
}

/// An entry of `solved_before`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct SolvedThread {
    pub(crate) url: Option<String>,
    pub(crate) title: String,
    /// Its place in the export.
    pub(crate) source: String,
    #[serde(flatten)]
    pub(crate) solution: Solution,
}

/// A solved thread that is ready for [`Solved::add`].
#[derive(Debug, PartialEq)]
pub(super) struct PossibleTwin {
    likeness: Likeness,
    thread: SolvedThread,
}

impl PossibleTwin {
    /// `None` if `report` is too vague to have a twin.
    pub(super) fn new(thread: SolvedThread, report: &Report, database: &Database) -> Option<Self> {
        Some(Self { likeness: Likeness::of(report, database)?, thread })
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Solved {
    /// Oldest first.
    entries: Vec<PossibleTwin>,
    /// The places of the entries on each of their [`shelves`].
    shelves: HashMap<u64, Vec<usize>>,
}

/// Three ever narrower sets of threads to look in for a twin.
fn shelves(Likeness { key, message, versions, .. }: &Likeness) -> [u64; 3] {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    [
        hasher.hash_one(key),
        hasher.hash_one((key, message)),
        hasher.hash_one((key, message, versions)),
    ]
}

impl Solved {
    /// Adds a thread that is newer than those before it.
    pub(super) fn add(&mut self, entry: PossibleTwin) {
        for shelf in shelves(&entry.likeness) {
            self.shelves.entry(shelf).or_default().push(self.entries.len());
        }
        self.entries.push(entry);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The threads with the cause of `report`, the nearest first. `is_own` tells its own thread.
    pub(crate) fn twins(
        &self,
        report: &Report,
        database: &Database,
        is_own: impl Fn(&SolvedThread) -> bool,
    ) -> Vec<SolvedThread> {
        let wanted = (!self.is_empty()).then(|| Likeness::of(report, database)).flatten();
        let Some(wanted) = wanted else { return Vec::new() };
        let shelves = shelves(&wanted).into_iter().filter_map(|shelf| self.shelves.get(&shelf));
        let mut places: Vec<usize> =
            shelves.flat_map(|shelf| shelf.iter().rev().take(WEIGHED)).copied().collect();
        places.sort_unstable_by_key(|place| Reverse(*place));
        places.dedup();
        let mut twins: Vec<&PossibleTwin> =
            places.iter().map(|place| &self.entries[*place]).collect();
        twins.retain(|it| it.likeness.is_twin_of(&wanted) && !is_own(&it.thread));
        twins.sort_by_cached_key(|it| {
            (Reverse(it.likeness.nearness(&wanted)), it.thread.solution.basis)
        });
        twins.iter().take(MOST_TWINS).map(|entry| entry.thread.clone()).collect()
    }
}
