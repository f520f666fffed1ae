//! Finds the places where a secret may stand, and hands each to its reader.
//!
//! Every reader returns a slice of the text that it was given, within one line. It looks only a
//! fixed way ahead unless it accepts what it reads, or runs once for a line. So a scan is linear.

use std::{ops::Range, ptr};

use nom::Offset;

use super::{
    assignment::{Assigned, Awaited},
    command::{self, Continued},
    looks,
    private_key::{self, KeyBody},
    shape::{ANCHORS, JOIN_TOKENS, SecretForm},
    table::SecretColumn,
    token, wrapped,
};

/// How many shapes may follow one command onto its next line.
const MAX_CONTINUED: usize = 4;

/// What the end of one line says about the next.
#[derive(Clone, Copy)]
enum Carry {
    Value(Awaited),
    PrivateKey(KeyBody),
    Wrapped,
}

/// Scans an input in blocks of whole lines. Where the blocks end makes no difference.
#[derive(Clone, Default)]
pub(super) struct Scanner {
    carry: Option<Carry>,
    commands: Vec<Continued>,
    column: Option<SecretColumn>,
}

impl Scanner {
    /// The secrets in `text`, in order of their start. They may overlap.
    pub(super) fn scan(&mut self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        JOIN_TOKENS.iter().for_each(|token| found.extend(token.find(text)));
        let mut hits = ANCHORS.find(text).into_iter().peekable();
        let mut at = 0;
        while at < text.len() {
            let is_open =
                self.carry.is_some() || !self.commands.is_empty() || self.column.is_some();
            let position = if is_open { Some(at) } else { hits.peek().map(|(hit, _)| hit.start) };
            let Some(position) = position else { break };
            let ScannedLine { text: line, next } = ScannedLine::around(text, at, position);
            let (start, first) = (text.offset(line), found.len());
            at = next;
            self.resume(line, &mut found);
            let mut progress = Progress::default();
            while let Some((hit, shapes)) = hits.next_if(|(hit, _)| hit.start < next) {
                let anchor = hit.start - start..hit.end - start;
                for shape in shapes {
                    self.read(&shape.form, line, anchor.clone(), &mut progress, &mut found);
                }
            }
            let ends_line =
                |secret: &&&str| line.offset(secret) + secret.len() == line.trim_end().len();
            if found[first..].iter().filter(ends_line).any(|it| wrapped::may_go_on(line, it)) {
                self.carry.get_or_insert(Carry::Wrapped);
            }
        }
        let mut spans: Vec<_> = found
            .into_iter()
            .filter(|secret| !looks::like_a_placeholder(secret))
            .map(|secret| text.offset(secret)..text.offset(secret) + secret.len())
            .collect();
        spans.sort_unstable_by_key(|span| (span.start, span.end));
        spans
    }

    /// Reads `line` for what the line before has left open.
    fn resume<'a>(&mut self, line: &'a str, found: &mut Vec<&'a str>) {
        if line.trim().is_empty() {
            return;
        }
        self.commands = self.commands.iter().filter_map(|it| it.read(line, found)).collect();
        self.column = self.column.and_then(|column| column.read(line, found));
        self.carry = match self.carry {
            Some(Carry::PrivateKey(body)) => {
                body.read(private_key::without_log_prefix(line), found).map(Carry::PrivateKey)
            }
            Some(Carry::Value(_)) if line.trim_start().starts_with("```") => self.carry,
            Some(Carry::Value(awaited)) => {
                found.extend(awaited.read(line));
                None
            }
            Some(Carry::Wrapped) => {
                found.extend(wrapped::row(line));
                None
            }
            None => None,
        };
    }

    /// Tries one shape at one anchor.
    fn read<'a>(
        &mut self,
        form: &'static SecretForm,
        line: &'a str,
        anchor: Range<usize>,
        progress: &mut Progress,
        found: &mut Vec<&'a str>,
    ) {
        if anchor.start < progress.read_to {
            return;
        }
        let (before, after) = (&line[..anchor.start], &line[anchor.end..]);
        let secret = match form {
            SecretForm::Name(names) => match names.read(line, anchor) {
                Some(Assigned::Here(secret)) => Some(secret),
                Some(Assigned::NextLine(awaited)) => {
                    return self.carry = Some(Carry::Value(awaited));
                }
                None => None,
            },
            SecretForm::Prefix(prefix) => prefix.read(line, anchor.start),
            SecretForm::Url {} => token::url_password(after),
            SecretForm::Pipe {} => {
                return found.extend(command::piped_password(&line[..anchor.end], after));
            }
            SecretForm::Command(command) => {
                self.commands.extend(command.read(line, anchor, found));
                return self.commands.truncate(MAX_CONTINUED);
            }
            SecretForm::PrivateKey {} => {
                if let Some(body) = private_key::begins(before) {
                    self.carry = body.read(after, found).map(Carry::PrivateKey);
                }
                None
            }
            SecretForm::Phrase(phrase) if progress.is_first_try(form) => {
                return self.carry = self.carry.or(phrase.read(line, found).map(Carry::Value));
            }
            SecretForm::Table(headings) if self.column.is_none() && progress.is_first_try(form) => {
                return self.column = headings.read(line);
            }
            SecretForm::Phrase(_) | SecretForm::Table(_) | SecretForm::JoinToken(_) => None,
        };
        if let Some(secret) = secret {
            progress.read_to = line.offset(secret) + secret.len();
            found.push(secret);
        }
    }
}

/// What has been done on one line.
#[derive(Default)]
struct Progress {
    /// The end of the last value that was read at an anchor. Anchors before it are passed over.
    read_to: usize,
    /// The shapes that have read the whole line.
    tried: Vec<&'static SecretForm>,
}

impl Progress {
    fn is_first_try(&mut self, form: &'static SecretForm) -> bool {
        let is_first = !self.tried.iter().any(|tried| ptr::eq(*tried, form));
        self.tried.extend(is_first.then_some(form));
        is_first
    }
}

struct ScannedLine<'a> {
    /// The line without its end.
    text: &'a str,
    /// Where the next line starts.
    next: usize,
}

impl<'a> ScannedLine<'a> {
    /// The line around `position`, given that a line starts at `floor`.
    fn around(text: &'a str, floor: usize, position: usize) -> Self {
        let bytes = text.as_bytes();
        let start = memchr::memrchr2(b'\n', b'\r', &bytes[floor..position]);
        let end = memchr::memchr2(b'\n', b'\r', &bytes[position..]);
        let end = end.map_or(text.len(), |length| position + length);
        Self { text: &text[start.map_or(floor, |at| floor + at + 1)..end], next: end + 1 }
    }
}
