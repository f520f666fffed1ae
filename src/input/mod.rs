//! Bytes to clean lines, each with its place in the input as given.
//!
//! Every stage looks ahead by a fixed amount of input, never to the end of a chunk, so any split of
//! the same bytes gives the same lines.

mod decode;
pub(crate) mod encoding;
mod envelope;
pub(crate) mod html;
mod markdown;
pub(crate) mod packing;
mod prefix;
mod shape;
mod terminal;
#[cfg(test)]
mod tests;
mod transcript;
mod typography;
mod window;
mod wrap;

use std::{borrow::Cow, mem};

pub(crate) use shape::after_shape;
pub(crate) use transcript::Transcript;
pub(crate) use wrap::continues;

use crate::{error::Error, picture::Picture, search};
use decode::Decoder;
use envelope::Envelopes;
use window::Window;

/// Past this many copies in a row, a line adds nothing and is not read again.
const MOST_REPEATS: u32 = 64;

/// Where a piece of text starts in the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    /// Counted from 1.
    pub(crate) line: u64,
    /// The width at which a terminal broke this text into lines, or 0.
    wrap: u32,
    column: u32,
}

impl Position {
    pub(crate) fn line(line: u64) -> Self {
        Self { line, wrap: 0, column: 0 }
    }

    /// The place `bytes` further along the same text.
    pub(crate) fn advanced(self, bytes: usize) -> Self {
        if self.wrap == 0 {
            return self;
        }
        let (column, wrap) = (u64::from(self.column) + bytes as u64, u64::from(self.wrap));
        Self { line: self.line + column / wrap, column: (column % wrap) as u32, ..self }
    }
}

/// One line as its program printed it. It is never blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) at: Position,
    pub(crate) text: &'a str,
}

impl<'a> Line<'a> {
    /// The end of this line that `rest` is.
    pub(crate) fn suffix(self, rest: &'a str) -> Self {
        Self { at: self.at.advanced(self.text.len() - rest.len()), text: rest }
    }
}

/// Whose line some text is the start of. The later in this list, the surer it is that a line starts there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Opening {
    Unknown,
    /// A journal's line or a dated record. Its time or host could also be a recorder's.
    Service,
    /// An error, a command, or a record that has its own mark, such as klog's.
    Program,
    Installer,
}

/// Tells how an unindented text opens. The caller knows the dialects, so that this module need not.
pub(crate) type Opens = fn(&str) -> Opening;

/// Turns pushed bytes into clean lines. The sink also gets the host that a line's prefix named.
pub(crate) struct Reader {
    decoder: Decoder,
    envelopes: Envelopes,
    cleaner: Cleaner,
}

impl Reader {
    pub(crate) fn new(opens: Opens) -> Self {
        let cleaner = Cleaner {
            html: html::Stripper::default(),
            window: Window::new(opens),
            previous_length: 0,
            repeated: String::new(),
            repeats: 0,
        };
        Self { decoder: Decoder::default(), envelopes: Envelopes::default(), cleaner }
    }

    pub(crate) fn push(
        &mut self,
        chunk: &[u8],
        sink: &mut impl FnMut(Line, Option<&str>),
    ) -> Result<(), Error> {
        let mut clean = |number, text: &str| self.cleaner.push(number, text, sink);
        self.decoder.push(chunk, &mut |number, text| self.envelopes.push(number, text, &mut clean))
    }

    /// Returns the picture, if the input was recognised text.
    pub(crate) fn finish(
        mut self,
        sink: &mut impl FnMut(Line, Option<&str>),
    ) -> Result<Option<Picture>, Error> {
        let mut clean = |number, text: &str| self.cleaner.push(number, text, sink);
        let picture = self
            .decoder
            .finish(&mut |number, text| self.envelopes.push(number, text, &mut clean))?;
        self.envelopes.finish(&mut clean);
        self.cleaner.window.finish(sink);
        Ok(picture)
    }
}

/// The whole input as text: unpacked and decoded, with LF after each line, and otherwise as it was.
///
/// It prepares a file's bytes for [`redact`](crate::redact), and fails as [`analyze`](crate::analyze) does.
pub fn decode(input: &[u8]) -> Result<String, Error> {
    let mut text = String::with_capacity(input.len());
    let mut sink = |_, line: &str| text.extend([line, "\n"]);
    let mut decoder = Decoder::default();
    decoder.push(input, &mut sink)?;
    decoder.finish(&mut sink)?;
    Ok(text)
}

/// Text that was escaped inside a line, cleaned as a line of its own would have been.
pub(crate) fn as_shown(text: &str) -> Cow<'_, str> {
    if is_plain(text) {
        return Cow::Borrowed(text);
    }
    match terminal::shown(text) {
        Cow::Borrowed(shown) => typography::undo(shown),
        Cow::Owned(shown) => Cow::Owned(typography::undo(&shown).into_owned()),
    }
}

/// One quick pass tells that most lines have no codes, tags or typography to undo.
fn is_plain(text: &str) -> bool {
    !search::any_pair(text, |byte, next| {
        let is_printable = byte.wrapping_sub(b' ') <= b'~' - b' ';
        !is_printable | (byte == b'<') | terminal::may_end_code(byte, next)
    })
}

struct Cleaner {
    html: html::Stripper,
    window: Window,
    previous_length: usize,
    /// A line is copied here only if it is as long as the one before, which few are.
    repeated: String,
    repeats: u32,
}

impl Cleaner {
    fn push(&mut self, number: u64, raw: &str, sink: &mut impl FnMut(Line, Option<&str>)) {
        if self.is_endless_repeat(raw) {
            return;
        }
        let raw = raw.trim_end_matches('\r');
        if !self.html.is_in_html() && is_plain(raw) {
            return self.window.push(number, markdown::unquoted(raw), true, sink);
        }
        let shown = terminal::shown(raw);
        let mut push = |text: &str| {
            let typed = typography::undo(text);
            self.window.push(number, markdown::unquoted(&typed), false, sink);
        };
        match self.html.strip(&shown) {
            Cow::Borrowed(text) => push(text),
            // An entity can stand for a control character.
            Cow::Owned(text) => text.split('\n').for_each(|line| push(&terminal::shown(line))),
        }
    }

    fn is_endless_repeat(&mut self, raw: &str) -> bool {
        if mem::replace(&mut self.previous_length, raw.len()) != raw.len() {
            self.repeats = 0;
        } else if self.repeats > 0 && raw == self.repeated {
            self.repeats = self.repeats.saturating_add(1);
        } else {
            self.repeats = 1;
            raw.clone_into(&mut self.repeated);
        }
        self.repeats > MOST_REPEATS
    }
}
