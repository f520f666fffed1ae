//! KubeKey v1, which logs through logrus.

use nom::{Parser, combinator::opt, sequence::delimited};

use crate::{
    dialect::token::{
        Parsed, between, clock_and_zone, letters, literal, spaces, starts_with_any, word,
    },
    event::{Kind, Own, RecordKind},
    report::Tool::KubeKey,
};

/// A record as on a terminal, `INFO[13:21:30 UTC] …`, or as in a file, `time="13:21:30 UTC" level=info …`.
pub(super) fn record(text: &str) -> Option<(&str, Kind<'_>)> {
    let (message, (level, time)) = on_terminal(text).or_else(|_| in_file(text)).ok()?;
    let kind = match level {
        "INFO" | "info"
            if message.starts_with("Installation is complete")
                || message.starts_with("Congratulations!") =>
        {
            Kind::Succeeded { tool: KubeKey }
        }
        "INFO" | "info" => Kind::Step {
            tool: KubeKey,
            within: None,
            name: message.trim_end_matches(['"', '.', ' ']),
        },
        "WARN" | "warning"
            if starts_with_any(message, &["Task failed", "error: ", "error was: "]) =>
        {
            Kind::Own(Own::Closing { pipeline: None, module: None, task: None })
        }
        "WARN" | "warning" | "DEBU" | "debug" => Kind::Warning,
        // A paste that starts in mid-line can have lost some of `ERRO`.
        _ => Kind::Fatal { tool: KubeKey, host: node_field(message), task: None },
    };
    let is_known = level.len() >= 3 || message.starts_with("Failed");
    is_known.then_some((time, kind))
}

fn on_terminal(input: &str) -> Parsed<'_, (&str, &str)> {
    let level = opt(letters).map(Option::unwrap_or_default);
    (level, delimited(literal("["), clock_and_zone, (literal("]"), opt(spaces)))).parse(input)
}

fn in_file(input: &str) -> Parsed<'_, (&str, &str)> {
    let time = delimited(literal("time=\""), clock_and_zone, literal("\" level="));
    let message = (literal(" msg="), opt(literal("\"")));
    (time, word, message).map(|(time, level, _)| (level, time)).parse(input)
}

/// The field that follows the last line of an error.
pub(super) fn node_field(text: &str) -> Option<&str> {
    let last = &text[memchr::memrchr(b' ', text.as_bytes())? + 1..];
    last.strip_prefix("node=").map(|node| node.trim_matches('"')).filter(|node| !node.is_empty())
}

pub(super) fn untimed(text: &str) -> Option<Kind<'_>> {
    if text.starts_with('[') && text.ends_with("] MSG:") {
        let host = between(text, "[", ']')?.rsplit(' ').next()?;
        Some(Kind::Own(Own::Record { host, stream: RecordKind::Debug }))
    } else if text.ends_with(": interrupted by error") {
        Some(Kind::Own(Own::Closing { pipeline: None, module: None, task: None }))
    } else if text.starts_with("Error: Failed to ") && !text.starts_with("Error: Failed to render")
    {
        Some(Kind::Fatal { tool: KubeKey, host: None, task: None })
    } else if text.starts_with('[') && text.contains("] Downloading image: ") {
        Some(Kind::Progress { tool: KubeKey })
    } else {
        None
    }
}
