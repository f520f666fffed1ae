//! Joins the lines that a terminal broke at its width.

use std::ops::RangeInclusive;

use super::{
    Opening, Opens, prefix,
    shape::{after_like, first_word},
    window::InputRow,
};

const WIDTHS: RangeInclusive<usize> = 40..=1000;
/// At these widths it is enough that the next row could be the rest of a line.
const USUAL_WIDTHS: [usize; 7] = [80, 100, 120, 132, 150, 160, 200];
/// Below this width, a row that merely seems to stop in mid-line shows nothing.
const NARROW: usize = 60;
/// Rows begin alike if this much of them does.
const START: usize = 6;
const LONGEST_WORD: usize = 14;
/// Only this much of a line's end is searched for an open quote, which keeps the time linear.
const QUOTING: usize = 2048;

pub(super) struct Unwrapper {
    opens: Opens,
    /// The width at the end of the window before.
    width: Option<usize>,
}

/// The rows between two code fences. Prose outside them can be wider than the log inside.
struct FencedRows<'a> {
    text: &'a str,
    rows: &'a [InputRow],
    opens: Opens,
}

impl Unwrapper {
    pub(super) fn new(opens: Opens) -> Self {
        Self { opens, width: None }
    }

    /// Joins broken rows in place. Returns whether the last row is full, so may go on.
    pub(super) fn join(&mut self, text: &str, rows: &mut Vec<InputRow>) -> bool {
        let is_fence = |row: &InputRow| {
            text.as_bytes().get(row.span.start) == Some(&b'`') && row.text(text).starts_with("```")
        };
        let (mut start, mut is_open) = (0, false);
        while start < rows.len() {
            let length = 1 + rows[start + 1..].iter().take_while(|row| !is_fence(row)).count();
            let block = FencedRows { text, rows: &rows[start..start + length], opens: self.opens };
            self.width = block.width(self.width.filter(|_| start == 0));
            let Some(width) = self.width else {
                (start, is_open) = (start + length, false);
                continue;
            };
            let lines;
            (lines, is_open) = block.joined(width);
            let end = start + lines.len();
            rows.splice(start..start + length, lines);
            start = end;
        }
        is_open
    }
}

