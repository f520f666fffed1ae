//! Rows of styled text. Everything that a text report shows passes through here and is made safe.

use anstyle::{AnsiColor, Style};

use super::wrap;
use crate::render::plain;

pub(super) const NORMAL: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const ALARM: Style = AnsiColor::Red.on_default().bold();
pub(super) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
const COMMAND: Style = AnsiColor::Cyan.on_default();

/// Longer rows of prose are hard to read.
const PROSE_WIDTH: usize = 100;

/// A piece of a row.
pub(super) type RowPiece<'a> = (Style, &'a str);

pub(super) struct Page {
    pub(super) text: String,
    pub(super) width: usize,
    colour: bool,
    /// The rows that the text takes on a terminal, which folds wide ones.
    pub(super) height: usize,
}

impl Page {
    pub(super) fn new(width: usize, colour: bool) -> Self {
        Self { text: String::new(), width, colour, height: 0 }
    }

    /// Adds one row, however wide.
    pub(super) fn row(&mut self, pieces: &[RowPiece]) {
        for &(style, text) in pieces.iter().filter(|(_, text)| !text.is_empty()) {
            let style = if self.colour { style } else { NORMAL };
            self.text += &format!("{style}{}{style:#}", plain::line(text));
        }
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        let columns: usize = pieces.iter().map(|(_, text)| wrap::width(text)).sum();
        self.height += columns.div_ceil(self.width).max(1);
    }

    /// Adds `lead`, then `text` wrapped so that its rows line up after `lead`.
    pub(super) fn hanging(&mut self, lead: &[RowPiece], (style, text): RowPiece) {
        self.marked(lead, (NORMAL, ""), (style, text));
    }

    /// Like [`Page::hanging`], with a `mark` in its own style before the text.
    pub(super) fn marked(&mut self, lead: &[RowPiece], mark: RowPiece, (style, text): RowPiece) {
        let indent = " ".repeat(lead.iter().map(|(_, text)| wrap::width(text)).sum());
        let columns = self.width.min(PROSE_WIDTH).saturating_sub(indent.len());
        let text = format!("{}{}", mark.1, plain::line(text));
        let mut pieces = lead.to_vec();
        for row in wrap::rows(&text, columns, 0..0) {
            let mark_end = mark.1.len().clamp(row.start, row.end);
            pieces
                .extend([(mark.0, &text[row.start..mark_end]), (style, &text[mark_end..row.end])]);
            self.row(&pieces);
            pieces = vec![(NORMAL, indent.as_str())];
        }
    }

    /// Adds a command, never broken, so that it can be copied. One that is too wide for its
    /// `indent` moves left if it then fits; otherwise the terminal folds it.
    pub(super) fn command(&mut self, indent: usize, command: &str) {
        for line in plain::lines(command) {
            let room = self.width.checked_sub(wrap::width(&line));
            let indent = room.map_or(indent, |room| room.min(indent));
            self.row(&[(NORMAL, &" ".repeat(indent)), (COMMAND, &line)]);
        }
    }
}
