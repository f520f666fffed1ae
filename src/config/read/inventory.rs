//! Hosts in groups that can hold other groups, as ansible and kk v4 have them.

use std::collections::{BTreeMap, HashSet};

use super::{MOST_NAMES, expand};
use crate::config::model::{ConfigKind, HostGroup, NodeRole, Scalar};

/// Variables by name. A later one replaces an earlier.
pub(super) type Variables = BTreeMap<String, Scalar>;

#[derive(Default)]
pub(super) struct Inventory {
    pub(super) groups: BTreeMap<String, ListedGroup>,
    /// Each host where it is first named, with its own variables.
    pub(super) hosts: BTreeMap<String, (Scalar, Variables)>,
    /// Those of any group.
    pub(super) variables: Variables,
    /// Some part of it was not understood.
    pub(super) has_gaps: bool,
    names_read: usize,
}

pub(super) struct ListedGroup {
    pub(super) name: Scalar,
    pub(super) hosts: Vec<Scalar>,
    pub(super) children: Vec<String>,
}

impl Inventory {
    pub(super) fn group(&mut self, name: &Scalar) -> &mut ListedGroup {
        let new = || ListedGroup { name: name.clone(), hosts: Vec::new(), children: Vec::new() };
        self.groups.entry(name.text.clone()).or_insert_with(new)
    }

    /// Adds the host or the range of hosts that `pattern` names.
    pub(super) fn add_hosts(&mut self, group: &Scalar, pattern: &Scalar, variables: &Variables) {
        let is_read = self.names_read < MOST_NAMES && !pattern.is_variable();
        let names = is_read.then(|| expand(pattern, true)).flatten();
        self.has_gaps |= names.is_none();
        for name in names.into_iter().flatten() {
            self.names_read += 1 + variables.len();
            let host = self.hosts.entry(name.text.clone());
            host.or_insert_with(|| (name.clone(), Variables::new())).1.extend(variables.clone());
            self.group(group).hosts.push(name);
        }
    }

    /// The groups that give a role, each with the hosts of its children too.
    pub(super) fn roles(&self, kind: ConfigKind) -> Vec<HostGroup> {
        let with_role = |listed: &ListedGroup| {
            let role = role(kind, &listed.name.text)?;
            Some(HostGroup {
                name: listed.name.clone(),
                role: Some(role),
                members: self.members(listed),
            })
        };
        self.groups.values().filter_map(with_role).collect()
    }

    /// Whether a group holds another that is defined in some other file.
    pub(super) fn lacks_a_group(&self) -> bool {
        let with_role =
            self.groups.values().filter(|it| role(ConfigKind::Kubespray, &it.name.text).is_some());
        with_role.flat_map(|group| &group.children).any(|child| !self.groups.contains_key(child))
    }

    fn members(&self, group: &ListedGroup) -> Vec<Scalar> {
        let (mut members, mut open, mut seen) = (Vec::new(), vec![group], HashSet::new());
        while let Some(group) = open.pop() {
            members.extend(group.hosts.iter().cloned());
            let children = group.children.iter().filter(|child| seen.insert(*child));
            open.extend(children.filter_map(|child| self.groups.get(child)));
        }
        members
    }
}

fn role(kind: ConfigKind, group: &str) -> Option<NodeRole> {
    match (kind, group) {
        (ConfigKind::K3sAnsible, "master" | "server") => Some(NodeRole::ControlPlane),
        (ConfigKind::K3sAnsible, "node" | "agent") => Some(NodeRole::Worker),
        (ConfigKind::K3sAnsible, _) => None,
        (_, "kube_control_plane" | "kube-master" | "kube_master") => Some(NodeRole::ControlPlane),
        (_, "kube_node" | "kube-node" | "kube_worker") => Some(NodeRole::Worker),
        (_, "etcd") => Some(NodeRole::Etcd),
        _ => None,
    }
}
