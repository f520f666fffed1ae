//! Secrets that a regular expression finds, as in a sentence.

use std::{ops::Range, sync::OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::{
    assignment::Awaited,
    looks,
    value::{self, REACH},
};

/// How far from a match a password is looked for, in bytes.
const NEARBY: usize = 64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SecretPhrase {
    /// If there are any, the line must hold one of these, or the pattern is not even compiled.
    #[serde(default)]
    with: Vec<String>,
    /// The value follows the match, or is its group `secret`.
    pattern: String,
    value: AcceptedValues,
    #[serde(skip)]
    regex: OnceLock<Regex>,
}

/// Which values count.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum AcceptedValues {
    /// Any argument but a flag.
    Word,
    /// Any word that does not start a sentence.
    Password,
    /// A quoted word, or one that someone made up.
    Chosen,
    /// Something generated.
    Token,
    /// Each word around the match that can hardly be anything but a password.
    Nearby,
    /// A made-up word alone on the next line.
    NextLine,
}

impl SecretPhrase {
    /// Adds the secrets in `line` to `found`, and returns what it announces for the next.
    pub(super) fn read<'a>(&self, line: &'a str, found: &mut Vec<&'a str>) -> Option<Awaited> {
        if !self.with.is_empty() && !self.with.iter().any(|literal| line.contains(literal)) {
            return None;
        }
        for groups in self.regex().captures_iter(line.as_bytes()) {
            let whole = groups.get_match().range();
            let group = groups.name("secret").map(|group| group.range());
            match self.value {
                AcceptedValues::NextLine => return Some(Awaited::Chosen),
                AcceptedValues::Nearby => found.extend(nearby(line, whole)),
                value => found.extend(match group {
                    Some(group) => line.get(group).filter(|secret| value.allows(secret)),
                    None => line.get(whole.end..).and_then(|rest| value.at_start_of(rest)),
                }),
            }
        }
        None
    }

    /// Without Unicode classes a pattern compiles several times faster.
    pub(super) fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            let regex = RegexBuilder::new(&self.pattern).unicode(false).build();
            regex.expect("a test has compiled each built-in pattern")
        })
    }
}

impl AcceptedValues {
    fn allows(self, secret: &str) -> bool {
        match self {
            Self::Chosen => looks::chosen(secret),
            Self::Token => looks::random(secret),
            _ => !secret.starts_with('-') && !looks::like_a_location(secret),
        }
    }

    fn at_start_of(self, text: &str) -> Option<&str> {
        let text = value::head(text, REACH);
        if self == Self::Word {
            return Some(value::any(text)).filter(|word| self.allows(word));
        }
        if let Some(quoted) = value::quoted(text) {
            let is_plain_word =
                quoted.len() >= 4 && quoted.bytes().all(|b| b.is_ascii_alphabetic());
            let counts = self.allows(quoted) || is_plain_word && !text.starts_with('`');
            return Some(quoted).filter(|_| counts && quoted.is_ascii());
        }
        let word = value::in_prose(text);
        let goes_on = text[word.len()..].trim_start().starts_with(char::is_alphabetic);
        let is_prose = word.len() < 4 || word.ends_with(':') || (goes_on && !looks::chosen(word));
        Some(word).filter(|word| self.allows(word) && !is_prose)
    }
}

fn nearby(line: &str, around: Range<usize>) -> impl Iterator<Item = &str> {
    let is_gap = |character: char| !character.is_ascii_graphic();
    let start = line.floor_char_boundary(around.start.saturating_sub(NEARBY));
    let end = line.floor_char_boundary(around.end + NEARBY);
    let mut words = line[start..end].split(is_gap);
    // A word that the window cuts is left whole.
    if start > 0 {
        words.next();
    }
    if end < line.len() {
        words.next_back();
    }
    let bare = |word| str::trim_matches(word, ['"', '\'', '`', '(', ')', ',', '.', ';', '?', '*']);
    words.map(bare).filter(|word| looks::strong(word))
}
