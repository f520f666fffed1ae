//! The lines of ansible's default output.

pub(super) mod document;
pub(crate) mod result;
mod track;

use nom::{
    Parser,
    branch::alt,
    bytes::complete::take_until,
    character::complete::{alpha0, char, digit1, space0, space1},
    combinator::{opt, rest, value},
    sequence::{preceded, terminated},
};

use super::{
    Dialect, Said,
    token::{Parsed, bracketed, literal, starts_with_any, word},
    wording,
};
use crate::{
    event::{Event, Kind, Own, Role, Status},
    report::Tool,
    run::Tracker,
    search::{self, Starts},
};

pub(super) struct Ansible;

impl Dialect for Ansible {
    fn tool(&self) -> Tool {
        Tool::Ansible
    }

    fn may_start_with(&self, first: u8) -> bool {
        b".[AEFMNPRSTcfiost".contains(&first)
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        head(text).map(Said::Head).or_else(|| line(text).map(Said::from))
    }

    fn openings(&self) -> &'static [&'static str] {
        &[
            "fatal: [",
            "failed: [",
            "ok: [",
            "changed: [",
            "TASK [",
            "PLAY [",
            "PLAY RECAP",
            "ERROR! ",
        ]
    }

    fn marks(&self) -> &'static [&'static str] {
        &[
            "FAILED! => ",
            "UNREACHABLE! => ",
            " | FAILED",
            " | SUCCESS",
            " | CHANGED",
            ": ok=",
            "] ***",
        ]
    }

    fn read_marked<'a>(&self, text: &'a str, mark: &'a str) -> Option<Said<'a>> {
        match mark.as_bytes().first()? {
            b' ' => ad_hoc_head(text).map(Said::Head),
            b':' => recap(text).map(Said::from),
            b']' => cut_banner(text).map(Said::from),
            _ => Some(Said::Head(ad_hoc_head(text).unwrap_or_else(|| cut_head(text, mark)))),
        }
    }

    fn role(&self, kind: Kind, text: &str) -> Option<Role> {
        match kind {
            Kind::Own(Own::Foreword) => Some(wording::unless_it_wraps(text, Role::Error)),
            Kind::Own(Own::Recap { .. }) => Some(Role::Verdict),
            _ => None,
        }
    }

    fn is_started_by(&self, program: &str, argument: &str) -> bool {
        // `ansible-playbook [core 2.15]` is the output of `--version`.
        (program == "ansible-playbook" && argument != "[core") || program == "ezctl"
    }

    fn wraps(&self) -> &'static [Tool] {
        &[Tool::Kubeadm, Tool::Helm]
    }

    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        track::event(tracker, event)
    }
}

/// The first line of a host's result.
pub(super) struct Head<'a> {
    pub(super) host: &'a str,
    pub(super) status: Status,
    /// What follows `=>`: JSON, the start of it, or nothing where YAML follows.
    pub(super) body: Option<&'a str>,
}

pub(super) fn head(text: &str) -> Option<Head<'_>> {
    let status = alt((
        value(Status::Ok, alt((literal("ok: "), literal("changed: ")))),
        value(Status::Skipped, literal("skipping: ")),
        value(Status::Failed, alt((literal("fatal: "), literal("failed: ")))),
    ));
    let (rest, (status, tag)) = (status, bracketed).parse(text).ok()?;
    // A delegated task belongs to the host before the arrow.
    let host = word(tag).map_or(tag, |(_, host)| host);
    let is_kubekey =
        text.starts_with("failed") && !starts_with_any(rest.trim_ascii_start(), &["(", "=>"]);
    (!is_kubekey).then(|| Head { host, status, body: body(rest) })
}

/// Loop labels can hold `=>` and braces of their own, so the result is found by its shape.
fn body(rest: &str) -> Option<&str> {
    if rest.is_empty() {
        return None;
    }
    let json =
        search::find(rest, "=> {\"").or_else(|| rest.ends_with("=> {").then(|| rest.len() - 4));
    let arrow = json.or_else(|| {
        let last =
            memchr::memrchr_iter(b'=', rest.as_bytes()).find(|at| rest[*at..].starts_with("=>"));
        last.filter(|at| !rest[*at..].starts_with("=> (item"))
    })?;
    Some(rest[arrow + 2..].trim_ascii_start())
}

