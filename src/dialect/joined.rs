//! Parts a log whose line breaks have become spaces, as they do in a title or a rendered paragraph.

use super::{
    ansible, kubeadm, kubekey,
    line::{self, Said},
    token::starts_with_any,
};
use crate::{
    event::{Kind, Own, Status},
    input::after_shape,
    report::Tool,
    search::{self, Starts},
};

/// A shorter line is taken as it is.
pub(super) const SHORTEST: usize = 160;
/// Only this much is read to judge a place, which keeps the time linear.
const JUDGED: usize = 128;

const ANSIBLE_LINES: Starts = Starts::new(&[
    "TASK [",
    "RUNNING HANDLER [",
    "PLAY ",
    "NO MORE HOSTS",
    "fatal: [",
    "failed: [",
    "ok: [",
    "changed: [",
    "skipping: [",
    "...ignoring",
]);
const OTHER_LINES: Starts = Starts::new(&[
    "FAILED - RETRYING",
    "ERROR! ",
    "error execution phase ",
    "error: Pipeline[",
    "Unfortunately, an error",
    "This error is likely",
    "To see the stack trace",
    "INFO[",
    "WARN[",
    "ERRO[",
    "FATA[",
    "Task '",
]);

/// The first line of `text` and the rest, if it starts as an installer's line and holds another.
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    let end = match line::read(judged(text)).1 {
        Said::Head(head) => after_result(text, head.status)?,
        Said::Event { kind: Kind::Own(Own::Record { .. }), time: Some(_) } => text.find("] ")? + 1,
        // These quote other programs, or are no installer's.
        Said::Event { kind: Kind::Log { unit: Some(_), .. }, .. } => return None,
        // RKE puts the names of components in brackets, as kubeadm does those of its phases.
        Said::Event { kind: Kind::Fatal { tool: Tool::Rke, .. }, .. } => return None,
        _ if starts_with_any(text, &["\"", "{", "time="]) => return None,
        Said::Event { kind: Kind::Step { tool: Tool::Rke, .. }, .. } => next_line(text)?,
        // A role can have the name of one of kubeadm's phases.
        Said::Event { kind: Kind::Step { .. }, .. } => {
            let banner = text.find(']')?;
            banner + next_line(&text[banner..])?
        }
        Said::Event { .. } => next_line(text)?,
    };
    Some((text[..end].trim_ascii_end(), text[end..].trim_ascii_start()))
}

/// A result can quote any line, so only one that follows its closing brace counts.
fn after_result(text: &str, status: Status) -> Option<usize> {
    let body = search::find(judged(text), "=> ");
    if status != Status::Failed
        && let Some(end) = next_line(&text[..body.unwrap_or(text.len())])
    {
        return Some(end);
    }
    let mut ends = memchr::memchr_iter(b'}', text.as_bytes()).map(|brace| brace + 1);
    // A log's prefix may stand before the next line.
    let is_followed = |rest: &str| {
        next_line(rest)
            .is_some_and(|at| !rest[..at].contains('"') && ANSIBLE_LINES.begin(&rest[at..]))
    };
    ends.find(|&end| text[end..].starts_with(' ') && is_followed(judged(&text[end..])))
}

fn next_line(text: &str) -> Option<usize> {
    let mut starts = memchr::memchr2_iter(b' ', b'\t', text.as_bytes()).map(|gap| gap + 1);
    starts.find(|&at| opens_line(&text[..at], &text[at..]))
}

fn opens_line(before: &str, rest: &str) -> bool {
    match rest.as_bytes().first().unwrap_or(&b' ') {
        b' ' | b'\t' => false,
        b'0'..=b'9' => {
            after_shape(rest, "00:00:00 ").is_some()
                && kubekey::record(judged(rest))
                    .is_some_and(|(_, kind)| !matches!(kind, Kind::Progress { .. }))
        }
        b'[' if before.len() <= "INFO[0000] ".len() && before.ends_with("] ") => false,
        b'[' => match kubeadm::line(judged(rest)) {
            Some(Kind::Own(Own::Check { .. })) => true,
            // An error, or a line of klog, can quote the phase that it comes from.
            kind => kind.is_some() && !before.ends_with(": ") && !ends_klog_prefix(before),
        },
        b'f' if before.ends_with("] exec ") || before.ends_with(" run ") => false,
        b'f' | b'o' | b'c' | b's' => {
            ANSIBLE_LINES.begin(rest)
                && !follows_time(before)
                && (ansible::head(judged(rest)).is_some() || before.ends_with(": "))
        }
        _ => ANSIBLE_LINES.begin(rest) || (OTHER_LINES.begin(rest) && !before.ends_with(": ")),
    }
}

fn ends_klog_prefix(before: &str) -> bool {
    before.strip_suffix("] ").is_some_and(|source| {
        source.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(".go:")
    })
}

/// KubeKey's `15:56:02 CST failed: [node1]` is one line.
fn follows_time(before: &str) -> bool {
    before.rsplit(' ').nth(2).is_some_and(|word| after_shape(word, "00:00:00") == Some(""))
}

fn judged(text: &str) -> &str {
    &text[..text.floor_char_boundary(JUDGED)]
}
