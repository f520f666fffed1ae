//! Masks the pieces, and fits them into one forum post.

use std::{borrow::Cow, collections::BTreeSet};

use super::{
    Gathered,
    probe::OutputKind,
    sift::{Worth, sift},
};
use crate::{analyzer::Analyzer, input, redact::redact, render::plain};

/// Flarum and GitHub both refuse a post of much more.
const MOST_CHARACTERS: usize = 60_000;
/// Ansible prints a whole result on one line.
const LONGEST_RUN_LINE: usize = 12_000;
/// With many logs their lines are cut shorter, so that each has room for its first error.
const LONGEST_LINE: [usize; 2] = [160, 2000];
const LONGEST_HEADING: usize = 400;
/// What a heading takes besides its source: its arrows, its count of lines and a blank line.
const HEADING_FRAME: usize = 40;

struct PastePart<'a> {
    source: Cow<'a, str>,
    lines: Vec<&'a str>,
    longest: usize,
    /// The places of the lines that have room, once the heading has.
    kept: Option<BTreeSet<usize>>,
}

pub(super) fn write(pieces: &[Gathered], analyzer: &Analyzer) -> String {
    let masked = masked(pieces);
    let mut lines = masked.lines();
    let logs = pieces.iter().filter(|piece| piece.content == Some(OutputKind::Log)).count();
    let longest = (MOST_CHARACTERS / 4 / logs.max(1)).clamp(LONGEST_LINE[0], LONGEST_LINE[1]);
    let (mut parts, mut queue) = (Vec::new(), Vec::new());
    for (index, piece) in pieces.iter().enumerate() {
        let source = lines.next().unwrap_or_default();
        let own: Vec<&str> = lines.by_ref().take(piece.lines().count()).collect();
        let picks = match piece.content {
            Some(content) => sift(content, source, &own.join("\n"), analyzer),
            None => vec![(Worth::Deciding, Vec::new())],
        };
        let mut turns = [0; Worth::Context as usize + 1];
        for (worth, mut places) in picks {
            places.retain(|place| *place < own.len());
            // The pieces take turns, and one that the diagnosis needs goes twice as often.
            turns[worth as usize] += if piece.is_needed { 1 } else { 2 };
            let is_empty = places.is_empty() && piece.content.is_some();
            queue.extend((!is_empty).then_some((worth, turns[worth as usize], index, places)));
        }
        let longest =
            if piece.content == Some(OutputKind::Run) { LONGEST_RUN_LINE } else { longest };
        parts.push(PastePart {
            source: without_middle(source, LONGEST_HEADING),
            lines: own,
            longest,
            kept: None,
        });
    }
    queue.sort();
    let mut room = MOST_CHARACTERS;
    for (.., index, places) in queue {
        parts[index].keep(places, &mut room);
    }
    parts.iter().filter_map(PastePart::text).collect()
}

/// Each piece's source and lines. All are masked at once: one can show what another repeats.
fn masked(pieces: &[Gathered]) -> String {
    let lines =
        pieces.iter().flat_map(|piece| [piece.source.as_str()].into_iter().chain(piece.lines()));
    let shown: String = lines.map(|line| input::as_shown(line).replace('\n', " ") + "\n").collect();
    plain::text(&redact(&shown))
}

impl PastePart<'_> {
    /// Keeps these lines too, if they all fit.
    fn keep(&mut self, places: Vec<usize>, room: &mut usize) {
        let is_new = |place: &usize| self.kept.as_ref().is_none_or(|kept| !kept.contains(place));
        let new: BTreeSet<usize> = places.into_iter().filter(is_new).collect();
        let heading = if self.kept.is_none() { self.source.len() + HEADING_FRAME } else { 0 };
        let lines: usize = new.iter().map(|place| self.line(*place).chars().count() + 1).sum();
        if let Some(left) = room.checked_sub(heading + lines) {
            *room = left;
            self.kept.get_or_insert_default().extend(new);
        }
    }

    fn line(&self, place: usize) -> Cow<'_, str> {
        without_middle(self.lines[place], self.longest)
    }

    fn text(&self) -> Option<String> {
        let (kept, all) = (self.kept.as_ref()?, self.lines.len());
        let share = if kept.len() < all {
            format!(" ({} of {all} lines)", kept.len())
        } else {
            String::new()
        };
        let lines: String =
            kept.iter().map(|place| self.line(*place).into_owned() + "\n").collect();
        let gap = if kept.is_empty() { "" } else { "\n" };
        Some(format!("==> {}{share} <==\n{lines}{gap}", self.source))
    }
}

/// A long line without its middle. A chain of errors has its root at the end.
fn without_middle(line: &str, longest: usize) -> Cow<'_, str> {
    if line.len() <= longest {
        return line.into();
    }
    let (head, tail) =
        (line.floor_char_boundary(longest / 2), line.ceil_char_boundary(line.len() - longest / 2));
    format!("{} … {}", &line[..head], &line[tail..]).into()
}
