//! Ansible's failures: which are ignored, which rescued, and which final.

use std::cell::LazyCell;

use super::result;
use crate::{
    dialect::wording,
    event::{Event, Kind, Own},
    input::{Line, Transcript},
    report::Tool::{Ansible, KsInstaller},
    run::{Body, FailedStep, MOST_WITH_TEXT, Tracker},
};

/// How many tasks can lie between an error and the task that reports it.
const LEAD_UP_TASKS: u64 = 4;

/// Returns whether the event is one of those that are tracked here.
pub(super) fn event(tracker: &mut Tracker, event: Event) -> bool {
    let line = event.line;
    match event.kind {
        Kind::Status { tool: Ansible, host, .. } => {
            tracker.enter(Ansible, line, true);
            went_on(tracker, host);
        }
        Kind::Own(Own::Result { host: Some(host), body }) => {
            tracker.enter(Ansible, line, true);
            let foreword = tracker.run.closing.take();
            went_on(tracker, host);
            fail(tracker, Some(host), line, body);
            add_foreword(tracker, foreword);
        }
        Kind::Own(Own::Result { host: None, body }) => fragment(tracker, line, body),
        Kind::Own(Own::StepName { name }) => {
            tracker.enter(Ansible, line, true);
            name_step(tracker, name, line);
        }
        Kind::Own(Own::Foreword) => {
            tracker.enter(Ansible, line, true);
            tracker.run.closing = Some(tracker.run.new_failure(Ansible, None, line));
            tracker.body = Body::Closing;
            tracker.text(event);
        }
        Kind::Own(Own::Section) => section(tracker, event),
        Kind::Own(Own::Ignoring) => {
            tracker.enter(Ansible, line, false);
            ignore(tracker);
        }
        Kind::Own(Own::Recap { host, failed }) => {
            tracker.enter(Ansible, line, tracker.is_foreign(Ansible));
            recap(tracker, host, failed, line);
        }
        Kind::Fatal { tool: Ansible, .. } => {
            tracker.enter(Ansible, line, true);
            let failure = tracker.run.new_failure(Ansible, None, line);
            tracker.body = tracker.run.add(failure).map_or(Body::Aside, Body::Failure);
            tracker.run.closed = true;
            tracker.text(event);
        }
        Kind::Text if is_source_excerpt(tracker, line.text) => {}
        _ => return false,
    }
    true
}

/// Under `Origin:`, ansible shows the numbered lines of the playbook. They are no output.
fn is_source_excerpt(tracker: &mut Tracker, text: &str) -> bool {
    let last = tracker.open_failure().and_then(|failure| failure.text.iter().next_back());
    last.is_some_and(|last| last.text.starts_with("Origin: "))
        && text.starts_with(|first: char| first.is_ascii_digit() || first == '^')
}

/// A host that runs a later task has had its failure rescued.
fn went_on(tracker: &mut Tracker, host: &str) {
    let run = &mut tracker.run;
    host.clone_into(&mut run.last_host);
    run.closing = None;
    let is_rescued =
        |failure: &FailedStep| failure.step_number < run.step.number && failure.is_on(host);
    if let Some(index) = run.failures.iter().position(is_rescued) {
        let failure = run.failures.remove(index);
        run.rescued.retain(|earlier| !earlier.is_on(host));
        if run.rescued.len() < MOST_WITH_TEXT {
            run.rescued.push(failure);
        }
    }
}

fn fail(tracker: &mut Tracker, host: Option<&str>, line: Line, body: &Transcript) {
    let run = &mut tracker.run;
    let is_same_loop = |failure: &&mut FailedStep| {
        failure.step_number == run.step.number && failure.host.as_deref() == host
    };
    if let Some(failure) = run.failures.iter_mut().rfind(is_same_loop) {
        return failure.push_result(body);
    }
    let mut failure = run.new_failure(Ansible, host, line);
    failure.push_result(body);
    let name = LazyCell::new(|| run.step.name.to_ascii_lowercase());
    let only_reports = || *name == "fail" || name.ends_with(".fail");
    let gives_up = || {
        let words = ["fail", "abort", "stop", "error", "stderr", "display", "print"];
        words.iter().any(|word| name.contains(word))
    };
    let is_recent = |earlier: &&FailedStep| {
        earlier.host.as_deref() == host && run.step.number - earlier.step_number <= LEAD_UP_TASKS
    };
    let ignored = run.ignored.iter().filter(is_recent).find(|_| only_reports());
    let earlier = ignored.or_else(|| run.rescued.iter().find(is_recent).filter(|_| gives_up()));
    if let Some(earlier) = earlier.filter(|_| !failure.muted) {
        failure.lead_up.clone_from(&earlier.results);
    }
    run.add(failure);
}

