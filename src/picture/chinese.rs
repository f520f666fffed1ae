//! Finds what tesseract could not read as English, so that only that is read again as Chinese.
//!
//! To read all of a picture in both languages takes twice as long, and most logs have no Chinese.

use std::{fmt::Write, ops::Range};

use super::{
    prepare::Grey,
    tsv::{self, EMPTY, RecognizedPage, Word},
};

/// Chinese, read as English, gives words that are less sure than the first, and one that is less
/// sure than the second.
const UNREAD: (f32, f32) = (0.88, 0.7);
/// Other things, read as Chinese, give characters that are less sure than this.
const READ: f32 = 0.85;
/// The pixels that a piece keeps around its words, and the height that it is given.
const ROOM: f32 = 6.0;
const BAND: usize = 72;
const MOST_PIECES: usize = 100;

/// An English reading, with the pieces of it that may be Chinese.
pub(super) struct Unread<'a> {
    page: RecognizedPage<'a>,
    /// Each is some words of one row.
    pieces: Vec<(usize, Range<usize>)>,
}

impl<'a> Unread<'a> {
    pub(super) fn find(english: &'a str) -> Option<Self> {
        let page = tsv::parse(english).ok()?;
        let mut pieces = Vec::new();
        for (row, words) in page.rows.iter().enumerate() {
            let mut start = 0;
            for run in words.chunk_by(|one, next| is_unsure(one) == is_unsure(next)) {
                pieces.extend(
                    run.iter().any(may_be_chinese).then_some((row, start..start + run.len())),
                );
                start += run.len();
            }
        }
        // The end of a log says the most.
        pieces.drain(..pieces.len().saturating_sub(MOST_PIECES));
        (!pieces.is_empty()).then_some(Self { page, pieces })
    }

    /// The pieces, one below the other. Each stays in its columns.
    pub(super) fn picture(&self, text: &Grey) -> Grey {
        let width = text.width;
        let mut pixels = vec![u8::MAX; width * BAND * self.pieces.len()];
        for ((row, words), band) in self.pieces.iter().zip(pixels.chunks_mut(width * BAND)) {
            let words = &self.page.rows[*row][words.clone()];
            let columns = extent(words.iter().map(|it| it.left..it.right), ROOM, width);
            let rows = extent(words.iter().map(|it| it.top..it.bottom), ROOM / 3.0, text.height());
            for (to, y) in band.chunks_mut(width).skip(BAND / 4).zip(rows) {
                to[columns.clone()].copy_from_slice(&text.pixels[y * width..][columns.clone()]);
            }
        }
        Grey { width, pixels }
    }

    /// The English reading as TSV, but for the pieces in which that of [`Self::picture`] has Chinese.
    pub(super) fn replaced_by<'b>(self, second: &'b str) -> String
    where
        'a: 'b,
    {
        let mut page: RecognizedPage<'b> = self.page;
        let second = tsv::parse(second).map(|page| page.rows.concat()).unwrap_or_default();
        for (band, (row, words)) in self.pieces.into_iter().enumerate().rev() {
            let Word { top, bottom, .. } = page.rows[row][words.start];
            let found =
                second.iter().filter(|it| it.top.midpoint(it.bottom) as usize / BAND == band);
            let found: Vec<Word> = found.map(|word| Word { top, bottom, ..*word }).collect();
            if has_chinese(&found) {
                page.rows[row].splice(words, found);
            }
        }
        written(&page)
    }
}

fn is_unsure(word: &Word) -> bool {
    word.sureness < UNREAD.0
}

/// A hash or a path is unsure too, but Chinese comes out with capitals or odd marks.
fn may_be_chinese(word: &Word) -> bool {
    let is_odd = |it: char| {
        it.is_ascii_uppercase() || "#%&".contains(it) || !(it.is_ascii() || "“”‘’".contains(it))
    };
    word.sureness < UNREAD.1 && (word.text.contains(is_odd) || word.sureness < 0.3)
}

fn has_chinese(words: &[Word]) -> bool {
    let read = words.iter().filter(|word| word.sureness >= READ).flat_map(|word| word.text.chars());
    // U+4E00 is one stroke, which any dash is read as.
    read.filter(|it| ('\u{4e01}'..='\u{9fff}').contains(it)).count() > 1
}

/// The pixels that hold all the spans and `room` around them, up to `limit`.
fn extent(spans: impl Iterator<Item = Range<f32>>, room: f32, limit: usize) -> Range<usize> {
    let all =
        spans.reduce(|all, it| all.start.min(it.start)..all.end.max(it.end)).unwrap_or_default();
    let end = limit.min((all.end + room) as usize);
    end.min((all.start - room) as usize)..end
}

fn written(page: &RecognizedPage) -> String {
    let mut tsv = format!("{EMPTY}1\t1\t0\t0\t0\t0\t0\t0\t{}\t0\t-1\t\n", page.width);
    for (line, row) in (1..).zip(&page.rows) {
        for (number, Word { text, left, right, top, bottom, sureness }) in (1..).zip(row) {
            let (width, height, sureness) = (right - left, bottom - top, 100.0 * sureness);
            let place = format!("{line}\t{number}\t{left}\t{top}\t{width}\t{height}");
            let _ = writeln!(tsv, "5\t1\t1\t1\t{place}\t{sureness:.0}\t{text}");
        }
    }
    tsv
}
