//! Lines to events, for the events that take more than one line to read.

use super::{
    ansible::{
        document,
        result::{self, OpenResult},
    },
    joined,
    kubekey::{self, v4},
    line::{self, Said, kind},
};
use crate::{
    event::{Event, Kind, Own},
    input::Line,
};

#[derive(Default)]
pub(crate) struct Parser {
    result: OpenResult,
    document: document::Document,
    /// Whether `[host]: …` is an entry of KubeKey v4's closing error.
    in_v4_closing: bool,
    /// Whether a timestamp with no role is a step of KubeKey v4.
    in_v4_playbook: bool,
}

impl Parser {
    /// Takes a line from inside the result of a task that went well. It says nothing, and half of
    /// a verbose log is such lines.
    #[inline]
    pub(crate) fn passes_over(&mut self, line: Line) -> bool {
        self.result.is_of_success() && {
            let text = line.text.trim_ascii_start();
            let margin = line.text.len() - text.len();
            !document::opens_document(text) && self.result.takes_plainly(line, margin, &mut |_| {})
        }
    }

    pub(crate) fn push(&mut self, mut line: Line, sink: &mut impl FnMut(Event)) {
        if line.text.len() >= joined::SHORTEST && !self.result.is_open() && !self.document.is_open()
        {
            while let Some((first, rest)) = joined::split(line.text.trim_ascii_start()) {
                self.push_one(Line { text: first, ..line }, sink);
                line = line.suffix(rest);
            }
        }
        self.push_one(line, sink);
    }

    fn push_one(&mut self, indented: Line, sink: &mut impl FnMut(Event)) {
        let line = indented.suffix(indented.text.trim_ascii_start());
        let margin = indented.text.len() - line.text.len();
        if line.text.is_empty()
            || self.push_document(line, sink)
            || self.result.takes_plainly(indented, margin, sink)
        {
            return;
        }
        let (text, reading) = line::read(line.text);
        let is_inner = text.len() < line.text.len();
        if self.result.takes(indented, margin, (!is_inner).then_some(&reading), sink) {
            return;
        }
        match reading {
            Said::Head(head) => self.result.open(indented, &head, sink),
            Said::Event { kind: Kind::Text | Kind::Own(Own::CommandFailed), .. }
                if result::is_fragment(line.text) =>
            {
                self.result.open_fragment(line);
            }
            Said::Event { time, kind } => self.emit(Event { line, time, kind }, sink),
        }
    }

    pub(crate) fn finish(mut self, sink: &mut impl FnMut(Event)) {
        self.result.close(sink);
    }

    fn emit(&mut self, mut event: Event, sink: &mut impl FnMut(Event)) {
        match (event.kind, event.time) {
            (Kind::Own(Own::Closing { module: Some(_), .. }), _) => {
                return emit_with_entries(event, "failed: [", sink);
            }
            (Kind::Own(Own::Closing { task: Some(_), .. }), _) => {
                self.in_v4_closing = true;
                return emit_with_entries(event, " [", sink);
            }
            (Kind::Text | Kind::Own(Own::CommandFailed), _) if self.in_v4_closing => {
                event.kind = v4::host_entry(event.line.text, true).unwrap_or(event.kind);
            }
            (Kind::Start { .. }, time) => {
                (self.in_v4_playbook, self.in_v4_closing) = (time.is_some(), false)
            }
            (Kind::Progress { tool }, Some(time)) if self.in_v4_playbook => {
                let name =
                    event.line.text.split_once(time).map_or("", |(_, name)| name.trim_ascii());
                event.kind = Kind::Step { tool, within: None, name };
            }
            (Kind::Own(Own::Record { .. }), _) => self.in_v4_playbook = false,
            (Kind::Step { .. } | Kind::Break | Kind::Command { prompted: true, .. }, _) => {
                self.in_v4_closing = false
            }
            _ => {}
        }
        sink(event);
    }

    fn push_document(&mut self, line: Line, sink: &mut impl FnMut(Event)) -> bool {
        if document::opens_document(line.text) && !self.document.is_open() {
            self.result.close(sink);
        } else if !self.document.is_open() {
            return false;
        } else if matches!(kind(line.text), Kind::Break | Kind::Command { prompted: true, .. }) {
            self.document = document::Document::default();
            return false;
        }
        self.document.push(line, &mut |kind| sink(Event { line, time: None, kind }));
        true
    }
}

/// Emits a closing error, and the hosts' entries that a paste has joined to its line.
fn emit_with_entries(closing: Event, opening: &str, sink: &mut impl FnMut(Event)) {
    let text = closing.line.text;
    let mut current = closing;
    let mut start = 0;
    for (at, _) in text.match_indices(opening) {
        let at = at + opening.len() - opening.trim_ascii_start().len();
        // Only the start is read, which keeps the time linear.
        let rest = &text[at..text.floor_char_boundary(at + 256)];
        if let Some(kind @ Kind::Fatal { .. }) =
            kubekey::untimed(rest).or_else(|| v4::host_entry(rest, true))
        {
            sink(Event {
                line: Line { text: text[start..at].trim_ascii_end(), ..current.line },
                ..current
            });
            (current, start) =
                (Event { line: closing.line.suffix(&text[at..]), time: None, kind }, at);
        }
    }
    sink(current);
}
