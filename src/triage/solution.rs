//! Finds the post that solved a thread.

use serde::{Deserialize, Serialize};

use super::{
    digest::Digest,
    remark::{self, Remark},
};
use crate::thread::{
    State,
    export::join::Joined,
    words::{Verdict, Words},
};

/// Why a post is taken for the one that solved its thread. The surest is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Basis {
    /// The forum marks it as the answer.
    Accepted,
    /// The asker tells how they fixed it.
    Author,
    /// It is the last remedy that a maintainer gave.
    Maintainer,
    /// The asker said that it worked.
    Confirmed,
}

/// Whether any post could be a solution. Most threads are ruled out here, with no diagnosis.
pub(super) fn may_exist(joined: &Joined<Digest>) -> bool {
    joined.accepted.is_some() || joined.kept.iter().any(|digest| digest.remark.has_remedy)
}

/// The place of the post that solved the failure which was last shown in the post at `failed`.
///
/// `is_other_trouble` tells whether the post at a place shows a failure with another cause.
pub(super) fn find(
    joined: &Joined<Digest>,
    failed: usize,
    is_other_trouble: impl Fn(usize) -> bool,
) -> Option<(usize, Basis)> {
    let posts = &joined.thread.posts;
    let remark = |place: usize| -> &Remark { &joined.kept[place].remark };
    if let Some(accepted) = joined.accepted {
        // An answer that came before the last failure solved an earlier one.
        let is_usable = accepted >= failed && !remark(accepted).passage.is_empty();
        return is_usable.then_some((accepted, Basis::Accepted));
    }

    let own = (failed..posts.len()).filter(|place| posts[*place].has_author_of(&posts[failed]));
    let last_word = own.clone().rev().find_map(|place| Some((place, remark(place).verdict?)));
    let is_marked = || Words::of(&joined.thread.title).is_marked_solved();
    let solved_at = match last_word {
        Some((place, Verdict::Solved)) => Some(place),
        _ => is_marked().then_some(posts.len() - 1),
    };
    let tells_fix = |place: &usize| {
        let Remark { has_remedy, verdict, .. } = remark(*place);
        *has_remedy && (*verdict == Some(Verdict::Solved) || *place > failed && is_marked())
    };
    if let Some(place) = own.rev().find(tells_fix).filter(|_| solved_at.is_some()) {
        return Some((place, Basis::Author));
    }

    let is_settled = joined.thread.state == Some(State::Closed) && !is_dropped(joined);
    if solved_at.is_none() && !is_settled {
        return None;
    }
    // A remedy that the asker has tried in vain is none, and one given to someone else is theirs.
    let in_vain = last_word.filter(|(_, verdict)| *verdict == Verdict::Unsolved);
    let first = in_vain.map_or(failed, |(place, _)| place) + 1;
    let replies = (first..=solved_at.unwrap_or(posts.len() - 1))
        .filter(|place| !posts[*place].has_author_of(&posts[failed]))
        .take_while(|place| !is_other_trouble(*place));
    let replies: Vec<usize> = replies.collect();
    let by_maintainer = replies.iter().rev().filter(|place| posts[**place].author.is_maintainer);
    let mut weighty = by_maintainer.filter(|it| remark(**it).has_remedy || remark(**it).asks);
    // A maintainer who still asks for logs has only guessed.
    let is_sure = |place: &&usize| {
        remark(**place).has_remedy && (solved_at.is_some() || !remark(**place).asks)
    };
    if let Some(place) = weighty.next().filter(is_sure) {
        return Some((*place, Basis::Maintainer));
    }
    let last = replies.into_iter().rfind(|place| !remark(*place).is_me_too)?;
    (solved_at.is_some() && remark(last).has_remedy).then_some((last, Basis::Confirmed))
}

/// Whether it was closed with nothing settled: as stale, as a duplicate, or as not planned.
fn is_dropped(joined: &Joined<Digest>) -> bool {
    // A remedy after a bot's warning shows that the thread came back to life.
    let mut remarks = joined.kept.iter().rev().map(|digest| &digest.remark);
    let last = remarks.find(|remark| remark.drops_thread || remark.has_remedy);
    joined.is_dropped
        || joined.thread.labels.iter().any(|label| remark::is_label_of_dropped(label))
        || last.is_some_and(|remark| remark.drops_thread)
}
