//! Puts the readings of a case together: from each failure to the deepest claim that explains it.

mod grade;
mod pool;
mod walk;

use std::cmp::Reverse;

#[cfg(feature = "cli")]
pub(crate) use pool::Cancelled;
pub(crate) use pool::{Item, Pool, Stance};
pub(crate) use walk::Chain;

use crate::{
    claim::Doubt,
    config::FoundMistake,
    event::Role,
    observe::Sameness,
    reading::Reading,
    report::{Confidence, Outcome, Severity},
    signature::Database,
};
use walk::Walker;

/// What a case shows, before it is worded.
pub(crate) struct Diagnosis<'a> {
    pub(crate) outcome: Outcome,
    pub(crate) pool: Pool<'a>,
    /// The likeliest first.
    pub(crate) chains: Vec<Chain>,
}

/// Diagnoses a case. `deciding` has the places of the readings whose runs count.
pub(crate) fn diagnose<'a>(
    readings: &[&'a Reading],
    deciding: &[usize],
    mistakes: &'a [FoundMistake],
    database: &Database,
) -> Diagnosis<'a> {
    let pool = Pool::new(readings, deciding).with_mistakes(mistakes);
    let walker = Walker::new(&pool, database);
    let failures = pool.places(Stance::Failure);
    let troubles = pool.places(Stance::Trouble);
    let mut chains = Vec::new();
    if failures.is_empty() {
        // With no failed run, the case is about whatever is wrong in it, or else where it waits.
        let roots = pool.places(Stance::Waiting).into_iter().chain(troubles.iter().copied());
        let mut all: Vec<Chain> = roots.map(|root| walker.walk(root)).collect();
        all.sort_by_key(|chain| Reverse(chain.standing(&pool)));
        chains.extend(all.into_iter().next());
    } else {
        // A host whose error was not pasted adds nothing to one whose error was.
        let role = |place: &usize| pool[*place].account.quoted().message.role;
        let has_telling = failures.iter().any(|place| role(place).is_telling());
        let says_something = |place: &usize| {
            role(place).is_telling() || matches!(role(place), Role::Wrapper | Role::Command)
        };
        let mut roots: Vec<usize> =
            failures.into_iter().filter(|it| !has_telling || says_something(it)).collect();
        roots.sort_by_key(|place| !role(place).is_telling());
        roots.into_iter().for_each(|root| merge(&mut chains, walker.walk(root), &pool));
    }
    add_causes_apart(&mut chains, &troubles, &walker, &pool);
    add_mistakes(&mut chains, &walker, &pool);
    Diagnosis { outcome: pool.outcome(), pool, chains }
}

/// Adds a chain, or gives its hosts and evidence to the one that ends in the same cause.
fn merge(chains: &mut Vec<Chain>, chain: Chain, pool: &Pool) {
    match chains.iter_mut().find(|known| known.ends_like(&chain, pool)) {
        Some(known) if known.end() == chain.end() && known.path.len() < chain.path.len() => {
            let shorter = std::mem::replace(known, chain);
            known.absorb(shorter);
        }
        Some(known) => known.absorb(chain),
        None => chains.push(chain),
    }
}

/// A cause that explains no failure is still worth telling, unless a sure one on its host is known.
fn add_causes_apart(chains: &mut Vec<Chain>, troubles: &[usize], walker: &Walker, pool: &Pool) {
    let mut others: Vec<Chain> = troubles.iter().map(|root| walker.walk(*root)).collect();
    others.sort_by_key(|chain| Reverse(chain.standing(pool)));
    for mut other in others {
        let end = &pool[other.end()];
        let is_told = |known: &Chain| {
            let elsewhere =
                |host: &String| Sameness::of(Some(host), end.host()) == Sameness::Different;
            let is_elsewhere = !known.hosts.is_empty() && known.hosts.iter().all(elsewhere);
            let is_sure = known.grade(pool, walker.database) == Confidence::High
                && pool[known.root()].stance == Stance::Failure;
            known.has(other.end()) || (!is_elsewhere && (is_sure || known.ends_like(&other, pool)))
        };
        let lead = &end.account.lead;
        if lead.is_cause() && !lead.until_installed && !chains.iter().any(is_told) {
            other.doubts.push(Doubt::Unlinked);
            chains.push(other);
        }
    }
}

/// A mistake that explains nothing bears out the finding that says the same, or else comes last.
fn add_mistakes(chains: &mut Vec<Chain>, walker: &Walker, pool: &Pool) {
    let has_log = pool.outcome() != Outcome::NoLog;
    for place in pool.places(Stance::Mistake) {
        let mistake = &pool[place].account.lead;
        let says_the_same = |known: &&mut Chain| {
            let signatures = mistake.signature.zip(pool[known.end()].account.lead.signature);
            let is_same = |(own, other)| own == other || walker.database.refines(own, other);
            has_log && (known.has(place) || signatures.is_some_and(is_same))
        };
        // Beside a log, it must not pass for the reason why a run has stopped.
        let is_told =
            !has_log || (!chains.is_empty() && mistake.severity() == Some(Severity::Mistake));
        let mut own = walker.walk(place);
        match chains.iter_mut().find(says_the_same) {
            Some(known) if known.has(place) => {}
            Some(known) => known.absorb(own),
            None if is_told => {
                own.doubts.extend(has_log.then_some(Doubt::Unlinked));
                chains.push(own);
            }
            None => {}
        }
    }
}

/// How a source has ended, taken alone.
pub(crate) fn outcome(reading: &Reading) -> Outcome {
    Pool::new(&[reading], &[0]).outcome()
}
