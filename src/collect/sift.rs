//! Ranks the lines of one output by what they add to a diagnosis.

use std::{collections::HashMap, ops::Range};

use super::probe::OutputKind;
use crate::{
    analyzer::Analyzer,
    claim::Account,
    dialect::{self, service},
    event::{Kind, Role},
    input::Reader,
    observe::{Origin, cleaned, fingerprint},
    reading::Reading,
};

const TABLE_ROWS: usize = 60;
/// How many lines at the end of a service's log are kept before, and after, its other errors.
const LOG_END: [usize; 2] = [5, 15];
const MOST_OTHER_ERRORS: usize = 25;
const MOST_WARNINGS: usize = 8;
/// How many characters at the end of an installer's log are kept before, and after, other errors.
const RUN_END: [usize; 2] = [10_000, 20_000];
/// How far above an installer's error its step is looked for, and how much between them is kept.
const STEP_REACH: usize = 2000;
const STEP_LINES: usize = 40;

/// The order in which lines get their room in the paste.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Worth {
    FirstError,
    /// A cause, a last word, or a sign of health that cancels one.
    Deciding,
    Telling,
    Useful,
    Context,
}

/// Lines that are kept together or not at all, by their places.
pub(super) type Pick = (Worth, Vec<usize>);

/// The picks of an output. Those of one worth are in the order of their importance.
pub(super) fn sift(
    content: OutputKind,
    source: &str,
    text: &str,
    analyzer: &Analyzer,
) -> Vec<Pick> {
    let lines = || Lines::read(source, text, analyzer);
    let count = text.lines().count();
    match content {
        OutputKind::List => Vec::new(),
        // A part of a configuration could be misread as a mistake.
        OutputKind::Config => vec![(Worth::Telling, (0..count).collect())],
        OutputKind::Table => {
            let rows = singly(Worth::Telling, 0..count.min(TABLE_ROWS));
            lines().claimed().into_iter().chain(rows).collect()
        }
        OutputKind::Description => lines().of_description(),
        OutputKind::Log => lines().of_log(),
        OutputKind::Run => lines().of_run(),
    }
}

fn singly(worth: Worth, places: impl Iterator<Item = usize>) -> impl Iterator<Item = Pick> {
    places.map(move |place| (worth, vec![place]))
}

/// An output as the engine sees it.
struct Lines {
    /// Each line without its prefix. One that is blank, or part of the line before, is empty.
    clean: Vec<String>,
    reading: Option<Reading>,
}

impl Lines {
    fn read(source: &str, text: &str, analyzer: &Analyzer) -> Self {
        // The heading says whose log this is, and makes a line's place its number less two.
        let headed = format!("==> {source} <==\n{text}");
        let mut clean = vec![String::new(); text.lines().count()];
        let mut sink = |line: crate::input::Line, _: Option<&str>| {
            if let Some(slot) = place_of(line.at.line).and_then(|place| clean.get_mut(place)) {
                *slot = cleaned(line.text).into_owned();
            }
        };
        let mut reader = Reader::new(dialect::opening);
        let _ = reader.push(headed.as_bytes(), &mut sink).and_then(|()| reader.finish(&mut sink));
        Self { clean, reading: analyzer.read(headed.as_bytes()).ok() }
    }

    /// The lines that the engine keeps, each with its latest repeat.
    fn claimed(&self) -> Vec<Pick> {
        let Some(reading) = &self.reading else { return Vec::new() };
        let ends = |origin: &Origin| {
            [origin.at.line, origin.last.line].into_iter().filter_map(place_of).collect()
        };
        let pick = |Account { lead, .. }: &Account| {
            let decides = lead.is_cause() || lead.message.is_last_word();
            (if decides { Worth::Deciding } else { Worth::Telling }, ends(&lead.message.origin))
        };
        let recoveries = reading.recoveries.iter().map(|it| (Worth::Deciding, ends(&it.origin)));
        recoveries.chain(reading.observed.iter().rev().map(|it| pick(&it.account))).collect()
    }

    fn of_description(&self) -> Vec<Pick> {
        let events = self.clean.iter().position(|line| line.starts_with("Events:"));
        let events = events.unwrap_or(self.clean.len())..self.clean.len();
        let is_state = |place: &usize| {
            let starts = ["Name:", "Namespace:", "Node:", "State:", "Last State:", "Reason:"];
            let others = ["Status:", "Exit Code:", "Message:", "Image:", "ClaimName:"];
            starts.iter().chain(&others).any(|start| self.clean[*place].starts_with(start))
        };
        // The rest has the containers' environments, which are none of a forum's business.
        let states = (0..events.start).filter(is_state).collect();
        [(Worth::Telling, states), (Worth::Telling, events.collect())].into()
    }

