//! kubeadm.

mod track;

use nom::{
    Parser,
    branch::alt,
    bytes::complete::take_till1,
    character::complete::char,
    combinator::{opt, value},
    sequence::{preceded, terminated},
};

use super::{
    Dialect, Said,
    token::{Parsed, bracketed, literal, starts_with_any},
    wording,
};
use crate::{
    event::{Event, Kind, Own, Role},
    report::Tool,
    run::Tracker,
    search::Starts,
};

const PHASES: [&str; 45] = [
    "addon",
    "addons",
    "api-check",
    "apiclient",
    "bootstrap",
    "bootstrap-token",
    "bootstraptoken",
    "certificates",
    "certs",
    "check-etcd",
    "check-expiration",
    "config",
    "control-plane",
    "control-plane-check",
    "control-plane-join",
    "control-plane-prepare",
    "controlplane",
    "discovery",
    "download-certs",
    "dry-run",
    "dryrun",
    "endpoint",
    "etcd",
    "etcd-join",
    "init",
    "join",
    "kubeadm",
    "kubeconfig",
    "kubelet",
    "kubelet-check",
    "kubelet-finalize",
    "kubelet-start",
    "kubelet-wait",
    "mark-control-plane",
    "markmaster",
    "patches",
    "patchnode",
    "preflight",
    "renew",
    "reset",
    "upgrade",
    "upload-certs",
    "upload-config",
    "uploadconfig",
    "wait-control-plane",
];

const SUCCESSES: Starts = Starts::new(&[
    "Your Kubernetes control-plane has initialized successfully",
    "Your Kubernetes master has initialized successfully",
    "This node has joined the cluster",
    "Node join complete",
    "Awesome, you're up-to-date",
    "You can now apply the upgrade by executing",
    "Done renewing certificates",
    "The reset process does not ",
]);

/// What kubeadm prints after a timeout, whatever the cause.
const FIXED_TEXT: Starts = Starts::new(&[
    "This error is likely caused by",
    "The kubelet is not running",
    "The kubelet is unhealthy due to",
    "No internet connection is available so",
    "Either there is no internet connection",
    "There is no internet connection",
    "so the kubelet cannot pull or find",
    "If you are on a systemd-powered system",
    "'systemctl status kubelet'",
    "'journalctl -xeu kubelet'",
    "Additionally, a control plane component may",
    "A control plane component may have crashed",
    "To troubleshoot, list all containers",
    "Here is one example how you may list",
    "'crictl ",
    "'docker ",
    "Once you have found the failing container",
    "If you know what you are doing",
    "Can be bypassed if you pass the",
    "Please, check the contents of the",
]);

const FAILED: Kind = Kind::Own(Own::PhaseFailed { phase: None, last: false });

/// How the frames of its stack trace start.
const FRAME: &str = "k8s.io/";

pub(super) struct Kubeadm;

impl Dialect for Kubeadm {
    fn tool(&self) -> Tool {
        Tool::Kubeadm
    }

    fn may_start_with(&self, first: u8) -> bool {
        b" -UTcek[".contains(&first)
            || SUCCESSES.may_start_with(first)
            || FIXED_TEXT.may_start_with(first)
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        line(text).map(Said::from)
    }

    fn openings(&self) -> &'static [&'static str] {
        &["[ERROR ", "error execution phase ", "[preflight] ", "[init] ", "[kubelet-check] "]
    }

    fn role(&self, kind: Kind, text: &str) -> Option<Role> {
        let Kind::Own(own) = kind else { return None };
        Some(match own {
            Own::Check { fatal: true, .. } => Role::Fatal,
            Own::Check { fatal: false, .. } => Role::Warning,
            Own::Phase { name } => phase_role(name, text),
            Own::PhaseFailed { last, .. } if last || text.starts_with(FRAME) => Role::Progress,
            Own::PhaseFailed { phase: Some(phase), .. } if text.ends_with(phase) => Role::Wrapper,
            _ if text.starts_with("Unfortunately") => Role::Verdict,
            // A failed health check is repeated while kubeadm goes on waiting.
            _ if text.contains("-check] ") => Role::Error,
            _ => wording::unless_it_wraps(text, Role::Fatal),
        })
    }

    /// Its error has no mark of its own, but comes just before its hint or its trace.
    fn errors_above(&self, kind: Kind, text: &str) -> usize {
        match kind {
            Kind::Own(Own::PhaseFailed { last: true, .. }) => 1,
            Kind::Own(Own::PhaseFailed { .. }) if text.starts_with(FRAME) => 2,
            _ => 0,
        }
    }

    fn stands_alone(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Own(Own::Check { fatal: true, .. }))
    }

    fn failed_phase<'a>(&self, kind: Kind<'a>) -> Option<&'a str> {
        if let Kind::Own(Own::PhaseFailed { phase, .. }) = kind { phase } else { None }
    }

    fn is_started_by(&self, program: &str, argument: &str) -> bool {
        const VERBS: [&str; 8] =
            ["init", "join", "upgrade", "reset", "config", "certs", "alpha", "token"];
        program == "kubeadm" && (argument.starts_with('-') || VERBS.contains(&argument))
    }

    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        track::event(tracker, event)
    }

    fn after_error_line(&self, tracker: &mut Tracker, event: Event) {
        track::after_error_line(tracker, event);
    }
}

