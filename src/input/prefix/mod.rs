//! Removes what a recorder put before each line: a terminal, a CI service, a journal, a provisioner.
//!
//! The rule: fields come off the start of a line until a program's own line opens there. A time or
//! a frame is a field on the face of it. Any other text is one if the lines around share it, or a
//! known line follows it.

mod evident;
mod label;
mod time;

use super::{
    Opening, Opens,
    shape::{after_like, begin_with_like_words},
    window::InputRow,
};
use label::Label;

/// How many lines on each side of a line are compared with it.
const REACH: usize = 3;
/// Recorders nest, as when Jenkins runs Vagrant.
const MOST_LAYERS: usize = 4;
const MOST_FIELDS: usize = 8;
const MOST_LABELS: usize = u32::BITS as usize;
/// Past this many lines, and until the last window, one line of `STRIDE` is studied in full.
const STUDIED_LINES: usize = 1024;
const STRIDE: usize = 37;

pub(super) struct Prefixes {
    opens: Opens,
    /// The labels found in this window, or used in the one before.
    labels: Vec<Label>,
    lines: usize,
}

pub(super) fn starts_with_time(text: &str) -> bool {
    time::after_time(text).is_some()
}

impl Prefixes {
    pub(super) fn new(opens: Opens) -> Self {
        Self { opens, labels: Vec::new(), lines: 0 }
    }

    pub(super) fn remove(&mut self, text: &str, rows: &mut [InputRow], is_last: bool) {
        let stride = if self.lines < STUDIED_LINES || is_last { 1 } else { STRIDE };
        self.lines = self.lines.saturating_add(rows.len());
        // For each row, a bit for each label that it has lost. The same text again is the line's own.
        let mut lost = vec![0; rows.len()];
        self.remove_evident(text, rows, stride);
        for _ in 0..MOST_LAYERS {
            if !self.remove_labels(text, rows, &mut lost) {
                self.find_labels(text, rows, stride);
                if !self.remove_labels(text, rows, &mut lost) {
                    break;
                }
            }
            self.remove_evident(text, rows, stride);
        }
        let used = lost.iter().fold(0, |used, lost| used | lost);
        let mut bits = (0..).map(|index| used >> index & 1 == 1);
        self.labels.retain(|_| bits.next() == Some(true));
    }

    fn remove_evident(&self, text: &str, rows: &mut [InputRow], stride: usize) {
        // The row above, if it lost a field.
        let mut above = None;
        // Where the last journal lines named their hosts and units, which spares parsing the next ones.
        let mut services: [Option<(usize, &str)>; 2] = [None; 2];
        let mut next_studied = 0;
        for at in 0..rows.len() {
            let earlier = above.take();
            let is_studied = earlier.is_some() || at == next_studied;
            if at == next_studied {
                next_studied += stride;
            }
            let bytes = text.as_bytes()[rows[at].span.clone()].trim_ascii_start();
            if !is_studied && !may_start_field(bytes) {
                continue;
            }
            let line = rows[at].text(text).trim_ascii_start();
            let is_same_service = |(column, sender): (usize, &str)| {
                line.get(column..).is_some_and(|rest| rest.starts_with(sender))
            };
            if services.into_iter().flatten().any(is_same_service) {
                continue;
            }
            let below = rows.get(at + 1).map(|row| row.text(text).trim_ascii_start());
            if let Some((rest, host)) = self.after_fields(line, [earlier, below]) {
                above = Some(line);
                keep(&mut rows[at], text, rest, host);
            } else if let Some(rest) = time::after_time(line)
                && let Some((_, message)) = evident::sender(rest)
            {
                let sender = &rest[..rest.len() - message.len()];
                services = [Some((line.len() - rest.len(), sender)), services[0]];
            }
        }
    }

