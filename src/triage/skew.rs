//! Finds the causes that are out of proportion for one release, system or architecture.
//!
//! Each cause is set against each value by Fisher's exact test, one-sided. Bonferroni's correction
//! divides the level among all the pairs.

use std::collections::{BTreeMap, BTreeSet};

use super::row::{Cause, Row};
use crate::{messages::say, report::Language};

/// The most that the chance of any flag can be, in an archive where causes and values are unrelated.
const LEVEL: f64 = 0.001;
/// With fewer threads, a cause or a value is not tested.
const MIN_THREADS: usize = 3;
/// In a large archive, even a difference that matters to nobody is significant.
const MIN_RATIO: usize = 2;

/// What a value is of, and whether it is a whole family, as `1.28` or `Ubuntu` is.
type Facet = (&'static str, bool);

/// For each facet and value, the threads of each cause.
#[derive(Debug, Default)]
pub(super) struct Tally(BTreeMap<Facet, BTreeMap<String, BTreeMap<Cause, usize>>>);

#[derive(Debug)]
pub(super) struct Skew {
    pub(super) cause: Cause,
    facet: &'static str,
    /// Such as `kk 3.1.2`.
    pub(super) value: String,
    /// The threads with this cause, and all failed threads, among those that state the value.
    within: (usize, usize),
    /// The same among those that state another.
    elsewhere: (usize, usize),
    chance: f64,
}

impl Tally {
    pub(super) fn add(&mut self, row: &Row, cause: &Cause) {
        let stated = &row.report.environment;
        let mut count = |facet: Facet, value: String| {
            let causes = self.0.entry(facet).or_default().entry(value).or_default();
            *causes.entry(cause.clone()).or_default() += 1;
        };
        for (product, version) in row.versions() {
            let minor: Vec<_> = version.split('.').take(2).collect();
            count((product, false), format!("{product} {version}"));
            count((product, true), format!("{product} {}.x", minor.join(".")));
        }
        if let Some(os) = &stated.os {
            let family = os.split(|c: char| c.is_ascii_digit()).next().unwrap_or(os);
            count(("os", false), os.clone());
            count(("os", true), family.trim_end_matches(" V").trim_end().into());
        }
        if let Some(architecture) = row.architecture {
            count(("architecture", false), architecture.into());
        }
    }

    /// The least likely first, and one at most for a cause and a product.
    pub(super) fn skews(&self) -> Vec<Skew> {
        let (mut skews, mut tests) = (Vec::new(), 0);
        for (&(facet, _), values) in &self.0 {
            let mut by_cause = BTreeMap::<&Cause, usize>::new();
            for (cause, threads) in values.values().flatten() {
                *by_cause.entry(cause).or_default() += threads;
            }
            let all: usize = by_cause.values().sum();
            let fisher = Fisher::up_to(all);
            let tested_causes = by_cause.values().filter(|it| **it >= MIN_THREADS).count();
            for (value, causes) in values {
                let stating: usize = causes.values().sum();
                tests += if stating >= MIN_THREADS { tested_causes } else { 0 };
                for (cause, &both) in causes.iter().filter(|(_, both)| **both >= MIN_THREADS) {
                    let elsewhere = (by_cause[cause] - both, all - stating);
                    if both * elsewhere.1 >= MIN_RATIO * elsewhere.0 * stating {
                        skews.push(Skew {
                            cause: cause.clone(),
                            facet,
                            value: value.clone(),
                            within: (both, stating),
                            elsewhere,
                            chance: fisher.at_least(both, stating, by_cause[cause], all),
                        });
                    }
                }
            }
        }
        skews.retain(|skew| skew.chance * tests as f64 <= LEVEL);
        skews.sort_by(|one, other| one.chance.total_cmp(&other.chance));
        let mut seen = BTreeSet::new();
        skews.retain(|skew| seen.insert((skew.cause.clone(), skew.facet)));
        skews
    }
}

impl Skew {
    /// Both shares. `value` is this one's, quoted for the format.
    pub(super) fn shares(&self, value: &str, language: Language) -> String {
        let percent = |(part, whole): (usize, usize)| (200 * part + whole) / (2 * whole).max(1);
        let (here, there) = (percent(self.within), percent(self.elsewhere));
        let Self { within: (both, stating), elsewhere: (others, rest), .. } = self;
        say!(language, triage.shares, both, stating, value, here, others, rest, there)
    }
}

/// The logarithms of the factorials.
struct Fisher(Vec<f64>);

impl Fisher {
    fn up_to(all: usize) -> Self {
        let sums = (0..=all).scan(0.0, |sum, number| {
            *sum += (number.max(1) as f64).ln();
            Some(*sum)
        });
        Self(sums.collect())
    }

    /// The chance that `drawn` of `all` threads hold at least `both` of the `marked` ones.
    fn at_least(&self, both: usize, drawn: usize, marked: usize, all: usize) -> f64 {
        let ways = |of: usize, taken: usize| self.0[of] - self.0[taken] - self.0[of - taken];
        let exactly =
            |hits| (ways(marked, hits) + ways(all - marked, drawn - hits) - ways(all, drawn)).exp();
        (both..=drawn.min(marked)).map(exactly).sum()
    }
}

#[test]
fn gives_the_chances_of_the_lady_tasting_tea() {
    let chance = |right| Fisher::up_to(8).at_least(right, 4, 4, 8) * 70.0;
    assert!((chance(4) - 1.0).abs() < 1e-9 && (chance(3) - 17.0).abs() < 1e-9);
}