/// The output under this heading is that of the last result.
fn section(tracker: &mut Tracker, event: Event) {
    let run = &tracker.run;
    if run.tools.is_empty() || tracker.is_foreign(Ansible) {
        return tracker.text(event);
    }
    let is_last = |failure: &FailedStep| {
        failure.step_number == run.step.number
            && failure.host.as_ref().is_none_or(|host| *host == run.last_host)
    };
    tracker.body = run.failures.iter().rposition(is_last).map_or(Body::Aside, Body::Failure);
}

/// An exception's text can be in the foreword alone.
fn add_foreword(tracker: &mut Tracker, foreword: Option<FailedStep>) {
    let error = foreword.as_ref().and_then(|foreword| foreword.text.iter().next());
    if let Some((error, failure)) = error.zip(tracker.run.failures.last_mut())
        && failure.is_on(&tracker.run.last_host)
    {
        failure.foreword.get_or_insert_with(|| (error.at, error.text.to_owned()));
    }
}

/// Some lines from inside a result, or any other JSON.
fn fragment(tracker: &mut Tracker, line: Line, body: &Transcript) {
    let awaits_dump =
        |failure: &&mut FailedStep| failure.tool == KsInstaller && failure.within.len() == 1;
    if let Some(component) = tracker.run.failures.last_mut().filter(awaits_dump) {
        return component.push_result(body);
    }
    if tracker.in_record() {
        return body
            .iter()
            .for_each(|line| tracker.text(Event { line, time: None, kind: Kind::Text }));
    }
    let shows_failure = result::fields(body).iter().any(|field| match field.key {
        "stderr" | "stderr_lines" | "module_stderr" | "failures" | "assertion" => true,
        "msg" => wording::complains(&field.text),
        "rc" => field.text != "0",
        "failed" => field.text == "true",
        "event" => field.text == "runner_on_failed",
        _ => false,
    });
    if shows_failure {
        tracker.enter(Ansible, line, true);
        fail(tracker, None, line, body);
    } else {
        body.iter().for_each(|line| tracker.loose.add(line));
    }
}

fn name_step(tracker: &mut Tracker, name: &str, line: Line) {
    let run = &mut tracker.run;
    if run.step.name.is_empty() {
        for failure in
            run.failures.iter_mut().filter(|failure| failure.step_number == run.step.number)
        {
            failure.banner = Some(name.to_owned());
        }
    }
    // Kubespray hides the banner of a task until its first result.
    if !name.starts_with(&run.step.name) && !run.step.name.ends_with(name)
        || run.step.name.is_empty()
    {
        name.clone_into(&mut run.step.name);
        run.step.within.clear();
        run.step.line = line.at.line;
    }
    tracker.aside.push(line);
}

/// `...ignoring` comes after the last result of the host that it is for.
fn ignore(tracker: &mut Tracker) {
    let run = &mut tracker.run;
    run.closing = None;
    let in_step = |failure: &FailedStep| failure.step_number == run.step.number;
    let own =
        run.failures.iter().position(|failure| in_step(failure) && failure.is_on(&run.last_host));
    if let Some(index) = own.or_else(|| run.failures.iter().position(in_step)) {
        let failure = run.failures.remove(index);
        failure.results.iter().for_each(|result| tracker.aside.append(result));
        run.ignored = Some(failure);
    }
}

/// The recap has the last word, since a failed host still runs handlers and `always` blocks.
fn recap(tracker: &mut Tracker, host: &str, failed: bool, line: Line) {
    let run = &mut tracker.run;
    run.recap = Some(failed || run.recap == Some(true));
    if !failed {
        run.failures.retain(|failure| !failure.is_on(host));
    } else if !run.failures.iter().any(|failure| failure.is_on(host)) {
        if let Some(unclaimed) = run
            .failures
            .iter_mut()
            .find(|failure| failure.host.is_none() && failure.tool == Ansible)
        {
            return unclaimed.host = Some(host.to_owned());
        }
        let rescued = run
            .rescued
            .iter()
            .position(|failure| failure.is_on(host))
            .map(|index| run.rescued.remove(index));
        let mut failure = rescued
            .or_else(|| run.closing.take())
            .unwrap_or_else(|| FailedStep::new(Ansible, line.at.line));
        failure.host = Some(host.to_owned());
        run.add(failure);
        tracker.aside.push(line);
    }
}
