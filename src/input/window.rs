//! Holds lines back, since wraps and prefixes show only in the lines around.

use std::ops::Range;

use super::{Line, Opens, Position, markdown, prefix::Prefixes, wrap::Unwrapper};
use crate::search;

const WINDOW_ROWS: usize = 256;
const WINDOW_BYTES: usize = 64 << 10;
/// A wrapped line is handed on at this length, even if it goes on.
const LONGEST_JOINED: usize = 1 << 20;

pub(super) struct Window {
    /// The rows with nothing between them, so that two are joined without a copy.
    text: String,
    rows: Vec<InputRow>,
    /// The bytes kept from the window before, which take none of this one's room.
    kept: usize,
    unwrapper: Unwrapper,
    prefixes: Prefixes,
}

/// A line of the input, or several that have been joined.
#[derive(Clone)]
pub(super) struct InputRow {
    pub(super) at: Position,
    pub(super) span: Range<usize>,
    pub(super) characters: usize,
    /// Its width on a terminal, where tabs and Chinese characters take more than one.
    pub(super) columns: usize,
    /// The host that its prefix named, or an empty range.
    pub(super) host: Range<usize>,
}

impl InputRow {
    pub(super) fn text<'a>(&self, window: &'a str) -> &'a str {
        &window[self.span.clone()]
    }
}

impl Window {
    pub(super) fn new(opens: Opens) -> Self {
        let (unwrapper, prefixes) = (Unwrapper::new(opens), Prefixes::new(opens));
        // Most posts fit this, and growing to it in steps would copy them several times.
        let (text, rows) = (String::with_capacity(4 << 10), Vec::with_capacity(64));
        Self { text, rows, kept: 0, unwrapper, prefixes }
    }

    /// `is_ascii` spares a count, where the caller knows it.
    pub(super) fn push(
        &mut self,
        number: u64,
        text: &str,
        is_ascii: bool,
        sink: &mut impl FnMut(Line, Option<&str>),
    ) {
        if self.rows.len() >= WINDOW_ROWS || self.text.len() - self.kept >= WINDOW_BYTES {
            self.flush(false, sink);
        }
        let (characters, wide) = match is_ascii || text.is_ascii() {
            true => (text.len(), 0),
            false if !search::any_byte(text, |byte| byte > 0xe2) => (text.chars().count(), 0),
            false => (text.chars().count(), text.chars().filter(|c| *c >= '\u{2e80}').count()),
        };
        let columns = characters + wide + 7 * text.bytes().take_while(|b| *b == b'\t').count();
        let span = self.text.len()..self.text.len() + text.len();
        self.text.push_str(text);
        self.rows.push(InputRow {
            at: Position::line(number),
            span,
            characters,
            columns,
            host: 0..0,
        });
    }

    pub(super) fn finish(mut self, sink: &mut impl FnMut(Line, Option<&str>)) {
        self.flush(true, sink);
    }

    fn flush(&mut self, is_last: bool, sink: &mut impl FnMut(Line, Option<&str>)) {
        let is_full = self.unwrapper.join(&self.text, &mut self.rows);
        // The next window shows whether the last row goes on, unless it has been joined to its end.
        let open = self.rows.pop_if(|row| {
            !is_last && (is_full || row.at.wrap == 0) && row.span.len() < LONGEST_JOINED
        });
        self.rows.retain(|row| !row.span.is_empty());
        self.prefixes.remove(&self.text, &mut self.rows, is_last);
        for row in self.rows.drain(..) {
            let line = Line { at: row.at, text: row.text(&self.text).trim_ascii_end() };
            let host = (!row.host.is_empty()).then(|| &self.text[row.host]);
            if markdown::may_have_marks(line.text) {
                sink(markdown::without_marks(line), host);
            } else if !line.text.is_empty() {
                sink(line, host);
            }
        }
        self.text.drain(..open.as_ref().map_or(self.text.len(), |row| row.span.start));
        self.kept = self.text.len();
        self.rows.extend(open.map(|row| InputRow { span: 0..self.kept, ..row }));
    }
}
