//! RKE1.

use super::{
    Dialect, Said, logrus,
    stepwise::Stepwise,
    token::{between, bracketed},
};
use crate::{
    event::{Event, Kind, Level, Role},
    report::Tool,
    run::Tracker,
    search::Starts,
};

const TOOL: Tool = Tool::Rke;

/// The parts of RKE that put their names before their messages.
const PARTS: Starts = Starts::new(&[
    "[addons] ",
    "[authz] ",
    "[certificates] ",
    "[controlPlane] ",
    "[controlplane] ",
    "[dialer] ",
    "[dns] ",
    "[etcd] ",
    "[healthcheck] ",
    "[ingress] ",
    "[network] ",
    "[reconcile] ",
    "[state] ",
    "[sync] ",
    "[worker] ",
    "[workerPlane] ",
]);

const ERRORS: Starts = Starts::new(&[
    "Cluster must have at least one etcd plane host",
    "Failed to get job complete status",
    "Failed to apply the ServiceAccount needed for job",
    "Failed to validate cluster: ",
    "Unsupported Docker version found",
    "Provisioning incomplete, host(s) ",
]);

/// Only a warning: RKE goes on without the host, and fails later for want of it.
const HOST_LOST: &str = "Failed to set up SSH tunneling";

const CAUSES: [&str; 2] = ["Can't pull Docker image [", "] failed to check etcd health: "];

/// Rancher shows these with no level.
const PLANE_ERRORS: Starts = Starts::new(&[
    "[etcd] Failed to bring up ",
    "[controlPlane] Failed to ",
    "[workerPlane] Failed to ",
]);

pub(super) struct Rke;

impl Dialect for Rke {
    fn tool(&self) -> Tool {
        TOOL
    }

    fn may_start_with(&self, first: u8) -> bool {
        first == b'[' || logrus::may_start_with(first)
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        let bare = || PLANE_ERRORS.begin(text).then_some((Level::Fatal, text));
        let (level, message) = logrus::record(text).or_else(bare)?;
        let kind = match level {
            Level::Info => notice(message)?,
            Level::Warning if message.starts_with(HOST_LOST) => {
                Kind::Fatal { tool: TOOL, host: host(message), task: None }
            }
            // The error that follows says less.
            Level::Warning if CAUSES.iter().any(|cause| message.contains(cause)) => {
                Kind::Error { tool: TOOL }
            }
            Level::Fatal if PARTS.begin(message) || ERRORS.begin(message) => {
                Kind::Fatal { tool: TOOL, host: host(message), task: part(message) }
            }
            _ => return None,
        };
        Some(kind.into())
    }

    fn role(&self, kind: Kind, text: &str) -> Option<Role> {
        let only_sums_up = text.contains("failed to connect to the following etcd host(s)");
        let role = if only_sums_up { Role::Verdict } else { Role::Fatal };
        matches!(kind, Kind::Fatal { .. }).then_some(role)
    }

    fn is_started_by(&self, program: &str, argument: &str) -> bool {
        (program == "rke" || program.starts_with("rke_"))
            && (argument.starts_with('-') || matches!(argument, "up" | "etcd" | "cert"))
    }

    #[inline]
    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        let closes =
            |event: Event| matches!(event.kind, Kind::Log { level: Level::Fatal, unit: None, .. });
        let is_tracked = Stepwise { tool: TOOL, closes }.track(tracker, event);
        if is_tracked && event.line.text.contains(HOST_LOST) {
            tracker.run.closed = false;
        }
        is_tracked
    }
}

fn notice(message: &str) -> Option<Kind<'_>> {
    if let Some(name) = part(message) {
        Some(Kind::Step { tool: TOOL, within: None, name })
    } else if message.starts_with("Running RKE version") {
        Some(Kind::Start { tool: TOOL })
    } else if message.starts_with("Finished building Kubernetes cluster successfully") {
        Some(Kind::Succeeded { tool: TOOL })
    } else {
        matches!(message, "Initiating Kubernetes cluster" | "Building Kubernetes cluster")
            .then_some(Kind::Progress { tool: TOOL })
    }
}

fn part(message: &str) -> Option<&str> {
    PARTS.begin(message).then(|| Some(bracketed(message).ok()?.1))?
}

/// The host of an error that names just one.
fn host(message: &str) -> Option<&str> {
    let named = ["ost [", "hosts [", "host(s) ["].iter().find_map(|it| between(message, it, ']'));
    named.filter(|host| !host.contains([' ', ',']))
}
