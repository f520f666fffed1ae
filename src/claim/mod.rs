//! Matches messages against the signatures, and finds the claim that speaks for each account.

mod account;
mod harmless;
mod hints;
mod link;
mod matcher;
pub(crate) mod quote;

use std::ops::Range;

pub(crate) use account::{Account, PassedOver};
pub(crate) use harmless::HarmlessLines;
pub(crate) use hints::Hints;
pub(crate) use link::Link;
pub(crate) use matcher::{Matcher, Scope};

use crate::{
    event::Role,
    observe::{Message, Voice},
    report::{Severity, Tool},
    signature::{Component, Is, SignatureId},
};

/// What one message says has gone wrong.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub(crate) message: Message,
    /// The part of the message that the signature matched.
    pub(crate) span: Option<Range<usize>>,
    /// `None` for an error that no signature knows.
    pub(crate) signature: Option<SignatureId>,
    pub(crate) is: Option<Is>,
    /// The signatures that matched the message too, and say less.
    pub(crate) rivals: Vec<SignatureId>,
    /// The named groups of the match.
    pub(crate) values: Vec<(String, String)>,
    /// How much of the log the signature asks for. Of two equal claims, the greater wins.
    pub(crate) weight: usize,
    /// The component that this makes fail.
    pub(crate) breaks: Option<Component>,
    /// The component whose failure this is a sign of.
    pub(crate) shows: Option<Component>,
    /// Every node shows this until an install has finished.
    pub(crate) until_installed: bool,
    /// It is a warning that the signature knows to foretell a failure.
    pub(crate) foretells: bool,
    /// Only the step's name was matched.
    pub(crate) is_by_step: bool,
    pub(crate) doubts: Vec<Doubt>,
}

/// Why a claim may not be the cause, though its signature names one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doubt {
    /// The failure holds a deeper error than the one that was matched.
    UnknownErrorBelow,
    /// The line is usually harmless, and is taken only because there is no other.
    UsuallyHarmless,
    /// A pager cut the line before the end of what the signature asks for.
    LineCut,
    /// Any program could print this, and nothing around it is of Kubernetes or an installer.
    NoInstallInSight,
    /// The two messages may be from different hosts.
    HostUnsure,
    /// The service logged this and went on running.
    ServiceWentOn,
    OnlyAWarning,
    /// A configuration has this mistake, and the log shows only a symptom that it could have.
    OnlyInConfig,
    /// Nothing but its place in the case ties it to the failure.
    Unlinked,
    /// The text was recognised in a picture, and a misreading could have made this match.
    ReadFromAPicture,
}

impl Claim {
    pub(crate) fn unknown(message: &Message) -> Self {
        Self {
            message: message.clone(),
            span: None,
            signature: None,
            is: None,
            rivals: Vec::new(),
            values: Vec::new(),
            weight: 0,
            breaks: None,
            shows: None,
            until_installed: false,
            foretells: false,
            is_by_step: false,
            doubts: Vec::new(),
        }
    }

    pub(crate) fn is_cause(&self) -> bool {
        self.is == Some(Is::Cause)
    }

    /// `None` unless it is of a configuration.
    pub(crate) fn severity(&self) -> Option<Severity> {
        let is_note = self.message.role == Role::Warning;
        let severity = if is_note { Severity::Note } else { Severity::Mistake };
        (self.message.voice == Voice::Config).then_some(severity)
    }

    /// The message's role. A warning that foretells a failure counts as an error.
    pub(crate) fn role(&self) -> Role {
        if self.foretells { Role::Error } else { self.message.role }
    }

    /// The component of the service or pod that the message is from, or about.
    pub(crate) fn subject(&self) -> Option<Component> {
        self.message.origin.service?.component()
    }

    /// Whether the message shows that its own service or pod is not running.
    pub(crate) fn stops_its_subject(&self) -> bool {
        let is_unwell = self.message.voice == Voice::State && self.message.role == Role::Error;
        (self.message.is_last_word() || is_unwell) && !self.until_installed
    }

    pub(crate) fn value(&self, name: &str) -> Option<&str> {
        self.values.iter().find(|(group, _)| group == name).map(|(_, value)| value.as_str())
    }
}

/// A step as signatures see it: `Module Task description` for KubeKey, else `role : task`.
pub(crate) fn step_text(tool: Tool, within: Option<&str>, names: &[&str]) -> String {
    let separator = if tool == Tool::KubeKey { " " } else { " : " };
    let names = names.join(" ");
    within.map_or(names.clone(), |outer| [outer, separator, &names].concat())
}
