//! Draws a message from the log, with its telling part underlined.

use std::ops::Range;

use ariadne::{Config, IndexType, Label, ReportKind, Source};

use super::{
    page::{ALARM, FAINT, NORMAL, Page},
    wrap,
};
use crate::{render::plain, report::Evidence};

/// A long telling part may stretch a snippet to this many rows.
const MAX_MARKED_ROWS: usize = 5;

/// A message from the log, and what to write around it.
pub(super) struct Snippet<'a> {
    /// The input's name.
    pub(super) source: &'a str,
    pub(super) evidence: &'a Evidence,
    /// What the arrow says. With none, nothing is drawn under the message.
    pub(super) label: Option<&'a str>,
    /// What follows the frame's last corner.
    pub(super) caption: &'a str,
    /// A longer message is cut to this many rows around its telling part.
    pub(super) max_rows: usize,
}

impl Snippet<'_> {
    pub(super) fn draw(&self, page: &mut Page) {
        let number = self.evidence.line.to_string();
        let blank = " ".repeat(number.len());
        let mut gutter = format!(" {number} │ ");
        let columns = page.width.saturating_sub(wrap::width(&gutter));

        let source = self.evidence.source.as_deref().or(self.evidence.post.as_deref());
        let source = plain::line(source.unwrap_or(self.source));
        let source = wrap::clip_start(&source, columns.saturating_sub(number.len() + 5));
        page.row(&[(FAINT, &format!(" {blank} ╭─[ {source}:{number} ]"))]);

        let rows = window(self.evidence, columns, self.max_rows);
        // Underlining row after row would single out nothing, and be hard to read.
        let underline =
            self.label.is_some() && rows.iter().filter(|row| !row.marked.is_empty()).count() <= 2;
        for (index, SnippetRow { text, marked }) in rows.iter().enumerate() {
            let (before, telling) = (&text[..marked.start], &text[marked.clone()]);
            let after = &text[marked.end..];
            page.row(&[(FAINT, &gutter), (NORMAL, before), (ALARM, telling), (NORMAL, after)]);
            gutter = format!(" {blank} │ ");
            if underline {
                // An arrow would split the message, so only its last row gets one.
                let label = self.label.filter(|_| index + 1 == rows.len());
                for pointer in pointers(text, marked.clone(), label, columns) {
                    page.row(&[(FAINT, &gutter), (ALARM, &pointer)]);
                }
            }
        }
        let corner = "─".repeat(number.len() + 2);
        page.row(&[(FAINT, &format!("{corner}╯ {}", wrap::clip(self.caption, columns)))]);
    }
}

/// A row of a message, and the bytes of it to underline.
struct SnippetRow {
    text: String,
    marked: Range<usize>,
}

/// The message's rows around its telling part, with an ellipsis where more was left out.
fn window(evidence: &Evidence, columns: usize, max_rows: usize) -> Vec<SnippetRow> {
    let (text, span) = safe_message(evidence);
    let mut rows = wrap::rows(&text, columns, span.clone());
    if rows.len() > max_rows {
        rows = wrap::rows(&text, columns.saturating_sub(2), span.clone());
    }
    let first_marked = rows.iter().position(|row| row.end > span.start).unwrap_or(0);
    let after_marked = rows.iter().rposition(|row| row.start < span.end).map_or(0, |row| row + 1);
    // The end of the telling part is always shown: wrapped errors have their cause last.
    let end = first_marked.saturating_add(max_rows).max(after_marked).min(rows.len());
    let marked_rows = after_marked.saturating_sub(first_marked);
    let first = end.saturating_sub(max_rows.max(marked_rows.min(MAX_MARKED_ROWS)));
    (first..end)
        .map(|index| {
            let row = rows[index].clone();
            let opening = if index == first && first > 0 { "…" } else { "" };
            let closing = if index + 1 == end && end < rows.len() { "…" } else { "" };
            let place =
                |offset: usize| offset.clamp(row.start, row.end) - row.start + opening.len();
            let marked = place(span.start)..place(span.end);
            SnippetRow { text: format!("{opening}{}{closing}", &text[row]), marked }
        })
        .collect()
}

/// The message made safe, and its span in bytes. Each side of the span is cleaned apart, so that
/// dropping a character does not shift it.
fn safe_message(evidence: &Evidence) -> (String, Range<usize>) {
    let text = &evidence.text;
    let byte = |chars| text.char_indices().nth(chars).map_or(text.len(), |(offset, _)| offset);
    let start = byte(evidence.span.0);
    let end = byte(evidence.span.1).max(start);
    let [before, telling, after] =
        [&text[..start], &text[start..end], &text[end..]].map(plain::line);
    (format!("{before}{telling}{after}"), before.len()..before.len() + telling.len())
}

/// ariadne's underline for `marked`, and its arrow if there is a label and room for it.
///
/// Its frame is not used: it numbers lines and columns from the start of the text that it is given,
/// and a report holds only the one message.
fn pointers(row: &str, marked: Range<usize>, label: Option<&str>, columns: usize) -> Vec<String> {
    if marked.is_empty() {
        return Vec::new();
    }
    let mut drawing = Vec::new();
    let drawn = ariadne::Report::build(ReportKind::Error, marked.clone())
        .with_config(Config::new().with_color(false).with_index_type(IndexType::Byte))
        .with_label(Label::new(marked).with_message(""))
        .finish()
        .write(Source::from(row), &mut drawing);
    let drawing = String::from_utf8_lossy(&drawing);
    let mut under_row = drawing.lines().filter_map(|line| Some(line.split_once("│ ")?.1)).skip(1);
    let (Ok(()), Some(underline), Some(arrow)) = (drawn, under_row.next(), under_row.next()) else {
        return Vec::new();
    };
    let arrow = label.map(|label| format!("{}── {label}", arrow.trim_end_matches(['─', ' '])));
    match arrow.filter(|arrow| wrap::width(arrow) <= columns) {
        Some(arrow) => vec![underline.trim_end().to_owned(), arrow],
        None => vec![underline.trim_end().replace('┬', "─")],
    }
}
