//! The phrases of `phrases.toml`, each compiled when it is first needed.

use std::{
    ops::Range,
    sync::{LazyLock, OnceLock},
};

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

pub(super) static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    toml::from_str(include_str!("phrases.toml")).expect("a test has loaded the built-in file")
});

/// The file says what each is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Phrases {
    pub(super) solved_mark: Phrase,
    pub(super) edit: Phrase,
    pub(super) solved: Phrase,
    pub(super) unsolved: Phrase,
    pub(super) contrast: Phrase,
    pub(super) unreal: Phrase,
    pub(super) expectation: Phrase,
    pub(super) heading: Phrase,
    pub(super) question: Phrase,
    pub(super) for_the_record: Phrase,
    pub(super) plea: Phrase,
    pub(super) advice: Phrase,
    pub(super) lesson_mark: Phrase,
    pub(super) remedy: Phrase,
}

/// Ways to say one thing.
#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Phrase {
    patterns: Vec<String>,
    #[serde(skip)]
    regex: OnceLock<Regex>,
}

impl Phrase {
    pub(crate) fn is_in(&self, text: impl AsRef<[u8]>) -> bool {
        self.regex().is_match(text.as_ref())
    }

    pub(super) fn last_in(&self, text: &str) -> Option<Range<usize>> {
        self.regex().find_iter(text.as_bytes()).last().map(|found| found.range())
    }

    /// Without Unicode classes a pattern compiles several times faster.
    fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            let regex = RegexBuilder::new(&self.patterns.join("|")).unicode(false).build();
            regex.expect("a test has compiled each built-in pattern")
        })
    }
}