impl FencedRows<'_> {
    fn width(&self, earlier: Option<usize>) -> Option<usize> {
        let (characters, columns) = self.rows.iter().fold((0, 0), |(characters, columns), row| {
            (row.characters.max(characters), row.columns.max(columns))
        });
        if earlier == Some(characters) || earlier == Some(columns) {
            return earlier;
        }
        let widest = [Some(characters), (columns > characters).then_some(columns)];
        let shown = widest.into_iter().flatten().find(|&width| self.is_broken_at(width));
        // Unfenced prose can be wider than the log. One line over four rows still shows the width.
        let spans = |&at: &usize| {
            let width = self.rows[at].characters;
            self.rows[at + 1].characters == width
                && self.rows[at + 2].characters == width
                && WIDTHS.contains(&width)
                && (at..at + 3).all(|at| self.may_be_broken(at))
        };
        let spanned = || (0..self.rows.len().saturating_sub(3)).find(spans);
        shown.or_else(|| spanned().map(|at| self.rows[at].characters))
    }

    fn is_broken_at(&self, width: usize) -> bool {
        let mut broken = (0..self.rows.len() - 1)
            .filter(|&at| fills(&self.rows[at], width) && self.may_be_broken(at));
        let Some(first) = WIDTHS.contains(&width).then(|| broken.next()).flatten() else {
            return false;
        };
        let (row, next) = (self.row(first), self.row(first + 1));
        USUAL_WIDTHS.contains(&width)
            // Retries print lines of one length too, but those begin alike.
            || broken.any(|other| !begin_alike(row, self.row(other)))
            || closes_what_is_open(row, next)
            || (width >= NARROW && self.stops_in_mid_line(row, next))
    }

    /// The block's lines, and whether the last one may go on.
    fn joined(&self, width: usize) -> (Vec<InputRow>, bool) {
        // Where a terminal pads every row to its width, a broken one is known by its lack of padding.
        let is_padded = |at: &usize| self.row(*at).ends_with("  ");
        let is_padding = 2 * (0..self.rows.len()).filter(is_padded).count() >= self.rows.len();
        let mut lines: Vec<InputRow> = Vec::with_capacity(self.rows.len());
        let mut is_open = false;
        for (at, row) in self.rows.iter().enumerate() {
            match lines.last_mut() {
                Some(line)
                    if is_open && continues(self.opens, line.text(self.text), self.row(at)) =>
                {
                    line.span.end = row.span.end;
                    // The lines of a JSON string all have one number.
                    line.at.wrap = if row.at.line > line.at.line { width as u32 } else { 0 };
                }
                _ => lines.push(row.clone()),
            }
            is_open = fills(row, width) && !(is_padding && is_padded(&at)) && !self.is_tabular(at);
        }
        (lines, is_open)
    }

    fn may_be_broken(&self, at: usize) -> bool {
        let (row, next) = (self.row(at), self.row(at + 1));
        let is_ruled = row.ends_with(['*', '|', '+', '│'])
            && !next.starts_with('*')
            && row.len() == next.len();
        let is_cut_by_pager = row.ends_with('>') || row.ends_with("...");
        !is_ruled
            && !is_cut_by_pager
            && !begin_alike(row, next)
            && continues(self.opens, row, next)
            && !self.is_tabular(at)
    }

    /// Whether a row is a whole row of a table. One that ends in a long message can still be broken.
    fn is_tabular(&self, at: usize) -> bool {
        let row = self.row(at);
        let ends_in_value = || !row.rsplit("  ").next().unwrap_or(row).trim_ascii().contains(' ');
        let below = self.rows.get(at + 1).map(|below| below.text(self.text));
        let above = at.checked_sub(1).map(|above| self.row(above));
        below.is_some_and(|below| are_aligned(row, below))
            || above.is_some_and(|above| {
                are_aligned(row, above) && (row.len() == above.len() || ends_in_value())
            })
    }

    /// Whether the seam looks like the inside of a line. Every log has a widest row, so one that is
    /// alone in being broken has to show it.
    fn stops_in_mid_line(&self, row: &str, next: &str) -> bool {
        let (last, first) = (row.rsplit(' ').next().unwrap_or(row), first_word(next));
        let is_inside = match (row.as_bytes(), next.as_bytes()) {
            // kk and others end a line with a space after a colon or a quote.
            ([.., b':' | b'"', b' '], _) | (_, [b' ', b' ', ..] | [b'\t', ..]) => false,
            ([.., b' ', b' '], _) => false,
            ([.., b' '], _) | (_, [b';' | b')' | b'_', ..] | [b',' | b':', b'!'..=b'~', ..]) => {
                true
            }
            (_, [b'\\', b'"' | b'n', ..]) | ([.., b'a'..=b'z'], [b' ', ..]) => true,
            (_, [b' ', second, ..]) => second.is_ascii_lowercase() || second.is_ascii_digit(),
            ([.., end], [b',' | b':', b' ', b'a'..=b'z', ..]) => end.is_ascii_alphanumeric(),
            // `/bin/sh: …` starts a line.
            (_, [b'/', ..]) => {
                last.contains('/') && !(first.ends_with(':') && first[1..].contains('/'))
            }
            ([.., end], [b'.' | b'-' | b'=', second, ..]) => {
                end.is_ascii_alphanumeric() && !b".-=".contains(second) && *second != b' '
            }
            ([.., b'/' | b'-' | b'=' | b'_'], [start, ..]) => start.is_ascii_alphanumeric(),
            ([.., b'0'..=b'9' | b'a'..=b'f' | b'.'], [b'0'..=b'9', ..]) => {
                last.contains(char::is_numeric)
            }
            ([.., end], [b'a'..=b'z', ..]) if end.is_ascii_alphabetic() => {
                self.is_one_word(row, first)
            }
            _ => false,
        };
        // In prose, a line break between two small letters is the author's own.
        let is_known = |row: &InputRow| {
            let start = row.text(self.text).trim_ascii_start();
            (self.opens)(start) != Opening::Unknown || prefix::starts_with_time(start)
        };
        is_inside && self.rows.iter().any(is_known)
    }

    /// Whether the letters on both sides of a seam are one word, to judge by the block's other words.
    fn is_one_word(&self, row: &str, first: &str) -> bool {
        let is_gap = |c: char| !c.is_ascii_alphabetic();
        let head = row.rsplit(is_gap).next().unwrap_or_default();
        let tail = first.split(is_gap).next().unwrap_or_default();
        let (mut wholes, mut heads, mut tails) = (0, 0, 0);
        for word in self.rows.iter().flat_map(|row| row.text(self.text).split(is_gap)) {
            wholes += usize::from(word.strip_prefix(head) == Some(tail));
            heads += usize::from(word == head);
            tails += usize::from(word == tail);
        }
        // As in `bash:` or `https:`.
        let names_program = tail.len() > 3 && first[tail.len()..].starts_with(':');
        // A retry breaks the same word again.
        let is_seam = |other: &&str| other.len() == row.len() && other.ends_with(head);
        let seams = self.rows.iter().map(|row| row.text(self.text)).filter(is_seam).count();
        let is_word = |piece: &str, count| piece.len() > 2 && count > seams;
        let is_too_long = head.len() + tail.len() > LONGEST_WORD;
        wholes > 0
            || !(names_program || is_too_long || is_word(head, heads) || is_word(tail, tails))
    }

    fn row(&self, at: usize) -> &str {
        self.rows[at].text(self.text)
    }
}

