//! Finds the known place at which a run has stopped with no error.

use std::cmp::Reverse;

use crate::{
    claim::{Account, Matcher, Scope, step_text},
    event::Role,
    input::{Line, Position},
    observe::{Message, cleaned},
    report::Tool,
    run::Tracked,
    signature::Database,
};

/// How many of a run's last lines can show where it waits.
const LAST_LINES: usize = 6;

pub(super) fn read(tracked: &Tracked, database: &Database) -> Option<Account> {
    let Tracked { run, aside, loose, last_output, .. } = tracked;
    let from = run.step.line.max(run.since);
    let until = if run.tools.is_empty() { u64::MAX } else { last_output + LAST_LINES as u64 };
    let mut lines: Vec<Line> = aside.within(from..).rev().take(LAST_LINES).collect();
    lines.extend(loose.within(from..until).rev().take(LAST_LINES));
    lines.extend(aside.within(run.step.line..=run.step.line));
    lines.sort_by_key(|line| Reverse(line.at.line));
    lines.dedup_by_key(|line| line.at.line);
    let message = |line: &Line| Message::new(line.at, cleaned(line.text).into(), Role::Progress);
    let messages: Vec<Message> = lines.iter().map(message).collect();

    let tool = run.tools.first().copied().unwrap_or(Tool::Other);
    let within = Some(run.step.within.as_str()).filter(|within| !within.is_empty());
    let step = step_text(tool, within, &[&run.step.name]);
    let scope = Scope { messages: &messages, step: &step, tools: &run.tools, is_failure: true };
    Account::of_waiting(&mut Matcher::for_waiting(database, scope), Position::line(run.step.line))
}
