//! Everything that is particular to one program's output: its lines, their roles, and its runs.
//!
//! Reading never fails: what no dialect knows is [`Kind::Text`].

pub(crate) mod ansible;
mod helm;
mod joined;
mod k0s;
mod k3s;
mod kind;
mod ks_installer;
mod kubeadm;
mod kubekey;
mod line;
mod logrus;
mod minikube;
mod opening;
mod parser;
mod program;
pub(crate) mod prose;
mod rke;
mod rke2;
mod sealos;
pub(crate) mod service;
pub(crate) mod shell;
pub(crate) mod state;
mod stepwise;
mod token;
pub(crate) mod wording;

pub(crate) use line::{Classified, classify, kind};
pub(crate) use opening::opening;
pub(crate) use parser::Parser;

use crate::{
    event::{Event, Kind, Role},
    report::Tool,
    run::{Nesting, Tracker},
};
use line::Said;

/// A line goes to the first of these that knows it.
const DIALECTS: [&dyn Dialect; 15] = [
    &ansible::Ansible,
    &k3s::K3S,
    &rke2::RKE2,
    &rke::Rke,
    &k0s::K0s,
    &sealos::Sealos,
    &minikube::Minikube,
    &kind::KindCli,
    &kubekey::KubeKey,
    &kubeadm::Kubeadm,
    &ks_installer::KsInstaller,
    &service::ServiceLogs,
    &helm::Helm,
    &program::Programs,
    &shell::Prompts,
];

/// One program's way of writing. Only `tool` and one way to read a line are needed.
trait Dialect: Sync {
    fn tool(&self) -> Tool;

    /// Whether [`read`](Self::read) can know a line with this first byte. It sees no other lines.
    fn may_start_with(&self, _first: u8) -> bool {
        true
    }

    /// Reads a line whose start shows that it is this dialect's.
    fn read<'a>(&self, _text: &'a str) -> Option<Said<'a>> {
        None
    }

    /// How its lines start, for finding one after an unknown prefix or after some prose.
    fn openings(&self) -> &'static [&'static str] {
        &[]
    }

    /// Text that shows from anywhere in a line that it is this dialect's.
    fn marks(&self) -> &'static [&'static str] {
        &[]
    }

    /// Reads a line that holds one of its marks. `mark` is the line from there on.
    fn read_marked<'a>(&self, _text: &'a str, _mark: &'a str) -> Option<Said<'a>> {
        None
    }

    /// Reads a line that is its own only if no other dialect knows it, such as `Error: …`.
    fn read_last<'a>(&self, _text: &'a str) -> Option<Kind<'a>> {
        None
    }

    /// The role of one of its lines, where that is not the usual one for the event.
    fn role(&self, _kind: Kind, _text: &str) -> Option<Role> {
        None
    }

    /// How many of the lines just above this one it shows to be the error.
    fn errors_above(&self, _kind: Kind, _text: &str) -> usize {
        0
    }

    /// Whether this error is one of several side by side, each with a cause of its own.
    fn stands_alone(&self, _kind: Kind) -> bool {
        false
    }

    /// The phase that this line says has failed.
    fn failed_phase<'a>(&self, _kind: Kind<'a>) -> Option<&'a str> {
        None
    }

    /// Whether this program and its first argument start a run.
    fn is_started_by(&self, _program: &str, _argument: &str) -> bool {
        false
    }

    /// The installers whose output it quotes.
    fn wraps(&self) -> &'static [Tool] {
        &[]
    }

    /// The tool whose output it prints as its own.
    fn voice(&self) -> Tool {
        self.tool()
    }

    /// Takes an event, if its runs are not linear and this event is part of why.
    fn track(&self, _tracker: &mut Tracker, _event: Event) -> bool {
        false
    }

    /// Sees each line that went into an error's text, and can end that text.
    fn after_error_line(&self, _tracker: &mut Tracker, _event: Event) {}
}

fn of(tool: Tool) -> Option<&'static dyn Dialect> {
    DIALECTS.into_iter().find(|dialect| dialect.tool() == tool)
}

/// Which tools run inside which.
pub(crate) const NESTING: Nesting = Nesting {
    wraps: |outer, inner| {
        let is_listed = of(outer).is_some_and(|dialect| dialect.wraps().contains(&inner));
        outer != inner && (inner == Tool::Other || is_listed)
    },
    voice: |tool| of(tool).map_or(tool, Dialect::voice),
};

/// Gives an event to the dialect that tracks it, or else follows it as a linear run's.
pub(crate) fn track(tracker: &mut Tracker, event: Event) {
    if !DIALECTS.iter().any(|dialect| dialect.track(tracker, event)) {
        tracker.follow(event);
    }
    if tracker.is_in_error() {
        DIALECTS.iter().for_each(|dialect| dialect.after_error_line(tracker, event));
    }
}
