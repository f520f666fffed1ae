//! What a line of a log says.

use serde::Serialize;

use crate::{
    input::{Line, Transcript},
    report::Tool,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Event<'a> {
    /// The line, or the first line of a result.
    pub(crate) line: Line<'a>,
    /// The tool's own timestamp, as printed: zone names such as `CST` are ambiguous.
    pub(crate) time: Option<&'a str>,
    pub(crate) kind: Kind<'a>,
}

/// The events that all dialects share. Their names and fields are those of `whyfail events`.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub(crate) enum Kind<'a> {
    /// A shell command. Without a prompt it may instead be advice that a tool printed.
    Command {
        host: Option<&'a str>,
        program: Program,
        prompted: bool,
    },
    /// A code fence, a heading or the start of a pasted file: any log text before it has ended.
    Break,
    /// A logo or another line that opens a run.
    Start {
        tool: Tool,
    },
    /// A step's banner. `within` is KubeKey's module or a playbook's role.
    Step {
        tool: Tool,
        within: Option<&'a str>,
        name: &'a str,
    },
    /// Other output of a tool that is running.
    Progress {
        tool: Tool,
    },
    /// How a step, or one attempt at it, went on a host.
    Status {
        tool: Tool,
        host: &'a str,
        status: Status,
    },
    /// An error that ends the run, or a host's part in it.
    Fatal {
        tool: Tool,
        host: Option<&'a str>,
        task: Option<&'a str>,
    },
    /// The run has ended well.
    Succeeded {
        tool: Tool,
    },
    /// A record of a service's log, or a pod's event.
    Log {
        host: Option<&'a str>,
        unit: Option<&'a str>,
        level: Level,
    },
    /// An error from helm, kubectl or another program.
    Error {
        tool: Tool,
    },
    Warning,
    /// Fixed text, traces and rules.
    Filler,
    /// Anything else: a command's output, or prose.
    Text,
    #[serde(untagged)]
    Own(Own<'a>),
}

/// What a dialect notes for its own tracking of retries, rescues and errors with no head.
///
/// No code outside `dialect/` acts on these, and a dialect with a linear run has none.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub(crate) enum Own<'a> {
    /// The head of a KubeKey record, whose body is the lines that follow.
    Record { host: &'a str, stream: RecordKind },
    /// KubeKey's closing error, before the entries for its hosts.
    Closing { pipeline: Option<&'a str>, module: Option<&'a str>, task: Option<&'a str> },
    /// KubeKey's account of a failed shell command: its first line, its last, or both.
    CommandFailed,
    /// KubeKey v4's closing count, which includes rescued failures.
    Finished,
    /// The name of ansible's current task, seen elsewhere than in its banner.
    StepName { name: &'a str },
    /// A failed ansible result. A piece of one that lacks its first line has no host.
    Result {
        host: Option<&'a str>,
        #[serde(skip)]
        body: &'a Transcript,
    },
    /// Ansible's account of an error, just before the result that holds it.
    Foreword,
    /// `STDERR:` and the like, under which ansible's debug callback prints a result's output.
    Section,
    /// Ansible's `...ignoring`.
    Ignoring,
    /// A host's row in ansible's recap.
    Recap { host: &'a str, failed: bool },
    /// A component of ks-installer has failed.
    ComponentFailed { name: &'a str },
    /// A line of kubeadm's progress.
    Phase { name: &'a str },
    /// A preflight check of kubeadm that did not pass.
    Check { name: &'a str, fatal: bool },
    /// kubeadm has failed. `last` marks the end of its output.
    PhaseFailed { phase: Option<&'a str>, last: bool },
    /// An installer names the command whose output follows.
    Executing { tool: Tool },
    /// minikube's own advice.
    Suggestion,
}

/// What a message does in its log. Its dialect decides that from its form, whatever its cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// What a person typed: a sentence, a command line or source code.
    Prose,
    /// Progress, traces and fixed text.
    Progress,
    /// The command that an installer says it ran.
    Command,
    Warning,
    /// The installer's own advice, which a report passes on.
    Suggestion,
    /// Says only that something failed.
    Verdict,
    /// Names what was being done, and passes on an error.
    Wrapper,
    Output,
    /// Reads like an error.
    Error,
    /// Marked by its program as the error that ended it.
    Fatal,
}

impl Role {
    /// Whether the message has something of its own to say about a failure.
    pub(crate) fn is_telling(self) -> bool {
        matches!(self, Self::Output | Self::Error | Self::Fatal)
    }

    pub(crate) fn is_error(self) -> bool {
        matches!(self, Self::Error | Self::Fatal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Program {
    Installer(Tool),
    /// kubectl, journalctl and the like, which only look.
    Inspector,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RecordKind {
    /// A notice, or the error of one attempt.
    Message,
    /// A command's output, whether or not it succeeded.
    Stdout,
    Debug,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Ok,
    Skipped,
    Retry,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Level {
    Info,
    Warning,
    /// The record does not say.
    Unstated,
    Error,
    Fatal,
}
