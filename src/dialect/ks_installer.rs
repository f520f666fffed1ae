//! What ks-installer prints around its ansible plays.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::take_till1,
    character::complete::{alpha1, space1},
    sequence::{delimited, terminated},
};

use super::{
    Dialect, Said,
    token::{Parsed, literal, starts_with_any, word},
};
use crate::{
    event::{Event, Kind, Own, Role},
    input::Line,
    report::Tool,
    run::{FailedStep, MOST_WITH_TEXT, Tracker},
    search::Starts,
};

const RUNNING: Kind = Kind::Progress { tool: Tool::KsInstaller };
const FAILED: Kind = Kind::Fatal { tool: Tool::KsInstaller, host: None, task: None };

pub(super) struct KsInstaller;

impl Dialect for KsInstaller {
    fn tool(&self) -> Tool {
        Tool::KsInstaller
    }

    fn may_start_with(&self, first: u8) -> bool {
        b" #CEFISTUWt".contains(&first)
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        line(text).map(Said::from)
    }

    fn role(&self, kind: Kind, _: &str) -> Option<Role> {
        matches!(kind, Kind::Own(Own::ComponentFailed { .. })).then_some(Role::Wrapper)
    }

    fn wraps(&self) -> &'static [Tool] {
        &[Tool::Ansible, Tool::Kubeadm, Tool::Helm]
    }

    fn voice(&self) -> Tool {
        Tool::Ansible
    }

    #[inline]
    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        let Kind::Own(Own::ComponentFailed { name }) = event.kind else { return false };
        component_failed(tracker, name, event.line);
        true
    }
}

/// Moves the component's failure to the end, where its dump will find it.
fn component_failed(tracker: &mut Tracker, name: &str, line: Line) {
    let opens = tracker.is_foreign(Tool::KsInstaller) || tracker.run.succeeded;
    tracker.enter(Tool::KsInstaller, line, opens);
    let failures = &mut tracker.run.failures;
    let known = failures.iter().position(|failure| failure.within == [name]);
    let known = known.map(|index| failures.remove(index));
    let mut failure = known.unwrap_or_else(|| FailedStep::new(Tool::KsInstaller, line.at.line));
    failure.muted = failures.len() >= MOST_WITH_TEXT;
    failure.within = vec![name.to_owned()];
    failure.push(line);
    tracker.run.add(failure);
}

fn line(text: &str) -> Option<Kind<'_>> {
    const PROGRESS: Starts = Starts::new(&[
        "Start installing ",
        "Waiting for all tasks to be completed",
        "Collecting installation results",
    ]);
    if let Ok((_, kind)) = alt((component_status, component_dump, operator)).parse(text) {
        Some(kind)
    } else if starts_with_any(
        text,
        &["Failed to ansible-playbook ", "Unable to initialize hook manager"],
    ) {
        Some(FAILED)
    } else if text.trim_start_matches(['#', ' ']).starts_with("Welcome to KubeSphere!") {
        Some(Kind::Succeeded { tool: Tool::KsInstaller })
    } else {
        PROGRESS.begin(text).then_some(RUNNING)
    }
}

/// `task monitoring status is failed  (4/4)`.
fn component_status(input: &str) -> Parsed<'_, Kind<'_>> {
    (delimited(literal("task "), word, literal(" status is ")), alpha1)
        .map(
            |(name, status)| {
                if status == "failed" { Kind::Own(Own::ComponentFailed { name }) } else { RUNNING }
            },
        )
        .parse(input)
}

/// `Task 'monitoring' failed:`.
fn component_dump(input: &str) -> Parsed<'_, Kind<'_>> {
    delimited(literal("Task '"), take_till1(|c| c == '\''), literal("' failed"))
        .map(|name| Kind::Own(Own::ComponentFailed { name }))
        .parse(input)
}

/// A line of shell-operator, whose timestamp has gone with the other prefixes.
fn operator(input: &str) -> Parsed<'_, Kind<'_>> {
    let level = alt((literal("INFO"), literal("ERROR")));
    let (message, level) = terminated(level, (space1, literal(": "))).parse(input)?;
    let kind = match level {
        // The other hook is a monthly job that is no part of an install.
        _ if message.contains("schedule.sh") => Kind::Filler,
        "ERROR" => FAILED,
        _ if message.starts_with("Running hook 'kubesphere/installRunner.py'") => {
            Kind::Start { tool: Tool::KsInstaller }
        }
        _ => RUNNING,
    };
    Ok(("", kind))
}
