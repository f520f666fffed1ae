//! KubeKey. The lines of v2 and v3 are read here.

mod track;
mod v1;
pub(super) mod v4;

use nom::{
    Parser,
    branch::alt,
    character::complete::space0,
    combinator::{map_opt, opt, value},
    sequence::{preceded, terminated},
};

use super::{
    Dialect, Said,
    token::{
        Parsed, between, bracketed, clock_and_zone, host_tag, letters, literal, spaces,
        starts_with_any,
    },
    wording,
};
use crate::{
    event::{Event, Kind, Own, RecordKind, Role, Status},
    report::Tool,
    run::Tracker,
    search::Starts,
};

pub(super) struct KubeKey;

impl Dialect for KubeKey {
    fn tool(&self) -> Tool {
        Tool::KubeKey
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        let kind = match text.as_bytes().first()? {
            b'0'..=b'9' => return record(text).map(Said::timed),
            b'[' => v4::untimed_playbook(text)
                .or_else(|| v4::host_status(text))
                .or_else(|| v4::host_entry(text, false)),
            0xe2 => v4::host_status(text),
            _ => untimed(text),
        };
        let kind = kind.or_else(|| v1::untimed(text));
        kind.map(Said::from).or_else(|| v1::record(text).map(Said::timed))
    }

    fn openings(&self) -> &'static [&'static str] {
        &["error: Pipeline[", "ERRO["]
    }

    fn marks(&self) -> &'static [&'static str] {
        &[
            wording::COMMAND_START,
            wording::COMMAND_END,
            "exec failed after ",
            "] exec failed",
            " run failed",
        ]
    }

    fn read_marked<'a>(&self, text: &'a str, mark: &'a str) -> Option<Said<'a>> {
        let kind = match mark.as_bytes().first()? {
            b']' if text.contains("Module[") => closing(text),
            b' ' => v4::closing(text),
            _ => Some(Kind::Own(Own::CommandFailed)),
        };
        kind.map(Said::from)
    }

    fn role(&self, kind: Kind, text: &str) -> Option<Role> {
        let Kind::Own(own) = kind else { return None };
        match own {
            Own::Closing { module: None, task: None, .. } => {
                Some(wording::unless_it_wraps(text, Role::Fatal))
            }
            Own::Closing { .. } if text.trim_end_matches(':').ends_with("failed") => {
                Some(Role::Verdict)
            }
            Own::Closing { .. } | Own::CommandFailed => {
                Some(wording::unless_it_wraps(text, Role::Error))
            }
            _ => None,
        }
    }

    fn is_started_by(&self, program: &str, argument: &str) -> bool {
        const VERBS: [&str; 9] =
            ["create", "upgrade", "add", "delete", "init", "artifact", "certs", "run", "precheck"];
        program == "kk" && (argument.starts_with('-') || VERBS.contains(&argument))
    }

    fn wraps(&self) -> &'static [Tool] {
        &[Tool::Kubeadm, Tool::Helm]
    }

    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        track::event(tracker, event)
    }

    fn after_error_line(&self, tracker: &mut Tracker, event: Event) {
        track::after_error_line(tracker, event);
    }
}

/// A line that starts with KubeKey's timestamp, and that timestamp.
pub(super) fn record(text: &str) -> Option<(&str, Kind<'_>)> {
    let (rest, time) = terminated(clock_and_zone, literal(" ")).parse(text).ok()?;
    let kind = match if rest.starts_with('[') { tagged(rest) } else { host_record(rest) } {
        Ok((_, kind)) => kind,
        Err(_) if rest.starts_with("Pipeline[") && rest.contains("execute success") => {
            Kind::Succeeded { tool: Tool::KubeKey }
        }
        // Up to v2.1.1 an error has no level tag.
        Err(_) if rest.ends_with(" is required.") => level_error(rest),
        Err(_) => Kind::Progress { tool: Tool::KubeKey },
    };
    Some((time, kind))
}

