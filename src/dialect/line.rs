//! Gives a line to the dialect that it belongs to.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::{DIALECTS, Dialect, ansible, prose, wording};
use crate::{
    event::{Kind, Level, Own, Program, Role},
    report::Tool,
};

/// An opening further into a line than this is not after a prefix.
const LONGEST_PREFIX: usize = 120;

/// What one line says, taken alone.
pub(super) enum Said<'a> {
    Event {
        time: Option<&'a str>,
        kind: Kind<'a>,
    },
    /// The first line of an ansible result, whose event waits for the rest.
    Head(ansible::Head<'a>),
}

impl<'a> From<Kind<'a>> for Said<'a> {
    fn from(kind: Kind<'a>) -> Self {
        Self::Event { time: None, kind }
    }
}

impl<'a> Said<'a> {
    pub(super) fn timed((time, kind): (&'a str, Kind<'a>)) -> Self {
        Self::Event { time: Some(time), kind }
    }

    pub(super) fn kind(self) -> Kind<'a> {
        match self {
            Self::Event { kind, .. } => kind,
            Self::Head(head) => {
                Kind::Status { tool: Tool::Ansible, host: head.host, status: head.status }
            }
        }
    }
}

/// A line's event, with what its dialect knows of its part in a failure.
pub(crate) struct Classified<'a> {
    pub(crate) kind: Kind<'a>,
    pub(crate) role: Role,
    /// The installer that printed it, or that it starts.
    pub(crate) tool: Option<Tool>,
    pub(crate) failed_phase: Option<&'a str>,
    /// How many of the lines just above it are the error.
    pub(crate) errors_above: usize,
    /// It is one of several errors side by side, each with a cause of its own.
    pub(crate) stands_alone: bool,
}

/// What a line says apart from any other.
pub(crate) fn kind(text: &str) -> Kind<'_> {
    read(text).1.kind()
}

/// As [`kind`], with the line's role. Text nested in a failure is read this way at any depth.
pub(crate) fn classify(text: &str) -> Classified<'_> {
    let (_, said, dialect) = find(text);
    let kind = said.kind();
    let tool = match kind {
        Kind::Command { program: Program::Installer(tool), .. } => Some(tool),
        Kind::Filler | Kind::Own(Own::Suggestion) => None,
        _ => dialect.map(Dialect::tool).filter(|tool| *tool != Tool::Other),
    };
    let role = dialect.and_then(|dialect| dialect.role(kind, text));
    Classified {
        kind,
        role: role.unwrap_or_else(|| usual_role(kind, text)),
        tool,
        failed_phase: dialect.and_then(|dialect| dialect.failed_phase(kind)),
        errors_above: dialect.map_or(0, |dialect| dialect.errors_above(kind, text)),
        stands_alone: dialect.is_some_and(|dialect| dialect.stands_alone(kind)),
    }
}

fn usual_role(kind: Kind, text: &str) -> Role {
    match kind {
        Kind::Command { .. } => Role::Prose,
        Kind::Own(Own::Suggestion) => Role::Suggestion,
        Kind::Step { .. } | Kind::Status { .. } => Role::Verdict,
        Kind::Fatal { .. } | Kind::Error { .. } => wording::unless_it_wraps(text, Role::Fatal),
        Kind::Log { level: Level::Fatal, .. } => Role::Fatal,
        Kind::Log { level: Level::Error, .. } => Role::Error,
        Kind::Log { level: Level::Unstated, .. } => wording::role(text),
        Kind::Log { level: Level::Warning, .. } | Kind::Warning => Role::Warning,
        Kind::Text if text.contains("[WARNING]") => Role::Warning,
        Kind::Text => wording::unless_it_wraps(text, wording::role(text)),
        _ => Role::Progress,
    }
}

/// Every dialect's openings and marks. A mark has the dialect that reads it.
struct Marks {
    finder: AhoCorasick,
    readers: Vec<Option<&'static dyn Dialect>>,
}

static SEARCH: LazyLock<Marks> = LazyLock::new(|| {
    let openings = DIALECTS.iter().flat_map(|it| it.openings()).map(|text| (text, None));
    let marks = DIALECTS.iter().flat_map(|it| it.marks().iter().map(|text| (text, Some(*it))));
    let (texts, readers): (Vec<&&str>, _) = openings.chain(marks).unzip();
    let finder = AhoCorasick::builder()
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .match_kind(MatchKind::LeftmostFirst)
        .build(texts);
    Marks { finder: finder.expect("a few short literals"), readers }
});

/// Reads a line that has no indentation. Also returns the line from where its dialect starts.
pub(super) fn read(text: &str) -> (&str, Said<'_>) {
    let (text, said, _) = find(text);
    (text, said)
}

/// A line from where its dialect starts, what it says, and that dialect.
type Attributed<'a> = (&'a str, Said<'a>, Option<&'static dyn Dialect>);

fn find(text: &str) -> Attributed<'_> {
    let found = by_start(text).or_else(|| further_in(text)).or_else(|| by_last_resort(text));
    found.unwrap_or((text, Kind::Text.into(), None))
}

pub(super) fn by_last_resort(text: &str) -> Option<Attributed<'_>> {
    DIALECTS.into_iter().find_map(|it| Some((text, it.read_last(text)?.into(), Some(it))))
}

pub(super) fn by_start(text: &str) -> Option<Attributed<'_>> {
    static BY_FIRST_BYTE: LazyLock<Vec<Vec<&dyn Dialect>>> = LazyLock::new(|| {
        let likely = |byte| DIALECTS.into_iter().filter(|it| it.may_start_with(byte)).collect();
        (0..=u8::MAX).map(likely).collect()
    });
    let first = *text.as_bytes().first()?;
    debug_assert!(DIALECTS.iter().all(|it| it.may_start_with(first) || it.read(text).is_none()));
    let mut likely = BY_FIRST_BYTE[usize::from(first)].iter();
    likely.find_map(|dialect| Some((text, dialect.read(text)?, Some(*dialect))))
}

fn further_in(text: &str) -> Option<Attributed<'_>> {
    // A line with many marks is judged by its first few, which keeps the time linear.
    for found in SEARCH.finder.find_iter(text).take(4) {
        let (before, rest) = text.split_at(found.start());
        if prose::only_mentions(before, rest) {
            break;
        }
        if let Some(dialect) = SEARCH.readers[found.pattern()] {
            if let Some(said) = dialect.read_marked(text, rest) {
                return Some((text, said, Some(dialect)));
            }
        } else if let Some(found) = by_start(rest) {
            // kubeadm glues its next line to an error that lacks a line break.
            let is_glued = before.len() > LONGEST_PREFIX || !before.ends_with([' ', '`']);
            let says_little = matches!(
                found.1,
                Said::Event { kind: Kind::Filler | Kind::Own(Own::Phase { .. }), .. }
            );
            return (!(is_glued && says_little && before.contains(": "))).then_some(found);
        }
    }
    None
}
