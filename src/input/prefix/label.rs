//! Any other text before a line: a name, a counter, a step. Only the lines around show it to be a prefix.

use super::{
    REACH,
    evident::{after_gap, after_source},
    time::after_time,
};
use crate::{
    input::{
        Opening, Opens,
        shape::{after_like, begin_with_like_words, first_word, is_host_or_unit},
    },
    search,
};

const LONGEST: usize = 160;
const MOST_WORDS: usize = 10;
/// A label can touch the line if it ends in one of these.
const CLOSERS: [char; 6] = [':', '|', '│', ']', ')', '>'];
/// Text with one of these words says something about the line, so is a part of it.
const VERDICTS: [&str; 8] = ["err", "warn", "info", "debug", "fatal", "fail", "panic", "unable"];

/// A prefix that has been seen, and is removed wherever else it stands.
pub(super) struct Label {
    pub(super) model: String,
    /// How the line opened that showed it. A journal's prefix passes for a service's own.
    pub(super) hides: Opening,
}

/// How much some text looks like a recorder's.
#[derive(Clone, Copy, PartialEq)]
enum Look {
    /// Words with no mark at their end.
    Words,
    /// `master:` or a number, as also in `bash: …` and in a listing.
    Doubtful,
    /// `node1:`, `[build]`, `web |`, `12⇥`.
    Marked,
}

/// A line's start that may be a label, and what speaks for it.
struct PossibleLabel<'a> {
    text: &'a str,
    rest: &'a str,
    is_indented: bool,
    /// How many of the lines around start alike, and whether they all do.
    shared: usize,
    is_on_all: bool,
    /// Whether one of them goes on differently, as a program's own messages seldom do.
    parts: bool,
}

impl Label {
    /// The shortest start of `line` that it and the lines `around` show to be a label.
    pub(super) fn find(line: &str, around: &[&str], opens: Opens) -> Option<Self> {
        let text = line.trim_ascii_start();
        let is_between = |start, end| text.starts_with(start) && text.ends_with(end);
        // A table's row and a file's heading start as a label would.
        if !may_start_label(text, around) || is_between("|", "|") || is_between("==> ", " <==") {
            return None;
        }
        let hides = opens(text);
        let model = match hides {
            Opening::Unknown => {
                let is_indented = text.len() < line.len();
                let candidates =
                    ends(text).map(|end| PossibleLabel::new(text, end, is_indented, around));
                let mut short = candidates.take_while(|it| it.shared > 0 || it.words() <= 3);
                short.find(|candidate| candidate.is_label(opens))?.text
            }
            // A journal's prefix is a recorder's once an installer speaks behind it.
            Opening::Service => {
                let (sender, message) = search::split_once(text, ": ")?;
                let is_installer = opening_past_time(message, opens) == Opening::Installer;
                text.get(..=sender.len()).filter(|model| is_installer && model.len() <= LONGEST)?
            }
            Opening::Program | Opening::Installer => return None,
        };
        Some(Self { model: model.to_owned(), hides })
    }

    /// What follows this label in `line`.
    pub(super) fn strip<'a>(&self, line: &'a str) -> Option<&'a str> {
        after_label(line, &self.model)
    }
}

/// The host in `node1:`, `==> node1:`, `10.0.0.1:22` or `… node1 bash:`.
pub(super) fn host(label: &str) -> Option<&str> {
    let mut words = label.split_ascii_whitespace().rev();
    let (last, before) = (words.next()?, words.next());
    let (name, port) = last.split_once(':')?;
    let is_address = name.parse::<std::net::Ipv4Addr>().is_ok();
    let host = before.filter(|word| *word != "==>").unwrap_or(name);
    let is_host = is_host_or_unit(host) && host.contains(|c: char| c.is_ascii_alphabetic());
    (is_address || (is_host && port.is_empty() && !name.ends_with(')'))).then_some(host)
}

impl<'a> PossibleLabel<'a> {
    fn new(line: &'a str, end: usize, is_indented: bool, around: &[&str]) -> Self {
        let (text, rest) = line.split_at(end);
        let (mut shared, mut parts) = (0, false);
        for other in around.iter().filter_map(|other| after_label(other, text)) {
            shared += 1;
            parts = parts || !begin_with_like_words(other, rest);
        }
        let is_on_all = shared > 0 && shared == around.len();
        Self { text, rest, is_indented, shared, is_on_all, parts }
    }

    /// The less it looks like a label, the more the lines must agree, and the better known the rest must be.
    fn is_label(&self, opens: Opens) -> bool {
        let Self { shared, is_on_all, parts, .. } = *self;
        let look = self.look();
        if look == Look::Words && !(is_on_all && shared > 2 && parts) {
            return false;
        }
        if look == Look::Doubtful && shared == 0 {
            return false;
        }
        let is_alone = self.words() == 1 && self.is_apart();
        let opening = opening_past_time(self.rest, opens);
        let is_shown = match (look, opening) {
            (Look::Marked, Opening::Installer) => {
                shared > 0 || self.words() < 3 || self.text.ends_with(']')
            }
            (Look::Doubtful, Opening::Installer) => true,
            (Look::Words, Opening::Installer) => self.text.starts_with(char::is_alphanumeric),
            (Look::Marked, Opening::Program | Opening::Service) => {
                parts || is_on_all || is_alone || self.is_name_or_counter()
            }
            (Look::Marked, Opening::Unknown) if self.is_name_or_counter() => {
                parts || self.is_timed()
            }
            (Look::Marked, Opening::Unknown) => {
                parts && shared == 2 * REACH && self.text.ends_with(CLOSERS) && self.is_apart()
            }
            (Look::Doubtful, Opening::Program | Opening::Service) if shared > 3 => parts,
            (Look::Doubtful, _) => {
                parts && is_on_all && self.is_indented && self.text.ends_with(':')
            }
            (Look::Words, _) => false,
        };
        is_shown && (!self.has_verdict() || (opening == Opening::Installer && is_on_all && parts))
    }

