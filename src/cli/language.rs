//! The language of the command line: that of `--lang`, or else of the locale.

use std::{
    env,
    ffi::{OsStr, OsString},
    sync::LazyLock,
};

use clap::{
    Arg, Command,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};

use crate::report::Language;

const TAGS: [&str; 2] = ["en", "zh"];

/// It is read before the arguments are parsed, since parsing them can print help or an error.
pub(super) static LANGUAGE: LazyLock<Language> = LazyLock::new(|| {
    let tag = asked_for(&Vec::from_iter(env::args_os())).or_else(locale);
    of_tag(&tag.unwrap_or_default())
});

/// The value of the last `--lang`.
fn asked_for(arguments: &[OsString]) -> Option<String> {
    let mut words = arguments.iter().map(|it| it.to_string_lossy()).take_while(|it| it != "--");
    let mut tag = None;
    while let Some(word) = words.next() {
        match word.strip_prefix("--lang=") {
            Some(value) => tag = Some(value.to_owned()),
            None if word == "--lang" => tag = words.next().map(Into::into),
            None => {}
        }
    }
    tag
}

/// The first locale variable that is set, in the order that POSIX gives them.
fn locale() -> Option<String> {
    let names = ["LC_ALL", "LC_MESSAGES", "LANG"];
    names.into_iter().find_map(|name| env::var(name).ok().filter(|locale| !locale.is_empty()))
}

/// The `zh` of `zh-CN` or `zh_CN.UTF-8`.
fn primary(tag: &str) -> &str {
    tag.split(['-', '_', '.', '@']).next().unwrap_or(tag)
}

fn of_tag(tag: &str) -> Language {
    if primary(tag).eq_ignore_ascii_case("zh") { Language::Chinese } else { Language::English }
}

/// Parses the value of `--lang`. Help and completions offer only the short tags.
#[derive(Clone)]
pub(super) struct TagParser;

impl TypedValueParser for TagParser {
    type Value = Language;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        tag: &OsStr,
    ) -> clap::error::Result<Language> {
        let tag = tag.to_str().map_or(tag, |tag| primary(tag).as_ref());
        PossibleValuesParser::new(TAGS).parse_ref(command, arg, tag).map(|tag| of_tag(&tag))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(TAGS.into_iter().map(PossibleValue::new)))
    }
}