fn host_record(input: &str) -> Parsed<'_, Kind<'_>> {
    map_opt((letters, literal(": "), host_tag), |(label, _, host)| {
        let status = |status| Kind::Status { tool: Tool::KubeKey, host, status };
        Some(match label {
            "success" => status(Status::Ok),
            "skipped" => status(Status::Skipped),
            "retry" => status(Status::Retry),
            "failed" => status(Status::Failed),
            "message" => Kind::Own(Own::Record { host, stream: RecordKind::Message }),
            "stdout" => Kind::Own(Own::Record { host, stream: RecordKind::Stdout }),
            "command" | "stderr" | "rollback" => {
                Kind::Own(Own::Record { host, stream: RecordKind::Debug })
            }
            _ => return None,
        })
    })
    .parse(input)
}

/// A step's banner, or a line with a level.
fn tagged(input: &str) -> Parsed<'_, Kind<'_>> {
    let (rest, tag) = terminated(bracketed, opt(spaces)).parse(input)?;
    let kind = match tag {
        "WARN" | "DEBU" => Kind::Warning,
        "ERRO" if rest.starts_with("rollback-failed") => Kind::Warning,
        "ERRO" | "FATA" => level_error(rest),
        _ if tag.starts_with("Playbook ") => v4::playbook(rest),
        _ => Kind::Step { tool: Tool::KubeKey, within: Some(tag), name: rest },
    };
    Ok(("", kind))
}

fn level_error(message: &str) -> Kind<'_> {
    let host = message
        .split_once(": ")
        .filter(|(host, rest)| !host.contains(' ') && rest.ends_with(" is required."));
    Kind::Fatal { tool: Tool::KubeKey, host: host.map(|(host, _)| host), task: None }
}

/// A line without a timestamp.
pub(super) fn untimed(text: &str) -> Option<Kind<'_>> {
    const PROGRESS: Starts = Starts::new(&[
        "Please wait for the installation to complete",
        "Continue this installation?",
        "Continue upgrading cluster?",
        "This is a simple check of your environment",
        "downloading amd64 ",
        "downloading arm64 ",
        "downloading image: ",
    ]);
    if let Ok((_, kind)) = alt((host_entry, logo)).parse(text) {
        Some(kind)
    } else if text.starts_with("error: Pipeline[") {
        closing(text)
    } else if is_refusal(text) {
        Some(Kind::Fatal { tool: Tool::KubeKey, host: None, task: None })
    } else if text.starts_with("Installation is complete.") {
        Some(Kind::Succeeded { tool: Tool::KubeKey })
    } else {
        PROGRESS.begin(text).then_some(Kind::Progress { tool: Tool::KubeKey })
    }
}

/// kk prints these as plain sentences, and exits with no error.
fn is_refusal(text: &str) -> bool {
    const REFUSALS: Starts = Starts::new(&[
        "Incorrect runtime. ",
        "When the environment has at least three masters",
        "When the environment is not HA",
        "You cannot set up the internal load balancer",
    ]);
    REFUSALS.begin(text)
        || (text.starts_with("The Kubernetes version: ") && text.ends_with("supported."))
}

/// The logo's first row, with or without the spaces and underscores that forums take.
fn logo(input: &str) -> Parsed<'_, Kind<'_>> {
    let row = (
        literal("|"),
        space0,
        literal("| / /"),
        space0,
        literal("| |"),
        space0,
        literal("| | / /"),
    );
    value(Kind::Start { tool: Tool::KubeKey }, row).parse(input)
}

/// `error: Pipeline[P] execute failed: Module[M] exec failed:`, or any end of it.
fn closing(text: &str) -> Option<Kind<'_>> {
    let (pipeline, module) = (between(text, "Pipeline[", ']'), between(text, "Module[", ']'));
    let has_failed = text.contains("] execute failed") || text.contains("] exec failed");
    has_failed.then_some(Kind::Own(Own::Closing { pipeline, module, task: None }))
}

/// `failed: [node1] [Task] exec failed after …`. Ansible's `failed: [node1] (item=…)` is not one.
fn host_entry(input: &str) -> Parsed<'_, Kind<'_>> {
    let entry = (preceded(literal("failed: "), host_tag), space0, opt(bracketed));
    map_opt((entry, nom::combinator::rest), |((host, _, task), rest): (_, &str)| {
        let is_ansible = starts_with_any(rest, &["(item", "=>", "("]);
        (!is_ansible).then_some(Kind::Fatal { tool: Tool::KubeKey, host: Some(host), task })
    })
    .parse(input)
}