    /// What follows the evident fields that `line` starts with, and the host in them.
    fn after_fields<'a>(
        &self,
        line: &'a str,
        around: [Option<&str>; 2],
    ) -> Option<(&'a str, Option<&'a str>)> {
        let (mut left, mut host, mut is_timed) = (None, None, false);
        for _ in 0..MOST_FIELDS {
            let start = left.unwrap_or(line).trim_ascii_start();
            if let Some(rest) = time::after_time(start) {
                if self.is_own_time(start, rest, if is_timed { [None; 2] } else { around }) {
                    break;
                }
                (left, is_timed) = (Some(rest), true);
            } else if let Some(rest) = evident::inside_frame(start)
                .or_else(|| evident::after_tag(start))
                .or_else(|| is_timed.then(|| evident::after_source(start))?)
                .or_else(|| evident::after_columns(start))
            {
                left = Some(rest);
            } else if let Some((name, rest)) = evident::sender(start)
                && (is_timed || !name.is_empty())
                && (self.opens)(start) == Opening::Unknown
            {
                (left, host) = (Some(rest), Some(name));
            } else {
                break;
            }
        }
        Some((left?, host))
    }

    /// Whether a service wrote the time before `rest`. A recorder's time can make any line look so,
    /// but then a known line follows it, or the lines `around` have it before no service's words.
    fn is_own_time(&self, line: &str, rest: &str, around: [Option<&str>; 2]) -> bool {
        if evident::after_source(rest).is_some() || (self.opens)(line) != Opening::Service {
            return false;
        }
        let time = line[..line.len() - rest.len()].trim_ascii_end();
        let shows_recorder = |other: &str| {
            after_like(other, time).is_some_and(|after| !begin_with_like_words(after, rest))
                && (self.opens)(other) != Opening::Service
        };
        let is_whole_line = || match (self.opens)(rest.trim_ascii_start()) {
            Opening::Installer => true,
            // `[ERROR]` is as likely a dated record's level.
            Opening::Program => !rest.starts_with('['),
            Opening::Service | Opening::Unknown => false,
        };
        evident::sender(rest).is_some()
            || !(is_whole_line() || around.into_iter().flatten().any(shows_recorder))
    }

    fn find_labels(&mut self, text: &str, rows: &[InputRow], stride: usize) {
        let mut around = Vec::with_capacity(2 * REACH);
        for (at, row) in rows.iter().enumerate().step_by(stride) {
            let line = row.text(text);
            if self.labels.len() == MOST_LABELS
                || self.labels.iter().any(|label| label.strip(line).is_some())
            {
                continue;
            }
            let is_text = |line: &&str| !line.trim_ascii().is_empty() && !line.starts_with("```");
            let before = rows[..at].iter().rev().map(|row| row.text(text));
            let after = rows[at + 1..].iter().map(|row| row.text(text));
            around.clear();
            around.extend(before.take(REACH).take_while(is_text));
            around.extend(after.take(REACH).take_while(is_text));
            self.labels.extend(Label::find(line, &around, self.opens));
        }
    }

    /// Returns whether any row lost a label.
    fn remove_labels(&self, text: &str, rows: &mut [InputRow], lost: &mut [u32]) -> bool {
        let mut has_removed = false;
        for (index, label) in self.labels.iter().enumerate() {
            for (row, lost) in rows.iter_mut().zip(&mut *lost) {
                let line = row.text(text);
                let Some(rest) = label.strip(line).filter(|_| *lost >> index & 1 == 0) else {
                    continue;
                };
                let opening = (self.opens)(line.trim_ascii_start());
                if opening <= label.hides || opening <= (self.opens)(rest.trim_ascii_start()) {
                    keep(row, text, rest, label::host(&line[..line.len() - rest.len()]));
                    *lost |= 1 << index;
                    has_removed = true;
                }
            }
        }
        has_removed
    }
}

/// Whether a time, a frame or a runner's mark may start here. A few bytes rule out most lines.
fn may_start_field(line: &[u8]) -> bool {
    match line {
        // A clock with a zone is a program's own.
        [_, _, b':', _, _, b':', _, _, b' ', b'A'..=b'Z', b'A'..=b'Z', b'T' | b'C', b' ', ..] => {
            false
        }
        [b'[' | b'(', b'0'..=b'9' | b' ' | b'+', ..] | [0xe2, 0x94 | 0x95, ..] => true,
        [b'#', b'#', b'[', ..] => true,
        [b'0'..=b'9', ..]
        | [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', b' ', b' ' | b'0'..=b'9', ..] => true,
        _ => false,
    }
}

/// Narrows a row to `line`. That and `host` are slices of the window's `text`.
fn keep(row: &mut InputRow, text: &str, line: &str, host: Option<&str>) {
    let span_of = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let span = if line.is_empty() { row.span.end..row.span.end } else { span_of(line) };
    row.at = row.at.advanced(span.start - row.span.start);
    row.span = span;
    if let Some(host) = host.filter(|host| !host.is_empty()) {
        row.host = span_of(host);
    }
}
