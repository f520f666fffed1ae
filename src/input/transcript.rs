//! A bounded store of lines.

use std::ops::RangeBounds;

use super::{Line, Position};

/// The first lines are always kept, as they hold the command or the post's opening.
const HEAD_LINES: usize = 200;
const HEAD_BYTES: usize = 64 << 10;
/// At least this much of the end is kept.
const TAIL_LINES: usize = 1000;
const TAIL_BYTES: usize = 512 << 10;

/// Lines in order. Past its size it drops the middle, where a long text seldom has its cause.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transcript {
    text: String,
    /// Each line's position, and its end in `text`.
    lines: Vec<(Position, usize)>,
    dropped: bool,
}

impl Transcript {
    pub(crate) fn push(&mut self, line: Line) {
        self.add(line);
        if self.is_overfull() {
            self.drop_middle();
        }
    }

    /// Adds a line and drops none, for an owner that must see the lines before they go.
    pub(crate) fn add(&mut self, line: Line) {
        if self.lines.capacity() == 0 {
            // Most hold a few lines, and growing to that in steps costs more than reading them.
            self.lines.reserve(16);
            self.text.reserve(1000);
        }
        if line.text.len() > TAIL_BYTES {
            self.push_ends(line.text);
        } else {
            self.text.push_str(line.text);
        }
        self.lines.push((line.at, self.text.len()));
    }

    pub(crate) fn is_overfull(&self) -> bool {
        self.lines.len() > HEAD_LINES + 2 * TAIL_LINES
            || self.text.len() > HEAD_BYTES + 2 * TAIL_BYTES
    }

    pub(crate) fn append(&mut self, other: &Self) {
        other.iter().for_each(|line| self.push(line));
        self.dropped |= other.dropped;
    }

    pub(crate) fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = Line<'_>> + ExactSizeIterator + Clone {
        (0..self.lines.len()).map(|index| self.get(index))
    }

    /// The lines whose numbers are in `numbers`. They must have been pushed in order.
    pub(crate) fn within(
        &self,
        numbers: impl RangeBounds<u64>,
    ) -> impl DoubleEndedIterator<Item = Line<'_>> + Clone {
        let is_early =
            |line: u64| !(numbers.start_bound(), std::ops::Bound::Unbounded).contains(&line);
        let first = self.lines.partition_point(|(at, _)| is_early(at.line));
        let count = self.lines[first..].partition_point(|(at, _)| numbers.contains(&at.line));
        (first..first + count).map(|index| self.get(index))
    }

    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.lines.clear();
        self.dropped = false;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn has_dropped(&self) -> bool {
        self.dropped
    }

    fn get(&self, index: usize) -> Line<'_> {
        let (at, end) = self.lines[index];
        Line { at, text: &self.text[self.start(index)..end] }
    }

    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.lines[before].1)
    }

    /// Cuts between words, so that no part of a secret outlives the name that marks it.
    fn push_ends(&mut self, text: &str) {
        let head = &text[..text.floor_char_boundary(TAIL_BYTES / 2)];
        let tail = &text[text.ceil_char_boundary(text.len() - TAIL_BYTES / 2 + 5)..];
        self.text.extend([head, " ... ", tail.split_once(' ').map_or("", |(_, words)| words)]);
        self.dropped = true;
    }

    pub(crate) fn drop_middle(&mut self) {
        let head = self.lines.partition_point(|(_, end)| *end <= HEAD_BYTES).min(HEAD_LINES);
        let by_bytes = self.lines.partition_point(|(_, end)| self.text.len() - end > TAIL_BYTES);
        let tail = by_bytes.max(self.lines.len().saturating_sub(TAIL_LINES)).max(head);
        let gap = self.start(head)..self.start(tail);
        self.lines.drain(head..tail);
        self.lines[head..].iter_mut().for_each(|(_, end)| *end -= gap.len());
        self.dropped |= !gap.is_empty();
        self.text.drain(gap);
    }
}
