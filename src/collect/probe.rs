//! The probes of `grammars/probes.toml`, and the commands that each stands for.

use std::{borrow::Cow, collections::HashMap, sync::LazyLock};

use serde::Deserialize;

use crate::signature::{Pattern, Service, step::WrittenStep, template};

/// Enough to reach back past a few minutes of a kubelet's repeats.
const LOG_LINES: &str = "10000";

pub(super) static PROBES: LazyLock<Probes> = LazyLock::new(|| {
    toml::from_str(include_str!("../../grammars/probes.toml")).expect("the tests load this file")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Probes {
    #[serde(rename = "probes")]
    pub(super) of_node: Vec<Probe>,
    /// The first shows whether an API server answers.
    #[serde(rename = "cluster_probes")]
    pub(super) of_cluster: Vec<Probe>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Probe {
    /// The shared step whose command it runs.
    pub(super) step: String,
    #[serde(default)]
    pub(super) prints: OutputKind,
    pub(super) each: Option<Each>,
}

/// What a probe prints, which decides how it is shortened.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum OutputKind {
    #[default]
    Table,
    /// Names for later probes. It is no part of the paste.
    List,
    Config,
    /// That of `kubectl describe`.
    Description,
    /// A service's or a pod's.
    Log,
    /// An installer's output.
    Run,
}

/// Repeats a probe for the lines of an earlier one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Each {
    pub(super) of: String,
    /// Its groups fill in the command.
    line: Pattern,
    most: Option<usize>,
    /// The group for each value of which `most` counts anew.
    per: Option<String>,
}

impl Probe {
    fn template(&self) -> &'static str {
        WrittenStep::named(&self.step).and_then(|step| step.command.as_deref()).unwrap_or_default()
    }

    /// The command, with a word in capitals for each value that only the node can give.
    pub(super) fn outline(&self) -> String {
        self.filled(|name| self.each.as_ref().map(|_| name.to_uppercase().into()))
            .unwrap_or_default()
    }

    /// The commands to run, given the outputs of the earlier probes by their steps.
    pub(super) fn commands(&self, earlier: &HashMap<&str, String>) -> Vec<String> {
        let Some(each) = &self.each else { return vec![self.outline()] };
        let mut counts: HashMap<Option<&str>, usize> = HashMap::new();
        let lines = earlier.get(each.of.as_str()).into_iter().flat_map(|output| output.lines());
        let command = |line| {
            let groups = each.line.groups(line);
            let group = |name: &str| groups.iter().find(|it| it.0 == name).map(|it| it.1);
            let command =
                self.filled(|name| group(name).filter(|it| is_allowed(name, it)).map(Cow::from))?;
            let count = counts.entry(each.per.as_deref().and_then(group)).or_default();
            *count += 1;
            each.most.is_none_or(|most| *count <= most).then_some(command)
        };
        lines.filter_map(command).collect()
    }

    fn filled<'a>(&self, value: impl Fn(&str) -> Option<Cow<'a, str>>) -> Option<String> {
        let value = |name: &str| if name == "lines" { Some(LOG_LINES.into()) } else { value(name) };
        template::fill(self.template(), value)
    }
}

/// A name from a node or a log must be one plain word, and a unit must be one of the cluster's.
fn is_allowed(name: &str, value: &str) -> bool {
    template::is_plain_word(value) && (name != "unit" || Service::of_unit(value).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Effect;

    fn all() -> Vec<&'static Probe> {
        PROBES.of_node.iter().chain(&PROBES.of_cluster).collect()
    }

    #[test]
    fn every_probe_only_reads_and_follows_its_list() {
        for (place, probe) in all().iter().enumerate() {
            let step = WrittenStep::named(&probe.step).unwrap();
            assert_eq!(step.effect, Some(Effect::Reads), "{}", probe.step);
            let is_earlier = |name: &str| all()[..place].iter().any(|it| it.step == name);
            let list = probe.each.as_ref().map(|each| each.of.as_str());
            assert!(list.is_none_or(|it| it == super::super::TYPED || is_earlier(it)), "{list:?}");
        }
    }

    #[test]
    fn only_a_plain_name_from_the_node_enters_a_command() {
        let probe = all().into_iter().find(|it| it.step == "pod-events").unwrap();
        let rows = "a $(id) 0/1 Error 0 9d\n--all b 0/1 Error 0 9d\nshop web-0 0/1 Error 0 9d\n";
        let earlier = HashMap::from([("pods-not-ready", rows.to_owned())]);
        assert_eq!(probe.commands(&earlier), ["kubectl -n shop describe pod web-0"]);
    }
}
