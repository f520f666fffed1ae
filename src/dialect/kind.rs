//! kind.

use super::{Dialect, Said, stepwise::Stepwise};
use crate::{
    event::{Event, Kind, Role},
    report::Tool,
    run::Tracker,
    search::Starts,
};

const TOOL: Tool = Tool::Kind;

const STEPS: Starts = Starts::new(&[
    "Ensuring node image",
    "Preparing nodes",
    "Configuring the external load balancer",
    "Creating kubeadm config",
    "Writing configuration",
    "Starting control-plane",
    "Installing CNI",
    "Installing StorageClass",
    "Joining more control-plane nodes",
    "Joining worker nodes",
]);

const ERRORS: Starts = Starts::new(&[
    "ERROR: failed to create cluster: ",
    "Error: failed to create cluster: ",
    "ERROR: node(s) already exist for a cluster ",
]);

const FILLER: Starts = Starts::new(&["sigs.k8s.io/kind/", "Stack Trace:", "Deleted nodes: ["]);

pub(super) struct KindCli;

impl Dialect for KindCli {
    fn tool(&self) -> Tool {
        TOOL
    }

    fn may_start_with(&self, first: u8) -> bool {
        b"CDESs\xe2".contains(&first)
    }

    fn read<'a>(&self, text: &'a str) -> Option<Said<'a>> {
        let kind = match text.as_bytes().first()? {
            0xe2 => status(text)?,
            b'C' if text.starts_with("Creating cluster \"") && text.ends_with("...") => {
                Kind::Start { tool: TOOL }
            }
            b'S' if text.starts_with("Set kubectl context to \"kind-") => {
                Kind::Succeeded { tool: TOOL }
            }
            _ if ERRORS.begin(text) => Kind::Fatal { tool: TOOL, host: None, task: None },
            _ => FILLER.begin(text).then_some(Kind::Filler)?,
        };
        Some(kind.into())
    }

    fn role(&self, kind: Kind, _text: &str) -> Option<Role> {
        matches!(kind, Kind::Fatal { task: Some(_), .. }).then_some(Role::Verdict)
    }

    fn is_started_by(&self, program: &str, argument: &str) -> bool {
        program == "kind" && matches!(argument, "create" | "load")
    }

    fn wraps(&self) -> &'static [Tool] {
        &[Tool::Kubeadm]
    }

    #[inline]
    fn track(&self, tracker: &mut Tracker, event: Event) -> bool {
        let closes = |event: Event| event.line.text.starts_with("ERROR: ");
        Stepwise { tool: TOOL, closes }.track(tracker, event)
    }
}

/// `• Preparing nodes 📦 ...` as a step starts, and the same after `✓` or `✗` as it ends.
fn status(text: &str) -> Option<Kind<'_>> {
    let (mark, rest) = text.split_at_checked('✓'.len_utf8())?;
    let step = rest.strip_prefix(' ').filter(|step| STEPS.begin(step))?;
    let name = step.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && c != ')');
    match mark {
        "•" => Some(Kind::Step { tool: TOOL, within: None, name }),
        "✓" => Some(Kind::Progress { tool: TOOL }),
        "✗" => Some(Kind::Fatal { tool: TOOL, host: None, task: Some(name) }),
        _ => None,
    }
}
