//! The parts of a cluster, what each needs, and the services that run them.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use crate::report::Tool;

const ANY_POD: &str = "pod";

static TABLE: LazyLock<ComponentTable> = LazyLock::new(|| {
    let file = toml::from_str(include_str!("../../grammars/components.toml"));
    ComponentTable::new(file.expect("the tests load this file"))
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ComponentsFile {
    components: BTreeMap<String, Dependencies>,
    services: BTreeMap<String, ServiceFacts>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Dependencies {
    needs: Vec<String>,
    needs_any_host: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ServiceFacts {
    component: String,
    units: Vec<String>,
    /// How the names of its pods start.
    pods: Vec<String>,
    /// As `pods`, for a pod whose name ends in that of its host.
    static_pod: Option<String>,
    /// Text that shows a line with no unit to be from its log.
    signs: Vec<String>,
    /// The installer whose whole node this one service is.
    pub(crate) tool: Option<Tool>,
    /// What it logs as a mere notice, over and over, while it cannot go on.
    pub(crate) stuck: Vec<String>,
    /// What it logs once it has got past its start.
    pub(crate) running: Vec<String>,
    /// What it logs once it works.
    pub(crate) healthy: Vec<String>,
    /// The signature for a fatal line of its that no signature knows.
    pub(crate) exits: Option<String>,
}

struct ComponentTable {
    names: Vec<String>,
    /// For each component, how it depends on each other one.
    reach: Vec<Vec<Option<Reach>>>,
    services: Vec<(String, ServiceFacts)>,
}

/// On which hosts a fault in one component affects another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    SameHost,
    AnyHost,
}

impl ComponentTable {
    fn new(file: ComponentsFile) -> Self {
        let names: Vec<String> = file.components.keys().cloned().collect();
        let reach_from = |start: &String| {
            let mut found = vec![None; names.len()];
            let mut open = vec![(start, Reach::SameHost)];
            while let Some((name, reach)) = open.pop() {
                let Ok(index) = names.binary_search(name) else { continue };
                if found[index] < Some(reach) {
                    found[index] = Some(reach);
                    let Dependencies { needs, needs_any_host } = &file.components[name];
                    open.extend(needs.iter().map(|need| (need, reach)));
                    open.extend(needs_any_host.iter().map(|need| (need, Reach::AnyHost)));
                }
            }
            found
        };
        let reach = names.iter().map(reach_from).collect();
        Self { names, reach, services: file.services.into_iter().collect() }
    }
}

/// A part of a cluster that can be broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Component(u8);

impl Component {
    /// The component of this name, or the one that a unit or pod of this name runs.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let own = TABLE.names.binary_search_by(|known| known.as_str().cmp(name)).ok();
        own.map(|index| Self(index as u8)).or_else(|| Service::named(name)?.component())
    }

    pub(crate) fn name(self) -> &'static str {
        &TABLE.names[usize::from(self.0)]
    }

    /// Whether this is `other` or needs it, however indirectly.
    pub(crate) fn depends_on(self, other: Self) -> Option<Reach> {
        TABLE.reach[usize::from(self.0)][usize::from(other.0)]
    }

    /// How many components it depends on. The fewer, the nearer it is to the root of things.
    pub(crate) fn height(self) -> usize {
        TABLE.reach[usize::from(self.0)].iter().flatten().count()
    }
}

/// A program that writes a log, as a systemd unit or in a pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Service(u8);

impl Service {
    fn find(is_wanted: impl Fn(&str, &ServiceFacts) -> bool) -> Option<Self> {
        let index = TABLE.services.iter().position(|(name, facts)| is_wanted(name, facts))?;
        Some(Self(index as u8))
    }

    /// The service of this name in `components.toml`.
    pub(crate) fn called(name: &str) -> Option<Self> {
        Self::find(|known, _| known == name)
    }

    /// The service that has a unit, a container or a pod of this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::of_unit(name).or_else(|| Self::of_known_pod(name))
    }

    pub(crate) fn of_unit(unit: &str) -> Option<Self> {
        let unit = unit.trim_end_matches(".service");
        Self::find(|_, facts| facts.units.iter().any(|known| known == unit))
    }

    pub(crate) fn of_pod(pod: &str) -> Option<Self> {
        Self::of_known_pod(pod).or_else(|| Self::called(ANY_POD))
    }

    fn of_known_pod(pod: &str) -> Option<Self> {
        let names_pod = |start: &String| {
            pod.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        Self::find(|_, facts| facts.pods.iter().chain(&facts.static_pod).any(names_pod))
    }

    /// The service whose log this line is from, by its words alone.
    pub(crate) fn of_line(text: &str) -> Option<Self> {
        Self::find(|_, facts| facts.signs.iter().any(|sign| text.contains(sign)))
    }

    pub(crate) fn name(self) -> &'static str {
        &TABLE.services[usize::from(self.0)].0
    }

    pub(crate) fn unit(self) -> Option<&'static str> {
        self.facts().units.first().map(String::as_str)
    }

    /// Whether it stands for all the pods that have no entry of their own.
    pub(crate) fn is_any_pod(self) -> bool {
        self.name() == ANY_POD
    }

    pub(crate) fn facts(self) -> &'static ServiceFacts {
        &TABLE.services[usize::from(self.0)].1
    }

    pub(crate) fn component(self) -> Option<Component> {
        TABLE.names.binary_search(&self.facts().component).ok().map(|index| Component(index as u8))
    }

    /// The host of a static pod of this service.
    pub(crate) fn host_of(self, pod: &str) -> Option<&str> {
        pod.strip_prefix(self.facts().static_pod.as_deref()?)?.strip_prefix('-')
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::signature::Database;

    #[test]
    fn every_name_in_the_file_is_defined() {
        let file: ComponentsFile =
            toml::from_str(include_str!("../../grammars/components.toml")).unwrap();
        let needs =
            file.components.values().flat_map(|it| it.needs.iter().chain(&it.needs_any_host));
        for name in needs.chain(file.services.values().map(|service| &service.component)) {
            assert!(file.components.contains_key(name), "{name}");
        }
        let database = Database::new(Vec::new());
        for id in file.services.values().flat_map(|service| &service.exits) {
            assert!(database.find(id).is_some(), "{id}");
        }
    }

    #[test]
    fn a_need_is_cluster_wide_from_the_first_such_step_on() {
        let reach = |one, other| Component::named(one)?.depends_on(Component::named(other)?);
        assert_eq!(reach("control-plane", "runtime"), Some(Reach::SameHost));
        assert_eq!(reach("control-plane", "etcd"), Some(Reach::AnyHost));
        assert_eq!(reach("cluster-api", "kubelet"), Some(Reach::AnyHost));
        assert_eq!(reach("kubelet", "apiserver"), None);
    }
}