/// The result of an ad-hoc command: `node1 | FAILED! => {`, `node1 | FAILED | rc=1 >>`.
pub(super) fn ad_hoc_head(text: &str) -> Option<Head<'_>> {
    let parsed: Parsed<_> = (word, literal(" | "), alpha0).parse(text);
    let (rest, (host, _, verdict)) = parsed.ok()?;
    let status = match verdict {
        "SUCCESS" | "CHANGED" => Status::Ok,
        "FAILED" | "UNREACHABLE" => Status::Failed,
        _ => return None,
    };
    Some(Head { host, status, body: body(rest).or(Some("")) })
}

/// A failed result whose `fatal:` was not copied.
fn cut_head<'a>(text: &'a str, mark: &'a str) -> Head<'a> {
    let before = &text[..text.len() - mark.len()];
    let host = before.rsplit_once('[').and_then(|(_, tag)| tag.split([']', ' ']).next());
    let body = mark.split_once("=> ").map(|(_, body)| body);
    Head { host: host.unwrap_or_default(), status: Status::Failed, body }
}

fn line(text: &str) -> Option<Kind<'_>> {
    const PROGRESS: Starts = Starts::new(&[
        "PLAY [",
        "PLAY RECAP",
        "NO MORE HOSTS LEFT",
        "included: /",
        "task path: ",
        "skipping: no hosts",
        "ASYNC ",
    ]);
    if let Ok((_, kind)) = alt((banner, retrying)).parse(text) {
        Some(kind)
    } else if text.starts_with("...ignoring") {
        Some(Kind::Own(Own::Ignoring))
    } else if matches!(
        text,
        "STDOUT:" | "STDERR:" | "MSG:" | "MODULE_STDOUT:" | "MODULE_STDERR:" | "EXCEPTION:"
    ) {
        Some(Kind::Own(Own::Section))
    } else if PROGRESS.begin(text) {
        Some(Kind::Progress { tool: Tool::Ansible })
    } else if starts_with_any(
        text,
        &["[ERROR]: Task failed", "An exception occurred during task execution"],
    ) {
        Some(Kind::Own(Own::Foreword))
    } else if starts_with_any(
        text,
        &["[WARNING]:", "[DEPRECATION WARNING]", "[ERROR]: User interrupted"],
    ) {
        Some(Kind::Warning)
    } else if starts_with_any(text, &["ERROR! ", "[ERROR]: "]) {
        Some(Kind::Fatal { tool: Tool::Ansible, host: None, task: None })
    } else {
        None
    }
}

fn banner(input: &str) -> Parsed<'_, Kind<'_>> {
    let (title, _) =
        alt((literal("TASK ["), literal("RUNNING HANDLER ["), literal("TASK: ["))).parse(input)?;
    Ok(("", step(title)))
}

/// A banner whose first letters were not copied.
fn cut_banner(text: &str) -> Option<Kind<'_>> {
    let (start, title) = text.split_once('[')?;
    let is_banner = "TASK ".ends_with(start) && title.trim_end_matches('*').ends_with("] ");
    is_banner.then(|| step(title))
}

fn step(title: &str) -> Kind<'_> {
    let title = title.rsplit_once(']').map_or(title, |(title, _)| title);
    let (within, name) = match search::split_once(title, " : ") {
        Some((role, name)) => (Some(role), name),
        None => (None, title),
    };
    let is_ks = within
        .is_some_and(|role| role.starts_with("ks-core") || role == "kubesphere-defaults")
        || starts_with_any(name, &["KubeSphere |", "Kubesphere |"]);
    Kind::Step { tool: if is_ks { Tool::KsInstaller } else { Tool::Ansible }, within, name }
}

/// `FAILED - RETRYING: [node1]: name (2 retries left).`
fn retrying(input: &str) -> Parsed<'_, Kind<'_>> {
    let host = opt(terminated(bracketed, literal(": ")));
    let (_, (_, _, name)) = (literal("FAILED - RETRYING: "), host, rest).parse(input)?;
    let name = name.rsplit_once(" (").map_or(name, |(name, _)| name);
    Ok((
        "",
        Kind::Own(Own::StepName { name: name.split_once(" : ").map_or(name, |(_, name)| name) }),
    ))
}

/// `node1 : ok=7 changed=4 unreachable=0 failed=1 …`.
pub(super) fn recap(text: &str) -> Option<Kind<'_>> {
    let count = |name| preceded((take_until(name), literal(name)), digit1);
    let row = (word, space0, char(':'), space1, literal("ok="));
    let parsed: Parsed<_> = (row, count("unreachable="), count("failed=")).parse(text);
    let (_, ((host, ..), unreachable, failed)) = parsed.ok()?;
    Some(Kind::Own(Own::Recap { host, failed: unreachable != "0" || failed != "0" }))
}
