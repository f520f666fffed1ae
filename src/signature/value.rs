//! The values that advice takes from a case, as `grammars/values/` declares them.

use serde::Deserialize;

use super::{
    Pattern,
    named::Named,
    step::{Translated, When},
};

include!(concat!(env!("OUT_DIR"), "/values.rs"));

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Value {
    /// What the reader is to put in its place. With it, the name in upper case is a blank.
    pub(crate) hint: Option<Translated>,
    /// What it must match to enter a command that changes something.
    pub(crate) allows: Option<Pattern>,
    /// It is the start of a command, as this file writes it, and not a word from the case.
    #[serde(default)]
    pub(crate) is_program: bool,
    /// The first that fits the case gives the value.
    #[serde(default)]
    pub(crate) from: Vec<ValueSource>,
}

/// One way to tell a value.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ValueSource {
    /// The value. Without it, that is the group `value` of `seen` or `typed`.
    pub(crate) is: Option<String>,
    #[serde(default)]
    pub(crate) when: When,
    /// It must match one of the finding's messages, a step, a command line or a topic of the post.
    pub(crate) seen: Option<Pattern>,
    /// It must match one of the poster's own command lines.
    pub(crate) typed: Option<Pattern>,
}

impl Value {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Named::find(&VALUES, name)
    }

    /// The hint for a word of a command, if that word is a blank.
    pub(crate) fn hint_for(word: &str) -> Option<&'static Translated> {
        let is_upper = word.starts_with(|c: char| c.is_ascii_uppercase())
            && !word.bytes().any(|byte| byte.is_ascii_lowercase());
        is_upper.then(|| Self::named(&word.to_ascii_lowercase()))??.hint.as_ref()
    }
}

#[test]
fn every_value_can_be_told_or_asked_for() {
    for file in &VALUES {
        let value = file.parse();
        assert!(value.hint.is_some() || !value.from.is_empty(), "{}", file.name);
        assert!(value.allows.iter().all(|it| it.regex().is_ok()), "{}", file.name);
        for ValueSource { is, seen, typed, .. } in &value.from {
            let mut patterns = seen.iter().chain(typed);
            assert!(patterns.clone().all(|it| it.regex().is_ok()), "{}", file.name);
            assert!(is.is_some() || patterns.any(|it| it.has_group("value")), "{}", file.name);
        }
    }
}
