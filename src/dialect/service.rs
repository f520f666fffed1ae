//! The logs of services and pods: journals, klog, logrus, zap, and pod events.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{take_till1, take_while_m_n},
    character::complete::{char, digit1},
    combinator::{opt, recognize},
    sequence::{delimited, terminated},
};

use super::{
    Dialect, Said, program, state,
    token::{Parsed, between, letters, literal, shape, spaces, word},
};
use crate::{
    event::{Kind, Level, Role},
    report::Tool,
    search,
};

/// How systemd says that a service has stopped. None of these says why.
const SYSTEMD_VERDICTS: [&str; 8] = [
    "Failed to start ",
    " process exited, ",
    "Failed with result",
    "entered failed state",
    ".service failed",
    "repeated too quickly",
    "Dependency failed for",
    "failed with result 'dependency'",
];

/// How it says why it could not start a service's program.
const SYSTEMD_REASONS: [&str; 2] = ["Failed at step ", "Failed to locate executable "];

pub(super) struct ServiceLogs;

impl Dialect for ServiceLogs {
    fn tool(&self) -> Tool {
        Tool::Other
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        if let Some(level) = level(text).or_else(|| state::event(text).map(|event| event.level)) {
            return Some(Kind::Log { host: None, unit: None, level }.into());
        }
        let JournalLine { time, host, unit, message } = journal(text)?;
        // An installer that a unit or a script runs logs through the journal too.
        if matches!(unit, "cloud-init" | "bash" | "sh" | "kubeadm") || unit.ends_with(".sh") {
            return None;
        }
        let level = level(message).unwrap_or(Level::Unstated);
        let kind = Kind::Log { host: Some(host), unit: Some(unit), level };
        Some(Said::Event { time: Some(time).filter(|time| !time.is_empty()), kind })
    }

    fn role(&self, kind: Kind, text: &str) -> Option<Role> {
        let Kind::Log { level: Level::Unstated, unit: Some(unit), .. } = kind else { return None };
        let message = journal(text)?.message.trim_ascii_start();
        if unit == "systemd" {
            let has_any = |signs: &[&str]| signs.iter().any(|sign| message.contains(sign));
            let is_reason = has_any(&SYSTEMD_REASONS).then_some(Role::Fatal);
            return is_reason.or(has_any(&SYSTEMD_VERDICTS).then_some(Role::Wrapper));
        }
        // A service that dies before its logger is set up prints its error as any program does.
        let is_fatal = program::is_error(message) || message.starts_with("failed to start daemon");
        is_fatal.then_some(Role::Fatal).or(program::is_filler(message).then_some(Role::Progress))
    }
}

/// A line of `journalctl` or syslog.
pub(crate) struct JournalLine<'a> {
    pub(crate) time: &'a str,
    pub(crate) host: &'a str,
    pub(crate) unit: &'a str,
    pub(crate) message: &'a str,
}

/// `May 24 19:03:05 node1 kubelet[6844]: …`, whose month is localised. With `-o short-iso` the time
/// has gone with the other prefixes.
pub(crate) fn journal(text: &str) -> Option<JournalLine<'_>> {
    // Each has a clock or a process id.
    if !search::any_pair(text, |byte, next| {
        (byte.is_ascii_digit() | (byte == b']')) & (next == b':')
    }) {
        return None;
    }
    let month = take_while_m_n(2, 9, |c| c != ' ');
    let time =
        terminated(recognize((month, spaces, digit1, char(' '), shape("00:00:00"))), char(' '));
    let unit = take_till1(|c| matches!(c, '[' | ':' | ' '));
    let pid = opt(delimited(char('['), digit1, char(']')));
    let parsed: Parsed<_> = (opt(time), word, char(' '), unit, pid, literal(": ")).parse(text);
    let (message, (time, host, _, unit, pid, _)) = parsed.ok()?;
    (time.is_some() || pid.is_some()).then_some(JournalLine {
        time: time.unwrap_or_default(),
        host,
        unit,
        message,
    })
}

fn level(text: &str) -> Option<Level> {
    if let Ok((message, letter)) = klog(text) {
        let ends_service = ["\"command failed\"", "\"Failed to run kubelet\""]
            .iter()
            .any(|end| message.contains(end));
        return if ends_service { Some(Level::Fatal) } else { named_level(letter) };
    }
    let name = match text.as_bytes().first()? {
        b'{' => between(text, "\"level\":\"", '"')?,
        b't' | b'l' if text.starts_with("time=") || text.starts_with("level=") => {
            word(text.split_once("level=")?.1).ok()?.1
        }
        b'0'..=b'9' => dated(text).ok()?.1,
        _ => logrus(text).ok()?.1,
    };
    // etcd and its client put the reason for a failure in a warning.
    let is_etcd_warning = (name == "warn" && text.starts_with('{')) || name == "W";
    if is_etcd_warning { Some(Level::Unstated) } else { named_level(name) }
}

/// `E0524 19:03:05.756231`.
fn klog(input: &str) -> Parsed<'_, &str> {
    let letter = alt((literal("I"), literal("W"), literal("E"), literal("F")));
    terminated(letter, shape("0000 00:00:00.")).parse(input)
}

/// `FATA[0000]`, or `FATA[2020-03-01T10:00:00Z]`.
fn logrus(input: &str) -> Parsed<'_, &str> {
    terminated(letters, alt((shape("[0000]"), shape("[0000-00-00T")))).parse(input)
}

/// `2023-10-31 09:54:34.346 [ERROR]`, `2019-01-02 10:00:00.000 C |`, `2025/04/22 02:55:38 INFO`.
fn dated(input: &str) -> Parsed<'_, &str> {
    let date = alt((shape("0000-00-00 "), shape("0000/00/00 ")));
    // kubeasz names the script and its line.
    let source = (char('['), letters, char(':'), digit1, literal("] "));
    (date, word, spaces, opt(source), opt(char('[')), letters).map(|(.., level)| level).parse(input)
}

pub(super) fn named_level(name: &str) -> Option<Level> {
    let is = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    if is(&["I", "N", "info", "debug", "debu", "trac", "trace"]) {
        Some(Level::Info)
    } else if is(&["W", "warn", "warning"]) {
        Some(Level::Warning)
    } else if is(&["E", "error", "erro"]) {
        Some(Level::Error)
    } else {
        is(&["F", "C", "fatal", "fata", "panic", "emerg", "alert"]).then_some(Level::Fatal)
    }
}

pub(crate) fn is_systemds(text: &str) -> bool {
    journal(text).is_some_and(|line| line.unit == "systemd")
}

/// The unit that one of systemd's own lines is about.
pub(crate) fn unit_named_in(text: &str) -> Option<&str> {
    // An old systemd names only the program, which most units are named after.
    let program = || text.split_once(" spawning ")?.1.split(':').next()?.rsplit('/').next();
    text.split_once(".service").map_or_else(program, |(before, _)| before.rsplit(' ').next())
}

/// Whether this is systemd's word that a service has ended itself with an error.
pub(crate) fn is_error_exit(text: &str) -> bool {
    text.contains("ain process exited, code=exited") && !text.contains("status=0")
}
