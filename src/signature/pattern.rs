//! A regular expression that is compiled when it is first needed.

use std::{ops::Range, sync::OnceLock};

use memchr::memmem;
use regex_automata::{
    MatchKind,
    meta::Regex,
    util::{prefilter::Prefilter, syntax},
};
use regex_syntax::hir::{Hir, HirKind};
use serde::Deserialize;

use super::literal::last_line;

/// The most memory that one compiled pattern may take.
const LARGEST: usize = 1 << 20;

#[derive(Debug, Deserialize)]
#[cfg_attr(
    all(test, feature = "cli"),
    derive(schemars::JsonSchema),
    schemars(with = "String", description = "A regular expression.")
)]
#[serde(from = "String")]
pub(crate) struct Pattern {
    pub(crate) text: String,
    /// Many patterns are plain text, which needs no compiling.
    is_plain: bool,
    may_have_groups: bool,
    compiled: OnceLock<Result<Regex, String>>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        let is_plain = !text.contains(|c| r"\.+*?()|[]{}^$".contains(c));
        let may_have_groups = text.contains("(?<") || text.contains("(?P<");
        Self { text, is_plain, may_have_groups, compiled: OnceLock::new() }
    }
}

impl Pattern {
    pub(super) fn regex(&self) -> Result<&Regex, &str> {
        let compile = || self.compile(syntax::Config::new());
        self.compiled.get_or_init(compile).as_ref().map_err(String::as_str)
    }

    /// A message is short, and has been chosen by a literal. So it does not pay to build a search
    /// for more literals than the one that the pattern starts with, nor Unicode's classes.
    fn compile(&self, syntax: syntax::Config) -> Result<Regex, String> {
        let hir = syntax::parse_with(&self.text, &syntax.unicode(false).utf8(false));
        let hir = hir.map_err(|mistake| last_line(&mistake))?;
        let first = match hir.kind() {
            HirKind::Concat(parts) => parts.first().map(Hir::kind),
            whole => Some(whole),
        };
        let prefilter = match first {
            Some(HirKind::Literal(start)) => Prefilter::new(MatchKind::LeftmostFirst, &[&*start.0]),
            _ => None,
        };
        let engines = Regex::config().onepass(false).dfa(false).nfa_size_limit(Some(LARGEST));
        let config = engines.auto_prefilter(false).prefilter(prefilter).utf8_empty(false);
        let compiled = Regex::builder().configure(config).build_from_hir(&hir);
        compiled.map_err(|_| format!("compiled, it is larger than the limit of {LARGEST} bytes"))
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        if self.is_plain {
            return text.contains(&self.text);
        }
        self.regex().is_ok_and(|regex| regex.is_match(text.as_bytes()))
    }

    /// Whether the first match is all of `text`.
    pub(crate) fn is_all_of(&self, text: &str) -> bool {
        self.find(text) == Some(0..text.len())
    }

    pub(crate) fn find(&self, text: &str) -> Option<Range<usize>> {
        if self.is_plain {
            let start = memmem::find(text.as_bytes(), self.text.as_bytes())?;
            return Some(start..start + self.text.len());
        }
        self.regex().ok()?.find(text.as_bytes()).map(|found| whole_characters(text, found.range()))
    }

    /// As [`Pattern::is_match`], in any case. It is slow, and only for the few lines that were cut.
    pub(crate) fn is_match_in_any_case(&self, text: &str) -> bool {
        let regex = self.compile(syntax::Config::new().case_insensitive(true));
        regex.is_ok_and(|regex| regex.is_match(text.as_bytes()))
    }

    /// The named groups that take part in the first match.
    pub(crate) fn groups<'a>(&'a self, text: &'a str) -> Vec<(&'a str, &'a str)> {
        let Some(Ok(regex)) = self.may_have_groups().then(|| self.regex()) else {
            return Vec::new();
        };
        let mut groups = regex.create_captures();
        regex.captures(text, &mut groups);
        let value = |(_, index, name): (_, usize, Option<&'a str>)| {
            Some((name?, &text[whole_characters(text, groups.get_group(index)?.range())]))
        };
        let all = regex.group_info().all_names().filter_map(value);
        all.filter(|(_, value)| !value.is_empty()).collect()
    }

    pub(crate) fn may_have_groups(&self) -> bool {
        self.may_have_groups
    }

    pub(super) fn has_group(&self, name: &str) -> bool {
        self.regex().is_ok_and(|regex| {
            regex.group_info().all_names().any(|(.., group)| group == Some(name))
        })
    }
}

fn whole_characters(text: &str, bytes: Range<usize>) -> Range<usize> {
    text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.end)
}