fn phase_role(name: &str, text: &str) -> Role {
    if name == "reset" || text.contains("WARNING") {
        Role::Warning
    } else if ["rror", "ailed", "Couldn't", "Unable"].iter().any(|word| text.contains(word)) {
        Role::Error
    } else if name.ends_with("-check") || name.starts_with("wait-") {
        Role::Wrapper
    } else {
        Role::Progress
    }
}

pub(super) fn line(text: &str) -> Option<Kind<'_>> {
    if let Ok((_, kind)) = alt((check, phase_error)).parse(text) {
        Some(kind)
    } else if let Some(kind) = phase(text) {
        Some(kind)
    } else if text.starts_with("To see the stack trace of this error") {
        Some(Kind::Own(Own::PhaseFailed { phase: None, last: true }))
    } else if starts_with_any(
        text,
        &[
            "Unfortunately, an error has occurred",
            "k8s.io/kubernetes/cmd/kubeadm/app",
            "couldn't initialize a Kubernetes cluster",
        ],
    ) {
        Some(FAILED)
    } else if SUCCESSES.begin(text) {
        Some(Kind::Succeeded { tool: Tool::Kubeadm })
    } else {
        FIXED_TEXT.begin(text.trim_start_matches(['-', ' '])).then_some(Kind::Filler)
    }
}

/// `[ERROR Port-6443]: …` or `[WARNING Swap]: …`.
fn check(input: &str) -> Parsed<'_, Kind<'_>> {
    let level = alt((value(true, literal("[ERROR ")), value(false, literal("[WARNING "))));
    (level, terminated(take_till1(|c| c == ']' || c == ' '), char(']')))
        .map(|(fatal, name)| Kind::Own(Own::Check { name, fatal }))
        .parse(input)
}

fn phase_error(input: &str) -> Parsed<'_, Kind<'_>> {
    preceded(
        (opt(literal("error: ")), literal("error execution phase ")),
        take_till1(|c| c == ':' || c == ' '),
    )
    .map(|phase| Kind::Own(Own::PhaseFailed { phase: Some(phase), last: false }))
    .parse(input)
}

fn phase(text: &str) -> Option<Kind<'_>> {
    let (message, name) = bracketed(text.strip_prefix("error: ").unwrap_or(text)).ok()?;
    let outer = &name[..name.bytes().position(|byte| byte == b'/').unwrap_or(name.len())];
    PHASES.contains(&outer).then_some(())?;
    let message = message.trim_ascii_start();
    let has_failed = starts_with_any(message, &["FATAL", "Some fatal errors", "The system verification failed"])
            // Old releases retry for ever, so this is all that they say.
        || (name == "discovery" && message.starts_with("Failed to "))
        || (name.ends_with("-check")
                && (message.contains(" not healthy after")
                    || message.starts_with("It seems like")));
    Some(if has_failed {
        FAILED
    } else if starts_with_any(
        message,
        // Old releases end a reset with the last of these.
        &[
            "SUCCESS!",
            "The configuration for this node was successfully",
            "The kubelet configuration for this node was successfully",
            "Deleting files: ",
        ],
    ) {
        Kind::Succeeded { tool: Tool::Kubeadm }
    } else if message.starts_with("If you know what you are doing") {
        Kind::Filler
    } else {
        Kind::Own(Own::Phase { name })
    })
}

#[test]
fn phases_are_sorted_for_the_search() {
    assert!(PHASES.is_sorted());
}
