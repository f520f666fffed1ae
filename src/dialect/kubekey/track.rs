//! KubeKey's attempts, retries and closing errors.

use super::v1;
use crate::{
    dialect::wording,
    event::{Event, Kind, Own, RecordKind, Status},
    input::Line,
    report::Tool::KubeKey,
    run::{Body, FailedStep, MOST_WITH_TEXT, Tracker},
    search,
};

/// Returns whether the event is one of those that are tracked here.
pub(super) fn event(tracker: &mut Tracker, event: Event) -> bool {
    match event.kind {
        Kind::Own(Own::Record { .. } | Own::Closing { .. })
        | Kind::Status { tool: KubeKey, .. }
        | Kind::Fatal { tool: KubeKey, .. } => result_or_record(tracker, event),
        Kind::Own(Own::CommandFailed) if tracker.body == Body::Loose && !tracker.run.closed => {
            tracker.fail_headless(KubeKey, event.line);
            tracker.text(event);
        }
        _ => return false,
    }
    true
}

pub(super) fn after_error_line(tracker: &mut Tracker, event: Event) {
    let text = event.line.text;
    if let Body::Attempt(index) = tracker.body {
        let has_failed = matches!(
            event.kind,
            Kind::Own(
                Own::CommandFailed | Own::PhaseFailed { .. } | Own::Check { fatal: true, .. }
            )
        );
        let Some(attempt) = tracker.run.attempts.get_mut(index).filter(|_| has_failed) else {
            return;
        };
        attempt.doubt = None;
    } else if let Some((node, failure)) = v1::node_field(text).zip(tracker.open_failure()) {
        failure.host = Some(node.to_owned());
        tracker.body = Body::Loose;
    }
    if search::find(text, wording::COMMAND_END).is_some() {
        tracker.body = Body::Loose;
    }
}

fn result_or_record(tracker: &mut Tracker, event: Event) {
    let line = event.line;
    adopt_headless(tracker, event);
    let opens = match event.kind {
        Kind::Own(Own::Record { .. }) => true,
        Kind::Fatal { .. } if event.time.is_some() => true,
        Kind::Own(Own::Closing { module, task, .. }) => {
            // KubeKey v4 prints its closing error twice.
            let earlier_task =
                tracker.run.closing.as_ref().and_then(|closing| closing.task.as_deref());
            module.is_some() || task.is_some() && task != earlier_task
        }
        _ => false,
    };
    tracker.enter(KubeKey, line, opens || !tracker.run.is_by(KubeKey) || tracker.run.succeeded);
    match event.kind {
        Kind::Own(Own::Record { host, stream }) => open_record(tracker, host, stream, line),
        Kind::Status { host, status, .. } => settle_host(tracker, host, status, event),
        Kind::Own(Own::Closing { pipeline, module, task }) => {
            close(tracker, [pipeline, module], task, line)
        }
        Kind::Fatal { host, task, .. } => entry(tracker, host, task, event),
        _ => {}
    }
}

/// An excerpt can start inside a record. Its lines so far become an attempt of a host not yet known.
fn adopt_headless(tracker: &mut Tracker, event: Event) {
    let continues = matches!(event.kind, Kind::Own(Own::Record { .. }) | Kind::Status { .. });
    let is_first = tracker.run.step.line < tracker.boundary
        && tracker.run.attempts.is_empty()
        && !tracker.run.is_by(KubeKey);
    let headless =
        tracker.run.failures.pop_if(|failure| failure.headless && tracker.command.is_none());
    if let Some(mut failure) = headless {
        (failure.tool, tracker.run.closed) = (KubeKey, false);
        tracker.note_tool(KubeKey);
        tracker.run.step.name.clear();
        if continues && failure.host.is_none() {
            tracker.run.attempts.push(failure)
        } else {
            tracker.run.failures.push(failure)
        }
    } else if continues
        && (is_first || tracker.command.is_some() || tracker.boundary < tracker.last_output)
    {
        let mut attempt = FailedStep::new(KubeKey, tracker.boundary);
        attempt.doubt = Some(0..0);
        tracker.loose.within(tracker.boundary..).for_each(|line| attempt.text.push(line));
        if attempt.has_text() {
            tracker.enter(KubeKey, event.line, true);
            tracker.run.attempts.push(attempt);
        }
    }
}

fn open_record(tracker: &mut Tracker, host: &str, stream: RecordKind, line: Line) {
    tracker.body = match attempt(tracker, host, line).filter(|_| stream != RecordKind::Debug) {
        Some(index) => {
            if let (Some(lines), RecordKind::Message) =
                (&mut tracker.run.attempts[index].doubt, stream)
            {
                *lines = line.at.line..u64::MAX;
            }
            Body::Attempt(index)
        }
        None => Body::Aside,
    };
    for (index, attempt) in tracker.run.attempts.iter_mut().enumerate() {
        let is_open = tracker.body == Body::Attempt(index) && stream == RecordKind::Message;
        if let Some(lines) =
            attempt.doubt.as_mut().filter(|lines| !is_open && lines.end == u64::MAX)
        {
            lines.end = line.at.line;
        }
    }
}

