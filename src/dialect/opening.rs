//! Tells `input` where a line starts, so that it can find prefixes and wraps without knowing a dialect.

use super::{
    ansible::{self, result},
    kubekey::v4,
    line::{self, Said},
};
use crate::{
    event::{Kind, Own},
    input::Opening,
    report::Tool,
};

/// Only this much is read, which keeps the time linear.
const JUDGED: usize = 256;

/// Whose line `text` is the start of. Unlike [`super::kind`], it does not look past unknown text.
pub(crate) fn opening(text: &str) -> Opening {
    let text = &text[..text.floor_char_boundary(JUDGED)];
    let first_word = &text[..text.bytes().position(|byte| byte == b' ').unwrap_or(text.len())];
    // The dialects take any word for a host or a month, also one with a counter glued to it.
    let is_name = |word: &str| !word.contains([':', '\t', '[', ']', '|']);
    match line::by_start(text).map(|(_, said, _)| said) {
        Some(Said::Event { kind: Kind::Log { host: Some(host), .. }, .. }) => {
            if is_name(host) && is_name(first_word) { Opening::Service } else { Opening::Unknown }
        }
        Some(Said::Event { kind: Kind::Log { .. }, .. }) => {
            let is_dated = text.starts_with(|c: char| c.is_ascii_digit());
            if is_dated { Opening::Service } else { Opening::Program }
        }
        // KubeKey v1 is known by words that any program may start or end with.
        Some(Said::Event { kind: Kind::Own(Own::Closing { module: None, .. }), time: None })
            if !text.starts_with("error: ") =>
        {
            Opening::Unknown
        }
        Some(Said::Event { kind: Kind::Error { tool: Tool::Other } | Kind::Filler, .. }) => {
            Opening::Program
        }
        Some(_) if text.starts_with("Error: ") => Opening::Program,
        Some(_) => Opening::Installer,
        None if is_name(first_word) && is_about_host(text) => Opening::Installer,
        None => match line::by_last_resort(text).map(|(_, said, _)| said.kind()) {
            Some(Kind::Filler | Kind::Break) => Opening::Unknown,
            Some(Kind::Command { .. }) if first_word.contains('\t') => Opening::Unknown,
            Some(Kind::Command { host: Some(_), .. }) => Opening::Installer,
            Some(_) => Opening::Program,
            None if result::is_fragment(text) && text.starts_with(['"', '{']) => Opening::Program,
            None if is_v4_entry(text) => Opening::Program,
            None => Opening::Unknown,
        },
    }
}

/// A row of ansible's recap, or the result of an ad-hoc command.
fn is_about_host(text: &str) -> bool {
    ansible::recap(text).is_some()
        || (ansible::ad_hoc_head(text).is_some() && !text.contains("| FAILED - RETRYING"))
}

fn is_v4_entry(text: &str) -> bool {
    let entry = v4::host_entry(text, true);
    matches!(entry, Some(Kind::Fatal { host: Some(host), .. }) if !host.contains(':'))
}
