//! How far a case bears out the end of a chain. Nothing else sets a confidence.

use super::{Chain, Pool};
use crate::{
    claim::Doubt,
    report::Confidence,
    signature::{Database, Is},
};

impl Chain {
    /// `high` is a cause with no doubt. `low` is only a place, or an error that no signature knows.
    pub(crate) fn grade(&self, pool: &Pool, database: &Database) -> Confidence {
        let lead = &pool[self.end()].account.lead;
        match lead.is.filter(|_| !lead.is_by_step) {
            Some(Is::Cause) if self.all_doubts(pool, database).is_empty() => Confidence::High,
            Some(Is::Cause | Is::Symptom) => Confidence::Medium,
            Some(Is::Place | Is::Harmless) | None => Confidence::Low,
        }
    }

    /// The doubts of its links, of its last claim, and of the case as a whole.
    pub(crate) fn all_doubts(&self, pool: &Pool, database: &Database) -> Vec<Doubt> {
        let lead = &pool[self.end()].account.lead;
        let is_general =
            lead.signature.and_then(|id| database.signature(id)).is_some_and(|it| it.general);
        let unseen = (is_general && !pool.shows_install).then_some(Doubt::NoInstallInSight);
        let picture = pool.pictures[pool[self.end()].source];
        let misread = picture.filter(|it| it.may_have_made(lead, database));
        let misread = misread.map(|_| Doubt::ReadFromAPicture);
        self.doubts.iter().chain(&lead.doubts).copied().chain(unseen).chain(misread).collect()
    }
}
