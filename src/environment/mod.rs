//! What a post says around its log: versions, the operating system, a cluster configuration.

mod config;
mod prose;
mod statement;
mod typed;
mod version;

pub(crate) use config::ConfigLine;
pub(crate) use prose::Prose;
pub(crate) use typed::Typed;

use crate::{input::Transcript, report::Environment};

#[derive(Clone, Debug, Default)]
pub(crate) struct Stated {
    pub(crate) environment: Environment,
    pub(crate) config: Vec<ConfigLine>,
    pub(crate) typed: Vec<Typed>,
    /// The words that it uses which bear on the advice, such as `offline`.
    pub(crate) topics: Vec<&'static str>,
}

impl Stated {
    /// Reads the lines that no step of an installer owns. `mask` is applied to those that are kept.
    pub(crate) fn read(loose: &Transcript, mask: impl Fn(&str) -> String) -> Self {
        let mut statements = statement::Statements::default();
        let mut config = config::ClusterOutline::default();
        let mut typed = Vec::new();
        for line in loose.iter() {
            typed::read(line, &mut typed, &mask);
            match config.push(line, &mask) {
                Some(setting) => statements.push_setting(&setting),
                None => statements.push(line.text),
            }
        }
        let topics = std::mem::take(&mut statements.topics);
        let environment = Environment { hosts: config.hosts, ..statements.finish() };
        Self { environment, config: config.lines, typed, topics }
    }
}

impl Environment {
    /// Takes from a later post what is not yet known.
    pub(crate) fn fill_from(&mut self, later: &Self) {
        let fill = |known: &mut Option<String>, other: &Option<String>| {
            if known.is_none() {
                known.clone_from(other);
            }
        };
        fill(&mut self.os, &later.os);
        fill(&mut self.kubernetes, &later.kubernetes);
        fill(&mut self.kubesphere, &later.kubesphere);
        fill(&mut self.kubekey, &later.kubekey);
        fill(&mut self.runtime, &later.runtime);
        if self.runtime == later.runtime {
            fill(&mut self.runtime_version, &later.runtime_version);
        }
        if self.hosts.is_empty() {
            self.hosts.clone_from(&later.hosts);
        }
    }
}
