//! Puts words back on the terminal's grid, which shows their spaces and where a line was wrapped.

use std::cmp::Ordering;

use super::{
    mend::{self, Mark},
    tsv::{RecognizedPage, Word},
};
use crate::{dialect, input};

/// Spaces beyond this many say nothing more.
const WIDEST_GAP: f32 = 64.0;
/// A terminal is no narrower than this, in cells.
const NARROWEST: f32 = 40.0;
/// A margin and a scroll bar are no wider than this, in cells.
const WIDEST_BORDER: f32 = 5.0;
/// So many marks of a row tell whether it starts a line.
const START: usize = 80;

/// One line of the log, as it was seen.
pub(super) struct SeenLine {
    pub(super) indent: usize,
    pub(super) marks: Vec<Mark>,
}

struct Grid {
    /// The width of a character.
    cell: f32,
    /// The usual distance between two words, in cells. It is less than one in a book's font.
    space: f32,
    /// Where the first column starts.
    margin: f32,
    /// Where the last column ends, if any row is seen to reach it.
    edge: Option<f32>,
    /// One row alone may have had a space in the last column.
    is_edge_sure: bool,
}

pub(super) fn lines(page: &RecognizedPage) -> Vec<SeenLine> {
    let cell = cell(page);
    let rows: Vec<&[Word]> = page.rows.iter().map(|row| without_button(row, cell)).collect();
    let grid = Grid::new(&rows, cell, page.width);
    let mut lines: Vec<SeenLine> = Vec::new();
    for (at, row) in rows.iter().enumerate() {
        let own = SeenLine { indent: grid.cells(left(row) - grid.margin), marks: grid.marks(row) };
        let seam = at.checked_sub(1).and_then(|above| grid.seam(rows[above], row));
        match lines.last_mut().zip(seam) {
            Some((line, seam)) if continues(line, &own) => {
                line.marks.push(seam);
                line.marks.extend(own.marks);
            }
            _ => lines.push(own),
        }
    }
    lines
}

/// Whether a row can be the rest of a line that fills the row above, to judge by their words.
fn continues(line: &SeenLine, next: &SeenLine) -> bool {
    let text = |marks: &[Mark]| mend::mend(&marks[..marks.len().min(START)]).text;
    let end = line.marks.len().saturating_sub(4 * START).max(START);
    let end = line.marks.iter().skip(end).map(Mark::character);
    let above = " ".repeat(line.indent) + &text(&line.marks) + &end.collect::<String>();
    let below = " ".repeat(next.indent) + &text(&next.marks);
    input::continues(dialect::opening, &above, &below)
}

fn cell(page: &RecognizedPage) -> f32 {
    let words = page.rows.iter().flatten().filter(|it| it.text.is_ascii() && it.text.len() > 3);
    // The first and the last letter do not fill their cells.
    let widths = words.map(|word| (word.right - word.left) / (word.text.len() as f32 - 0.2));
    let heights = page.rows.iter().flatten().map(|word| 0.6 * (word.bottom - word.top));
    median(widths).or_else(|| median(heights)).unwrap_or(0.0).max(1.0)
}

/// A row without the button or the arrow of a scroll bar that was read at its far end.
fn without_button<'a>(row: &'a [Word<'a>], cell: f32) -> &'a [Word<'a>] {
    match row {
        [.., before, last]
            if last.left - before.right > 12.0 * cell
                && last.text.chars().count() == 1
                && !last.text.starts_with(|c: char| c.is_ascii_digit()) =>
        {
            &row[..row.len() - 1]
        }
        _ => row,
    }
}

impl Grid {
    fn new(rows: &[&[Word]], cell: f32, width: f32) -> Self {
        let pairs = rows.iter().flat_map(|row| row.windows(2));
        let space = median(pairs.map(|pair| (pair[1].left - pair[0].right) / cell));
        let mut lefts: Vec<f32> = rows.iter().map(|row| left(row)).collect();
        lefts.sort_by(f32::total_cmp);
        // A speck or a title can lie further left, but only in one row of many.
        let shared = lefts.windows(3).take(2).find(|three| three[2] - three[0] < cell / 2.0);
        let margin = shared.unwrap_or(&lefts).first().copied().unwrap_or(0.0);
        let edge = rows.iter().map(|row| right(row)).fold(0.0, f32::max);
        let within = |cells: f32| rows.iter().filter(|it| edge - right(it) < cells * cell).count();
        let is_edge = edge - margin >= NARROWEST * cell
            && (within(1.6) > 1 || width - edge < WIDEST_BORDER * cell);
        Self {
            cell,
            space: space.unwrap_or(1.2).min(1.2),
            margin,
            edge: is_edge.then_some(edge),
            is_edge_sure: within(0.6) > 1,
        }
    }

    /// How many empty cells make this distance. A narrow mark such as `[` leaves most of its own empty.
    fn cells(&self, distance: f32) -> usize {
        (distance / self.cell + 0.35).clamp(0.0, WIDEST_GAP) as usize
    }

    fn marks(&self, row: &[Word]) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (at, word) in row.iter().enumerate() {
            if let Some(before) = row[..at].last() {
                let gap = word.left - before.right;
                let spaces = self.cells(gap - 0.4 * self.cell).max(1);
                let sureness = (gap / self.cell / self.space - 0.4).clamp(0.0, 0.6) / 0.6;
                marks.push(Mark::Gap { spaces, sureness });
            }
            let room = self.room(word);
            marks.extend(word.text.chars().map(|it| Mark::letter(it, word.sureness, room)));
        }
        marks
    }

    /// Whether a word is wider or narrower than its letters. Only a terminal's font shows that.
    fn room(&self, word: &Word) -> Ordering {
        let letters = word.text.chars().count() as f32;
        let spare = (word.right - word.left) / self.cell + 0.3 - letters;
        let is_plain =
            self.space > 1.0 && word.text.is_ascii() && spare.abs() > 0.6 + letters / 100.0;
        if is_plain { spare.total_cmp(&0.0) } else { Ordering::Equal }
    }

    /// What lies between two rows, if the first is full and the second is right below it.
    fn seam(&self, above: &[Word], below: &[Word]) -> Option<Mark> {
        let middle = |row: &[Word]| median(row.iter().map(|it| (it.top + it.bottom) / 2.0));
        let is_adjacent = (0.0..3.4 * self.cell).contains(&(middle(below)? - middle(above)?));
        let unused = self.cells(self.edge? - right(above));
        let spaces = unused + self.cells(left(below) - self.margin);
        let sureness = match (spaces, self.is_edge_sure) {
            (0, true) => 0.25,
            (0, false) => 0.45,
            _ => 0.7,
        };
        // Among rows that surely reach the edge, one may also have lost a last comma.
        (is_adjacent && unused <= 1 + usize::from(self.is_edge_sure))
            .then_some(Mark::Gap { spaces: spaces.max(1), sureness })
    }
}

fn left(row: &[Word]) -> f32 {
    row.first().map_or(0.0, |word| word.left)
}

fn right(row: &[Word]) -> f32 {
    row.iter().map(|word| word.right).fold(0.0, f32::max)
}

pub(super) fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
