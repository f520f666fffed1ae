//! Helm.

use super::{Dialect, state, token::word};
use crate::{
    event::{Event, Kind, Level, Program},
    report::Tool,
    run::{Body, Tracker},
    search::Starts,
};

const ERRORS: Starts = Starts::new(&[
    "Error: INSTALLATION FAILED",
    "Error: UPGRADE FAILED",
    "Error: release ",
    "Error: rendered manifests",
    "Error: unable to build kubernetes objects",
]);

pub(super) struct Helm;

impl Dialect for Helm {
    fn tool(&self) -> Tool {
        Tool::Helm
    }

    fn may_start_with(&self, _: u8) -> bool {
        false
    }

    fn read_last<'a>(&self, text: &'a str) -> Option<Kind<'a>> {
        let tool = Tool::Helm;
        // With `--debug`, helm logs its closing error from this file.
        if ERRORS.begin(text) || (text.starts_with("helm.go:") && text.contains("[debug] ")) {
            Some(Kind::Error { tool })
        } else if text == "STATUS: deployed" {
            Some(Kind::Succeeded { tool })
        } else {
            is_progress(text).then_some(Kind::Progress { tool })
        }
    }

    fn is_started_by(&self, program: &str, argument: &str) -> bool {
        program == "helm"
            && (argument.starts_with('-') || matches!(argument, "install" | "upgrade"))
    }

    /// Its error has no head, so the failure takes the lines before it.
    #[inline]
    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        match event.kind {
            Kind::Progress { tool: Tool::Helm } if tracker.is_nested(Tool::Helm) => {}
            Kind::Progress { tool: Tool::Helm } => tracker.bare_progress(Tool::Helm, event.line),
            Kind::Error { .. } if is_running(tracker) => {
                tracker.fail_headless(Tool::Helm, event.line)
            }
            // Its error can take several lines, but no pod's log or table is among them.
            _ if tracker.run.is_by(Tool::Helm) && is_about_pods(event) => {
                tracker.body = Body::Loose
            }
            _ => return false,
        }
        tracker.text(event);
        true
    }
}

fn is_about_pods(event: Event) -> bool {
    match event.kind {
        Kind::Log { level, .. } => level >= Level::Unstated,
        Kind::Text => state::row(event.line.text).is_some(),
        _ => false,
    }
}

fn is_running(tracker: &Tracker) -> bool {
    match tracker.command {
        Some(program) => program == Program::Installer(Tool::Helm),
        None => tracker.run.is_by(Tool::Helm) && !tracker.run.is_over(),
    }
}

/// `Release "x" does not exist. Installing it now.`, or `install.go:178: [debug] …`.
fn is_progress(text: &str) -> bool {
    let is_source =
        |word: &str| matches!(word.as_bytes(), [.., b'0'..=b'9', b':']) && word.contains(".go:");
    word(text).is_ok_and(|(rest, first)| is_source(first) && rest.contains("[debug] "))
        || (text.starts_with("Release \"") && text.ends_with("Installing it now."))
}