/// The index of this host's attempt at the current step, if there is room for one.
fn attempt(tracker: &mut Tracker, host: &str, line: Line) -> Option<usize> {
    // KubeKey calls its own machine `localhost` in notices and `LocalHost` in errors.
    let is_host = |attempt: &FailedStep| {
        attempt.host.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(host))
    };
    if let Some(index) = tracker.run.attempts.iter().position(is_host) {
        return Some(index);
    }
    (tracker.run.attempts.len() < MOST_WITH_TEXT).then(|| {
        let mut attempt = tracker.run.new_failure(KubeKey, Some(host), line);
        attempt.doubt = Some(0..0);
        tracker.run.attempts.push(attempt);
        tracker.run.attempts.len() - 1
    })
}

fn settle_host(tracker: &mut Tracker, host: &str, status: Status, event: Event) {
    if matches!(status, Status::Ok | Status::Skipped) {
        let is_settled = |attempt: &FailedStep| match &attempt.host {
            Some(name) => name.eq_ignore_ascii_case(host),
            None => status == Status::Ok && attempt.doubt.is_some(),
        };
        tracker.run.attempts.retain(|attempt| !is_settled(attempt));
        // With no other host in doubt, the success is that of the host whose head was not pasted.
        if status == Status::Ok && tracker.run.attempts.iter().all(|attempt| attempt.host.is_none())
        {
            tracker.run.attempts.clear();
        }
        return;
    }
    let mut attempt = take_attempt(tracker, host, event.line);
    if status == Status::Retry {
        attempt.first_retry.get_or_insert(event.line.at.line);
    }
    attempt.push(event.line);
    // A failure in KubeKey v4, whose host lines have no time, may yet be retried or rescued.
    if status == Status::Failed && event.time.is_some() {
        tracker.run.add(attempt);
    } else if tracker.run.attempts.len() < MOST_WITH_TEXT {
        tracker.run.attempts.push(attempt);
    }
}

/// This host's attempt, now known to have failed, with any lines whose host was not pasted.
fn take_attempt(tracker: &mut Tracker, host: &str, line: Line) -> FailedStep {
    let mut take = |wanted: &dyn Fn(&FailedStep) -> bool| {
        tracker.run.attempts.iter().position(wanted).map(|index| tracker.run.attempts.remove(index))
    };
    let own =
        take(&|attempt| attempt.host.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(host)));
    let unclaimed = take(&|attempt| attempt.host.is_none());
    let mut attempt = own.unwrap_or_else(|| tracker.run.new_failure(KubeKey, None, line));
    if let Some(earlier) = unclaimed {
        attempt.take_in(&earlier);
    }
    (attempt.host, attempt.doubt) = (Some(host.to_owned()), None);
    attempt
}

fn close(tracker: &mut Tracker, within: [Option<&str>; 2], task: Option<&str>, line: Line) {
    tracker.run.closed = true;
    let is_bare = within == [None, None] && task.is_none();
    if tracker.run.closing.is_none() || !is_bare {
        let mut closing = tracker.run.new_failure(KubeKey, None, line);
        if within[1].is_some() {
            closing.within = within.into_iter().flatten().map(str::to_owned).collect();
        }
        closing.task = task.map(str::to_owned);
        tracker.run.closing = Some(closing);
    }
    if let Some(closing) = &mut tracker.run.closing {
        closing.push(line);
    }
    if task.is_some() {
        tracker.body = Body::Closing;
        for attempt in std::mem::take(&mut tracker.run.attempts) {
            if attempt.doubt.is_none() {
                tracker.run.add(attempt);
            }
        }
    }
}

/// A host's entry in the closing error, or an error that ends the run by itself.
fn entry(tracker: &mut Tracker, host: Option<&str>, task: Option<&str>, event: Event) {
    let is_same = |failure: &FailedStep| match host {
        Some(host) => failure.is_on(host),
        // KubeKey v1 repeats its error as it exits.
        None => event.time.is_none(),
    };
    let index = tracker.run.failures.iter().rposition(is_same).or_else(|| {
        let failure = match host {
            Some(host) => take_attempt(tracker, host, event.line),
            None => tracker.run.new_failure(KubeKey, None, event.line),
        };
        tracker.run.add(failure)
    });
    let Some(index) = index else { return tracker.body = Body::Aside };
    if task.is_some() {
        tracker.run.failures[index].task = task.map(str::to_owned);
    }
    tracker.body = Body::Failure(index);
    tracker.text(event);
    if !wording::runs_on(event.line.text) && !event.line.text.starts_with('[') {
        tracker.body = Body::Loose;
    }
}
