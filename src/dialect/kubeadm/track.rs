//! kubeadm when it is run bare. Its errors have no head, so a failure takes the lines before it.

use crate::{
    event::{Event, Kind, Level, Own, Program},
    report::Tool::Kubeadm,
    run::{Body, FailedStep, Tracker},
};

/// Returns whether the event is one of those that are tracked here.
pub(super) fn event(tracker: &mut Tracker, event: Event) -> bool {
    let line = event.line;
    let is_own = match event.kind {
        Kind::Own(Own::Phase { .. } | Own::Check { .. } | Own::PhaseFailed { .. }) => {
            !tracker.is_nested(Kubeadm)
        }
        Kind::Log { level: Level::Info, unit: None, .. } => {
            // After a success, that command is the `kubeadm join` which kubeadm itself has printed.
            tracker.command == Some(Program::Installer(Kubeadm)) && !tracker.run.has_succeeded()
        }
        _ => false,
    };
    if !is_own {
        if is_pasted_after(tracker, event) {
            tracker.body = Body::Loose;
        }
        return false;
    }
    match event.kind {
        Kind::Own(Own::PhaseFailed { phase, last }) => {
            // A second closing error is a second run's.
            if phase.is_some() && tracker.run.closed {
                tracker.command.get_or_insert(Program::Other);
            }
            tracker.fail_headless(Kubeadm, line);
            tracker.run.closed |= last;
        }
        Kind::Own(Own::Check { fatal: true, .. }) => tracker.fail_headless(Kubeadm, line),
        // kubeadm goes on printing after it has declared an upgrade done.
        Kind::Own(Own::Phase {
            name: "upgrade/kubelet" | "upgrade/addon" | "upgrade" | "addons",
        }) if tracker.run.succeeded && tracker.command.is_none() => {}
        Kind::Own(Own::Phase { name }) => {
            tracker.bare_progress(Kubeadm, line);
            tracker.run.begin_step(None, name, line.at.line);
            tracker.run.is_cleanup |= name == "reset";
        }
        _ => tracker.bare_progress(Kubeadm, line),
    }
    tracker.text(event);
    true
}

/// Whether a service's error follows a failure whose last line was not copied.
fn is_pasted_after(tracker: &mut Tracker, event: Event) -> bool {
    // A preflight check quotes the log of the program that it ran.
    let quotes_logs =
        |failure: &FailedStep| failure.text.iter().any(|it| it.text.contains("[ERROR "));
    matches!(event.kind, Kind::Log { level: Level::Error | Level::Fatal | Level::Unstated, .. })
        && tracker.run.is_by(Kubeadm)
        && tracker.open_failure().is_some_and(|failure| !quotes_logs(failure))
}

pub(super) fn after_error_line(tracker: &mut Tracker, event: Event) {
    if matches!(event.kind, Kind::Own(Own::PhaseFailed { last: true, .. }))
        && tracker.open_failure().is_some_and(|failure| failure.headless)
    {
        tracker.body = Body::Loose;
    }
}