    fn is_timed(&self) -> bool {
        after_time(self.rest.trim_ascii_start()).is_some()
    }

    fn is_apart(&self) -> bool {
        self.rest.starts_with([' ', '\t'])
    }

    fn look(&self) -> Look {
        let has_digit = |word: &str| word.bytes().any(|byte| byte.is_ascii_digit());
        let is_number = self.text.bytes().all(|byte| byte.is_ascii_digit());
        let is_one_word = |name: &str| {
            name.chars().all(char::is_alphanumeric) && name.ends_with(char::is_alphabetic)
        };
        match self.text.strip_suffix(':') {
            _ if self.rest.starts_with('\t') => Look::Marked,
            // `sha256sum:` is a program. A host has its number at the end, or more than one part.
            Some(name) if is_one_word(name) => Look::Doubtful,
            Some(name) if has_digit(name) || name.ends_with(CLOSERS) => Look::Marked,
            Some(name) if name.starts_with("==> ") => Look::Marked,
            Some(_) => Look::Doubtful,
            None if is_number => Look::Doubtful,
            None if self.text.ends_with(CLOSERS) => Look::Marked,
            None if self.text.rsplit(' ').take(2).any(has_digit) => Look::Marked,
            None => Look::Words,
        }
    }

    /// `node1:`, `==> web:`, `web  |`, `12:` or `12⇥`, which need no known line after them.
    fn is_name_or_counter(&self) -> bool {
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        match (self.text.strip_suffix(':'), self.text.strip_suffix(['|', '│'])) {
            (Some(name), _) if self.rest.starts_with(' ') => match name.strip_prefix("==> ") {
                Some(name) => is_host_or_unit(name),
                None => is_host_or_unit(name) && name.ends_with(char::is_numeric) && self.is_on_all,
            },
            (Some(name), _) => {
                is_number(name) && self.is_on_all && !self.rest.starts_with(char::is_numeric)
            }
            (_, Some(name)) => {
                name.ends_with(' ')
                    && is_host_or_unit(name.trim_ascii_end())
                    && !self.rest.contains(" | ")
            }
            _ => is_number(self.text) && self.rest.starts_with('\t'),
        }
    }

    fn has_verdict(&self) -> bool {
        let text = self.text.to_ascii_lowercase();
        let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
        words.any(|word| VERDICTS.iter().any(|verdict| word.starts_with(verdict)))
    }

    fn words(&self) -> usize {
        self.text.split_ascii_whitespace().count()
    }
}

/// A line around begins alike, or the first word has a mark. This spares parsing most other lines.
fn may_start_label(text: &str, around: &[&str]) -> bool {
    let word = first_word(text);
    let is_mark = |byte: u8| byte.is_ascii_digit() || b"[(=".contains(&byte);
    let is_shared = |other: &&str| after_like(other.trim_ascii_start(), word).is_some();
    !word.starts_with(['"', '{', '}', '-', '*'])
        && (word.bytes().any(is_mark) || around.iter().any(is_shared))
}

fn opening_past_time(text: &str, opens: Opens) -> Opening {
    let text = text.trim_ascii_start();
    let timed = after_time(text).map(|rest| after_source(rest).unwrap_or(rest).trim_ascii_start());
    opens(text).max(timed.map_or(Opening::Unknown, opens))
}

/// The places where a label could end: after a word or a closer, and before any quotation.
fn ends(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let is_end = move |&at: &usize| {
        !bytes[at - 1].is_ascii_whitespace()
            && (bytes[at].is_ascii_whitespace()
                || (CLOSERS.contains(&char::from(bytes[at - 1]))
                    && !CLOSERS.contains(&char::from(bytes[at]))))
    };
    let is_list_item = matches!(bytes, [b'-' | b'*' | b'#' | b'+' | b'$', b' ', ..]);
    let length = bytes.iter().take(LONGEST).take_while(|byte| !b"\"'`{".contains(byte)).count();
    let length = if is_list_item { 0 } else { length };
    (1..bytes.len().min(length + 1)).filter(is_end).take(2 * MOST_WORDS)
}

fn after_label<'a>(line: &'a str, model: &str) -> Option<&'a str> {
    let rest = after_like(line.trim_ascii_start(), model)?;
    let may_touch = model.ends_with(CLOSERS);
    // After grep's `12:`, a space is the line's own.
    let is_glued = model.strip_suffix(':').is_some_and(|name| name.parse::<u64>().is_ok());
    if is_glued { Some(rest) } else { after_gap(rest).or(may_touch.then_some(rest)) }
}
