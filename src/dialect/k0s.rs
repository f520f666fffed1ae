//! k0sctl, and the commands of k0s itself.

use super::{Dialect, Said, logrus, stepwise::Stepwise, token::starts_with_any, wording};
use crate::{
    event::{Event, Kind, Level, Own, Role},
    report::Tool,
    run::Tracker,
    search::Starts,
};

const TOOL: Tool = Tool::K0s;

const CONNECTIONS: Starts =
    Starts::new(&["[ssh] ", "[SSH] ", "[OpenSSH] ", "[winrm] ", "[local] "]);

/// These come only once a phase has failed, and do not say why.
const VERDICTS: Starts =
    Starts::new(&["* Running clean-up for phase: ", "==> Apply failed", "==> Reset failed"]);

const ERRORS: Starts = Starts::new(&[
    "apply failed - log file saved to ",
    "reset failed - log file saved to ",
    "backup failed - log file saved to ",
]);

pub(super) struct K0s;

impl Dialect for K0s {
    fn tool(&self) -> Tool {
        TOOL
    }

    fn may_start_with(&self, first: u8) -> bool {
        b"-k".contains(&first) || logrus::may_start_with(first)
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        let kind = if let Some(entry) = text.strip_prefix("- ") {
            Kind::Fatal { tool: TOOL, host: Some(on_host(entry)?.0), task: None }
        } else if text.starts_with("k0sctl v") && text.contains(" Copyright ") {
            Kind::Start { tool: TOOL }
        } else {
            let (level, message) = logrus::record(text)?;
            record(level, message)?
        };
        Some(kind.into())
    }

    fn role(&self, kind: Kind, text: &str) -> Option<Role> {
        let (level, message) = logrus::record(text)?;
        match kind {
            Kind::Fatal { .. } if VERDICTS.begin(message) || message.ends_with(".log") => {
                Some(Role::Verdict)
            }
            Kind::Progress { .. } if level == Level::Warning => Some(Role::Warning),
            Kind::Error { .. } => Some(Role::Error),
            Kind::Progress { .. } if message.contains(": (stderr) ") => {
                Some(wording::role(message))
            }
            _ => None,
        }
    }

    fn is_started_by(&self, program: &str, argument: &str) -> bool {
        matches!((program, argument), ("k0sctl", "apply") | ("k0s", "install" | "start"))
    }

    #[inline]
    fn track(&self, tracker: &mut Tracker, mut event: Event) -> bool {
        // A forum shows the closing error's entries as a list, and their dashes are not copied.
        if tracker.is_in_error()
            && matches!(event.kind, Kind::Text | Kind::Own(Own::CommandFailed))
            && let Some((host, _)) = on_host(event.line.text)
        {
            event.kind = Kind::Fatal { tool: TOOL, host: Some(host), task: None };
        }
        let closes = |event: Event| match event.kind {
            Kind::Log { level, unit: None, .. } => level == Level::Fatal,
            _ => starts_with_any(event.line.text, &["Error: ", "FATA "]),
        };
        Stepwise { tool: TOOL, closes }.track(tracker, event)
    }
}

fn record(level: Level, message: &str) -> Option<Kind<'_>> {
    if let Some(name) = message.strip_prefix("==> Running phase: ") {
        Some(Kind::Step { tool: TOOL, within: None, name })
    } else if message.starts_with("==> Finished in ") {
        Some(Kind::Succeeded { tool: TOOL })
    } else if VERDICTS.begin(message)
        || ERRORS.begin(message)
        || (level == Level::Fatal
            && message.starts_with("failed on ")
            && message.contains(" hosts:"))
    {
        Some(Kind::Fatal { tool: TOOL, host: None, task: None })
    } else {
        let (host, said) = on_host(message)?;
        Some(match level {
            Level::Fatal => Kind::Fatal { tool: TOOL, host: Some(host), task: None },
            Level::Error => Kind::Error { tool: TOOL },
            _ if said.starts_with("executing `") => Kind::Own(Own::Executing { tool: TOOL }),
            _ => Kind::Progress { tool: TOOL },
        })
    }
}

/// The host of `[ssh] 192.0.2.1:22: …`, and what is said of it.
fn on_host(text: &str) -> Option<(&str, &str)> {
    let (_, rest) = CONNECTIONS.begin(text).then(|| text.split_once(' '))??;
    let (address, said) = rest.split_once(": ").filter(|(address, _)| !address.contains(' '))?;
    Some((address.rsplit_once(':').map_or(address, |(host, _)| host), said))
}
