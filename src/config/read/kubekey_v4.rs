//! The `Config` and the `Inventory` of kk v4.

use super::{inventory::Inventory, read_settings};
use crate::config::{
    model::{Config, ConfigKind, ConfiguredHost, Setting},
    text::Text,
    tree::Node,
};

const SETTINGS: [(Setting, &str); 4] = [
    (Setting::Kubernetes, "spec.kubernetes.kube_version"),
    (Setting::Runtime, "spec.cri.container_manager"),
    (Setting::PodNetwork, "spec.cni.pod_cidr"),
    (Setting::ServiceNetwork, "spec.cni.service_cidr"),
];

pub(super) fn read(text: Text, tree: Option<&Node>) -> Config {
    let mut config = text.config(ConfigKind::KubeKeyV4);
    let tree = tree.filter(|tree| tree.at("spec").is_map());
    read_settings(&mut config, text, tree, &SETTINGS);
    let Some(spec) = tree.map(|tree| tree.at("spec")) else { return config };
    for (name, host) in spec.at("hosts").entries() {
        let addresses = ["internal_ipv4", "internal_ipv6"].map(|key| host.at(key).value());
        let addresses = addresses.into_iter().flatten().filter(|it| !it.text.is_empty()).collect();
        config.hosts.push(ConfiguredHost { name: name.clone(), node_name: None, addresses });
    }
    let mut inventory = Inventory::default();
    for (name, group) in spec.at("groups").entries() {
        let names = |key| group.at(key).items().iter().filter_map(Node::value);
        let own = inventory.group(name);
        own.hosts.extend(names("hosts"));
        own.children.extend(names("groups").map(|it| it.text));
    }
    config.groups = inventory.roles(ConfigKind::KubeKeyV4);
    // The groups are the last thing in the file, so nothing shows that a paste has them all.
    config.is_complete = text.is_file && !config.groups.is_empty() && !spec.has_alias();
    config
}
