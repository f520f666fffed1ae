//! The inventories and variables of Kubespray, kubeasz and k3s-ansible.

use super::{
    ini,
    inventory::{Inventory, Variables},
};
use crate::config::{
    model::{Config, ConfigKind, ConfiguredHost, NodeRole, Scalar, Setting},
    text::Text,
    tree::Node,
};

/// One of these makes a YAML file an inventory, or a file of variables.
pub(super) const KUBESPRAY_KEYS: [&str; 5] = [
    "kube_control_plane:",
    "kube-master:",
    "kube_master:",
    "kube_service_addresses:",
    "kube_pods_subnet:",
];
const VARIABLES: [(Setting, &str); 8] = [
    (Setting::PodNetwork, "kube_pods_subnet"),
    (Setting::ServiceNetwork, "kube_service_addresses"),
    (Setting::Runtime, "container_manager"),
    (Setting::EtcdType, "etcd_deployment_type"),
    (Setting::Registry, "kube_image_repo"),
    (Setting::PodNetwork, "CLUSTER_CIDR"),
    (Setting::ServiceNetwork, "SERVICE_CIDR"),
    (Setting::Runtime, "CONTAINER_RUNTIME"),
];

/// Whether a line is the header of a group that one of these installers has.
pub(in crate::config) fn is_known_group(line: &str) -> bool {
    let is_known =
        |name: &str| matches!(name, "all" | "etcd" | "master") || name.starts_with("kube");
    ini::header(line).is_some_and(|(name, _)| is_known(name))
}

pub(super) fn read_yaml(text: Text, kind: ConfigKind, tree: Option<&Node>) -> Option<Config> {
    let Some(tree) = tree else { return Some(text.config(kind)) };
    let mut inventory = Inventory::default();
    inventory.has_gaps = tree.has_alias();
    inventory.variables = variables(tree);
    let is_group = |node: &Node| node.at("hosts").is_map() || node.at("children").is_map();
    if tree.entries().iter().any(|(_, node)| is_group(node)) {
        tree.entries().iter().for_each(|(name, group)| read_group(&mut inventory, name, group));
    }
    config(text, inventory)
}

fn read_group(inventory: &mut Inventory, name: &Scalar, group: &Node) {
    inventory.group(name);
    inventory.variables.extend(variables(group.at("vars")));
    inventory.has_gaps |= !matches!(group.at("hosts"), Node::Map(_) | Node::Empty);
    for (host, own) in group.at("hosts").entries() {
        inventory.add_hosts(name, host, &variables(own));
    }
    for (child, group) in group.at("children").entries() {
        inventory.group(name).children.push(child.text.clone());
        read_group(inventory, child, group);
    }
}

fn variables(table: &Node) -> Variables {
    let scalar = |(key, node): &(Scalar, Node)| Some((key.text.clone(), node.value()?));
    table.entries().iter().filter_map(scalar).collect()
}

pub(super) fn config(text: Text, inventory: Inventory) -> Option<Config> {
    let kind = kind(&inventory)?;
    let mut config = text.config(kind);
    config.groups = inventory.roles(kind);
    for (setting, name) in VARIABLES {
        config.set(setting, inventory.variables.get(name).cloned());
    }
    let mut hosts: Vec<_> = inventory.hosts.values().collect();
    hosts.sort_by_key(|(name, _)| name.line);
    for (name, variables) in hosts {
        let own = |key: &str| variables.get(key).filter(|it| !it.text.is_empty()).cloned();
        let is_address = name.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let (node_name, address) = match kind {
            ConfigKind::Kubespray => (Some(name.clone()), own("ip")),
            _ => (own("k8s_nodename"), is_address.then(|| name.clone())),
        };
        config.hosts.push(ConfiguredHost {
            name: name.clone(),
            node_name,
            addresses: Vec::from_iter(address),
        });
    }
    // A paste has all of the etcd group only if it has the other groups, and one comes after it.
    let line = |role| config.groups.iter().find(|it| it.role == Some(role)).map(|it| it.name.line);
    let last = inventory.groups.values().map(|group| group.name.line).max();
    let has_all = [NodeRole::ControlPlane, NodeRole::Worker, NodeRole::Etcd]
        .map(line)
        .iter()
        .all(|it| it.is_some() && *it < last);
    config.is_complete = !inventory.has_gaps
        && !inventory.lacks_a_group()
        && !config.groups.is_empty()
        && (text.is_file || (has_all && !text.is_abridged()));
    Some(config)
}

fn kind(inventory: &Inventory) -> Option<ConfigKind> {
    let has = |group: &str| inventory.groups.contains_key(group);
    let sets = |variable: &str| inventory.variables.contains_key(variable);
    if has("k3s_cluster") {
        Some(ConfigKind::K3sAnsible)
    } else if has("kube_master") || sets("CLUSTER_CIDR") || (has("kube-master") && has("harbor")) {
        Some(ConfigKind::Kubeasz)
    } else {
        let groups = ["kube_control_plane", "kube-master", "kube_node", "kube-node"];
        let is_kubespray = groups.into_iter().any(has)
            || sets("kube_pods_subnet")
            || sets("kube_service_addresses");
        is_kubespray.then_some(ConfigKind::Kubespray)
    }
}
