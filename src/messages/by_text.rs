//! Errors and notices, which are translated last, by their English text, as gettext does.
//!
//! They have no key to go by: the library's errors display in English, and that is released. So do
//! those of clap and the system.

use std::{cmp::Reverse, sync::LazyLock};

use super::{Translation, errors, foreign};
use crate::{report::Language, signature::template::placeholders};

/// The most specific first.
static ERRORS: LazyLock<Vec<&Translation>> = LazyLock::new(|| {
    let mut all = Vec::from_iter(errors::ALL.iter().chain(foreign::ALL));
    all.sort_by_cached_key(|it| Reverse(around_blanks(it.en).join("{}").len()));
    all
});

/// Translates a message such as `FILE: CAUSE`. What the catalogue lacks stays as it is.
pub(crate) fn translate(message: &str, language: Language) -> String {
    match language {
        Language::English => message.to_owned(),
        Language::Chinese => in_chinese(message),
    }
}

fn in_chinese(message: &str) -> String {
    let starts = [0].into_iter().chain(message.match_indices(": ").map(|(at, _)| at + 2));
    let mut translations = starts.filter_map(|start| {
        let (place, rest) = message.split_at(start);
        Some(place.to_owned() + &ERRORS.iter().find_map(|error| error.translate(rest))?)
    });
    translations.next().unwrap_or_else(|| message.to_owned())
}

impl Translation {
    /// The Chinese for `message`, if this fits all of it. A blank may hold another message.
    fn translate(&self, message: &str) -> Option<String> {
        let values = values(self.en, message)?;
        let named: Vec<_> = placeholders(self.en).map(|blank| blank.name).zip(values).collect();
        let mut texts = around_blanks(self.zh).into_iter();
        let mut chinese = texts.next()?.to_owned();
        for (blank, text) in placeholders(self.zh).zip(texts) {
            let (_, value) = named.iter().find(|(name, _)| *name == blank.name)?;
            chinese.extend([&in_chinese(value), text]);
        }
        Some(chinese)
    }
}

/// What stands in each blank of `template`, if it fits all of `message`.
fn values<'a>(template: &str, message: &'a str) -> Option<Vec<&'a str>> {
    let [first, between @ .., last] = &around_blanks(template)[..] else {
        return (template == message).then(Vec::new);
    };
    let mut rest = message.strip_prefix(first)?.strip_suffix(last)?;
    let mut values = Vec::new();
    for text in between {
        let (value, after) = rest.split_once(text)?;
        values.push(value);
        rest = after;
    }
    values.push(rest);
    Some(values)
}

/// The texts before, between and after the blanks.
pub(super) fn around_blanks(template: &str) -> Vec<&str> {
    let (mut texts, mut start) = (Vec::new(), 0);
    for blank in placeholders(template) {
        texts.push(&template[start..blank.span.start]);
        start = blank.span.end;
    }
    texts.push(&template[start..]);
    texts
}
