//! The runs of an installer that prints its steps, and stops at the first that fails.
//!
//! Its closing error often says no more than `exit status 1`. So the failure also takes the
//! errors that the step printed before it.

use super::{NESTING, classify};
use crate::{
    event::{Event, Kind, Own, Program},
    input::Line,
    report::Tool,
    run::{Body, FailedStep, Tracker},
};

/// The errors of a step are looked for this many lines above its closing error.
const LONGEST_LEAD_UP: usize = 200;

pub(super) struct Stepwise {
    pub(super) tool: Tool,
    /// Whether a line that any program could print is this one's closing error, while it runs.
    pub(super) closes: fn(Event) -> bool,
}

impl Stepwise {
    /// Returns whether the event is one of those that are tracked here.
    #[inline(always)]
    pub(super) fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        match event.kind {
            Kind::Step { tool, .. }
            | Kind::Progress { tool }
            | Kind::Fatal { tool, .. }
            | Kind::Succeeded { tool }
            | Kind::Own(Own::Executing { tool })
                if tool == self.tool =>
            {
                self.own_line(tracker, event)
            }
            _ => self.is_running(tracker) && self.other_line(tracker, event),
        }
    }

    #[inline(always)]
    fn is_running(&self, tracker: &Tracker) -> bool {
        match tracker.command {
            Some(program) => program == Program::Installer(self.tool),
            None => tracker.run.is_by(self.tool) && !tracker.run.has_succeeded(),
        }
    }

    fn own_line(&self, tracker: &mut Tracker, event: Event) -> bool {
        // A paste can start in the output of a tool that this one runs.
        let is_inner = |first: &Tool| (NESTING.wraps)(self.tool, *first);
        if tracker.command.is_none() && tracker.run.tools.first().is_some_and(is_inner) {
            tracker.note_tool(self.tool);
        }
        match event.kind {
            _ if tracker.is_foreign(self.tool) && tracker.in_record() => {}
            Kind::Fatal { host, task, .. } => self.fail(tracker, event.line, host, task),
            Kind::Step { .. } | Kind::Succeeded { .. } => return false,
            _ if tracker.is_in_error() => {}
            kind => {
                let boundary = tracker.boundary;
                tracker.enter(self.tool, event.line, tracker.is_foreign(self.tool));
                // What an earlier command printed did not stop the run.
                if !matches!(kind, Kind::Own(Own::Executing { .. })) {
                    tracker.boundary = boundary;
                }
            }
        }
        tracker.text(event);
        true
    }

    fn other_line(&self, tracker: &mut Tracker, event: Event) -> bool {
        let can_close = !tracker.run.closed || tracker.is_in_error() || tracker.command.is_some();
        match event.kind {
            _ if can_close && (self.closes)(event) => self.fail(tracker, event.line, None, None),
            Kind::Own(Own::Suggestion) if tracker.run.closed => {
                self.fail(tracker, event.line, None, None)
            }
            // Go's SSH client and dnf use words that are otherwise KubeKey's.
            Kind::Own(Own::CommandFailed) | Kind::Fatal { tool: Tool::KubeKey, host: None, .. }
                if event.time.is_none() => {}
            // The error has no end of its own, and people paste a journal right below it.
            Kind::Log { unit: Some(_), .. } | Kind::Command { program: Program::Inspector, .. } => {
                tracker.body = Body::Loose;
                return false;
            }
            _ => return false,
        }
        tracker.text(event);
        true
    }

    /// Opens the run's failure, or goes on with it. Each further host gets one of its own.
    fn fail(&self, tracker: &mut Tracker, line: Line, host: Option<&str>, task: Option<&str>) {
        let (boundary, was_open) = (tracker.boundary, tracker.is_in_error());
        tracker.enter(self.tool, line, tracker.is_foreign(self.tool));
        let step = tracker.run.step.number;
        let in_step = |it: &FailedStep| it.step_number == step;
        let fits = |it: &FailedStep| {
            in_step(it) && host.is_none_or(|host| it.host.is_none() || it.is_on(host))
        };
        let Tracker { run, loose, .. } = tracker;
        let index = match run.failures.iter().rposition(fits) {
            Some(index) => {
                let failure = &mut run.failures[index];
                if let Some(span) = failure.span().filter(|_| !was_open) {
                    loose.within(span.end() + 1..).for_each(|line| failure.push(line));
                }
                failure.host = failure.host.take().or(host.map(str::to_owned));
                Some(index)
            }
            None => {
                let mut failure = run.new_failure(self.tool, host, line);
                failure.task = task.map(str::to_owned);
                if !run.failures.iter().any(in_step) {
                    let above: Vec<_> =
                        loose.within(boundary..).rev().take(LONGEST_LEAD_UP).collect();
                    let lead_up = above.into_iter().rev().skip_while(|line| !leads_up(line.text));
                    lead_up.for_each(|line| failure.push(line));
                }
                run.add(failure)
            }
        };
        tracker.body = index.map_or(Body::Aside, Body::Failure);
        tracker.run.closed = true;
    }
}

/// Whether a line is an error, or from kubeadm, whose warnings can foretell its error.
fn leads_up(text: &str) -> bool {
    let line = classify(text);
    line.role.is_error() || line.tool == Some(Tool::Kubeadm)
}