/// Whether `next` can be the rest of `line`.
pub(crate) fn continues(opens: Opens, line: &str, next: &str) -> bool {
    // Ansible fills its banners to the width.
    if next.is_empty() || (line.ends_with("***") && !next.starts_with('*')) {
        return false;
    }
    let start = next.trim_ascii_start();
    let is_own_line = || match opens(start) {
        Opening::Unknown => false,
        // One error quotes another, as in `…, error: exit status 1`.
        Opening::Program => {
            let end = &line[line.floor_char_boundary(line.len().saturating_sub(QUOTING))..];
            !(line.ends_with([' ', ',', '/']) || next.len() == start.len() + 1)
                && count(end, b'{') <= count(end, b'}')
                && !closes_what_is_open(end, next)
        }
        Opening::Service | Opening::Installer => true,
    };
    let margin = next.len() - start.len();
    let repeats_start = (begin_alike(line, next) && !next.starts_with(['*', '-', '=', '#']))
        || (margin > 1 && margin == line.len() - line.trim_ascii_start().len());
    let is_timed = prefix::starts_with_time(next)
        && (prefix::starts_with_time(line) || !line.ends_with(|c: char| c.is_ascii_digit()));
    !(repeats_start || is_timed || is_own_line())
}

fn fills(row: &InputRow, width: usize) -> bool {
    // A wide character that does not fit leaves the last column empty.
    row.characters == width
        || (row.columns > row.characters
            && (width.saturating_sub(1)..=width).contains(&row.columns))
}

fn begin_alike(first: &str, second: &str) -> bool {
    let first = first.trim_ascii_start();
    let start = &first[..first.ceil_char_boundary(START)];
    // A number alone is like every other.
    let is_number = after_like(start, "0") == Some("");
    start.len() >= START
        && !is_number
        && after_like(second.trim_ascii_start(), start).is_some_and(|rest| !rest.is_empty())
}

/// Whether `row` leaves a quote or bracket open that `next` closes.
fn closes_what_is_open(row: &str, next: &str) -> bool {
    let closes = |&[open, close]: &[u8; 2]| {
        count(row, open) > count(row, close) && count(next, close) > count(next, open)
    };
    [*b"{}", *b"[]", *b"()"].iter().any(closes)
        || (count(row, b'"') % 2 == 1 && count(next, b'"') % 2 == 1)
}

fn count(text: &str, wanted: u8) -> usize {
    memchr::memchr_iter(wanted, text.as_bytes()).count()
}

/// Whether two cells of one row start where cells of the other do.
fn are_aligned(row: &str, other: &str) -> bool {
    let starts_cell = |bytes: &[u8]| matches!(bytes, [b' ', b' ', b'!'..=u8::MAX]);
    let margin = row.len() - row.trim_ascii_start().len();
    let columns = row.as_bytes().windows(3).zip(other.as_bytes().windows(3)).skip(margin);
    columns.filter(|(row, other)| starts_cell(row) && starts_cell(other)).nth(1).is_some()
}
