//! Reads the final failures of a run.

use std::ops::{Range, RangeInclusive};

use super::LeftOut;
use crate::{
    claim::{Account, Claim, HarmlessLines, Matcher, Scope, quote, step_text},
    dialect::NESTING,
    event::Role,
    input::Position,
    observe::{Labels, Message, Unwrapped, cleaned, is_cut},
    redact::Secrets,
    report::{Failure, Tool},
    run::{self, Tracked},
    signature::Database,
};

const MOST_FAILED_STEPS: usize = 16;

#[derive(Default)]
pub(super) struct Failures {
    /// Each failed step with its hosts, as a report shows it.
    pub(super) described: Vec<Failure>,
    pub(super) accounts: Vec<Account>,
    /// The tools whose output is inside them.
    pub(super) tools: Vec<Tool>,
    /// The lines that their text takes.
    pub(super) spans: Vec<RangeInclusive<u64>>,
    pub(super) left_out: LeftOut,
}

pub(super) fn read(
    tracked: &Tracked,
    labels: &Labels,
    database: &Database,
    secrets: &Secrets,
    harmless: &mut HarmlessLines,
) -> Failures {
    let mut all = Failures::default();
    all.left_out.failures = tracked.run.failures_dropped;
    for failure in &tracked.run.failures {
        let unwrapped = Unwrapped::of(failure);
        let mut tools = tracked.run.tools.clone();
        unwrapped.tools.iter().for_each(|tool| NESTING.add(&mut tools, *tool));
        let (described, step) = describe(secrets, failure, &unwrapped, &tools);
        let scope =
            Scope { messages: &unwrapped.messages, step: &step, tools: &tools, is_failure: true };
        let mut matcher = Matcher::new(database, scope);
        let harmless = harmless.read(&mut matcher);
        if failure
            .doubt
            .as_ref()
            .is_some_and(|it| !reads_as_error(&mut matcher, scope, it, &harmless))
        {
            continue;
        }
        for mut account in
            Account::of_failure(&mut matcher, Position::line(failure.line), &harmless)
        {
            let named = described.hosts.first().map(|host| host.as_str().into());
            account.lead.message.origin.host = named.or_else(|| labels.host_at(failure.line));
            all.accounts.push(account);
        }
        all.add(failure, described);
        tools.into_iter().for_each(|tool| NESTING.add(&mut all.tools, tool));
    }
    if all.accounts.is_empty() && !all.described.is_empty() {
        all.accounts.extend(verdict(tracked));
    }
    all
}

impl Failures {
    fn add(&mut self, failure: &run::FailedStep, described: Failure) {
        self.spans.extend(failure.span());
        let texts = || failure.results.iter().chain([&failure.text]);
        self.left_out.text |= texts().any(|text| text.has_dropped());
        let cut = || texts().flat_map(|text| text.iter()).find(|line| is_cut(line.text));
        self.left_out.cut_line = self.left_out.cut_line.or_else(|| Some(cut()?.at.line));

        let is_same = |known: &&mut Failure| {
            (known.tool, &known.within, &known.step)
                == (described.tool, &described.within, &described.step)
        };
        let count = self.described.len();
        match self.described.iter_mut().find(is_same) {
            Some(Failure { hosts, .. }) => {
                hosts.extend(described.hosts.into_iter().find(|host| !hosts.contains(host)))
            }
            None if count < MOST_FAILED_STEPS => self.described.push(described),
            None => self.left_out.failures += 1,
        }
    }
}

/// The failure as a report shows it, and its step as signatures see it.
fn describe(
    secrets: &Secrets,
    failure: &run::FailedStep,
    unwrapped: &Unwrapped,
    tools: &[Tool],
) -> (Failure, String) {
    // The outermost tool that speaks in this voice: ansible's failure can be ks-installer's.
    let speaks_so = |tool: &&Tool| (NESTING.voice)(**tool) == failure.tool;
    let tool = tools.iter().find(speaks_so).copied().unwrap_or(failure.tool);
    let within: Vec<&str> =
        failure.within.iter().chain(&unwrapped.role).map(String::as_str).collect();
    let names = [&failure.task, &unwrapped.task, &failure.banner, &unwrapped.phase];
    let names: Vec<&str> = names.into_iter().flatten().map(String::as_str).collect();
    let host = failure.host.as_ref().or(unwrapped.host.as_ref());
    let described = Failure {
        tool,
        within: within.iter().map(|name| quote::name(secrets, name)).collect(),
        step: names.first().map(|name| quote::name(secrets, name)),
        hosts: host.iter().map(|host| quote::name(secrets, host)).collect(),
    };
    (described, step_text(tool, within.last().copied(), &names))
}

/// Whether a KubeKey `message:` with no result after it is an error, and not a notice.
fn reads_as_error(
    matcher: &mut Matcher,
    scope: Scope,
    lines: &Range<u64>,
    harmless: &[usize],
) -> bool {
    scope.messages.iter().enumerate().any(|(place, message)| {
        let is_wrapped_error =
            message.role == Role::Output && message.text.matches(": ").count() >= 2;
        lines.contains(&message.origin.at.line)
            && !harmless.contains(&place)
            && (message.role.is_error() || is_wrapped_error || matcher.claim(message).is_some())
    })
}

/// For a failure with no text at all, the line that declares it.
fn verdict(tracked: &Tracked) -> Option<Account> {
    let line = tracked.run.failures.first()?.line;
    let shown = tracked.aside.within(line..).next().or_else(|| tracked.loose.within(line..).next());
    let text = shown.map_or_else(String::new, |line| cleaned(line.text).into_owned());
    Some(Account::of_claim(Claim::unknown(&Message::new(
        Position::line(line),
        text,
        Role::Verdict,
    ))))
}