    fn of_log(&self) -> Vec<Pick> {
        let repeats = self.repeats();
        let role = |repeat: &Range<usize>| dialect::classify(&self.clean[repeat.start]).role;
        let roles: Vec<(Role, usize, usize)> =
            repeats.iter().map(|repeat| (role(repeat), repeat.start, repeat.end - 1)).collect();
        let first_error = roles.iter().filter(|it| it.0.is_error()).min_by_key(|it| it.1);
        let first_error =
            first_error.map(|&(_, first, last)| (Worth::FirstError, vec![first, last]));
        let latest = |is_wanted: fn(Role) -> bool| {
            roles.iter().filter(move |it| is_wanted(it.0)).map(|&(.., last)| last)
        };
        let mut picks: Vec<Pick> = first_error.into_iter().chain(self.claimed()).collect();
        picks.extend(singly(Worth::Deciding, latest(|it| it == Role::Wrapper).take(LOG_END[0])));
        picks.extend(singly(Worth::Telling, latest(|_| true).take(LOG_END[0])));
        picks.extend(singly(Worth::Useful, latest(Role::is_error).take(MOST_OTHER_ERRORS)));
        picks.extend(singly(Worth::Context, latest(|it| it == Role::Warning).take(MOST_WARNINGS)));
        picks.extend(singly(Worth::Context, latest(|_| true).take(LOG_END[1])));
        // The line before systemd's word of an exit counts as its reason, so it must be the true one.
        for (_, places) in &mut picks {
            let is_exit = |place: &&usize| {
                self.clean.get(**place).is_some_and(|line| service::is_error_exit(line))
            };
            let reasons = places.iter().filter(is_exit).filter_map(|place| place.checked_sub(1));
            places.extend(reasons.collect::<Vec<_>>());
        }
        picks
    }

    /// Where each message is first and last, with the one that was repeated latest first.
    fn repeats(&self) -> Vec<Range<usize>> {
        let mut spans: HashMap<u64, Range<usize>> = HashMap::new();
        for (place, line) in self.clean.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
            spans.entry(fingerprint(line, None)).or_insert(place..place).end = place + 1;
        }
        let mut spans: Vec<_> = spans.into_values().collect();
        spans.sort_by_key(|span| std::cmp::Reverse(span.end));
        spans
    }

    fn of_run(&self) -> Vec<Pick> {
        let mut picks = Vec::new();
        if let Some(reading) = &self.reading {
            for account in reading.failed.iter().chain(reading.waiting.as_deref()) {
                let claims = [&account.lead].into_iter().chain(account.below.as_deref());
                let places = claims.filter_map(|it| place_of(it.message.origin.at.line));
                picks.push((Worth::FirstError, places.flat_map(|it| self.with_step(it)).collect()));
            }
            let typed = reading.stated.typed.iter().filter_map(|it| place_of(it.line));
            picks.extend(singly(Worth::Deciding, typed));
        }
        let mut length = 0;
        for (place, line) in self.clean.iter().enumerate().rev() {
            let worth = if length < RUN_END[0] { Worth::Telling } else { Worth::Useful };
            picks.extend((length < RUN_END[1]).then(|| (worth, vec![place])));
            length += line.len() + 1;
        }
        picks.extend(self.claimed());
        picks
    }

    /// An installer's line, with the lines around it that say its step and its host.
    fn with_step(&self, place: usize) -> Vec<usize> {
        let kind = |place: &usize| self.clean.get(*place).map(|line| dialect::kind(line));
        let is_step = |place: &usize| matches!(kind(place), Some(Kind::Step { .. }));
        let is_marked = |place: &usize| !matches!(kind(place), Some(Kind::Text | Kind::Filler));
        let step = (place.saturating_sub(STEP_REACH)..=place).rev().find(is_step);
        let start = step.unwrap_or(place.saturating_sub(STEP_LINES));
        let heads = (start..place).filter(is_marked).take(STEP_LINES);
        let end = (place + 1..self.clean.len()).take(STEP_LINES).take_while(|it| !is_step(it));
        let near = start.max(place.saturating_sub(STEP_LINES))..=place;
        heads.chain(near).chain(end).collect()
    }
}

fn place_of(number: u64) -> Option<usize> {
    usize::try_from(number).ok()?.checked_sub(2)
}
