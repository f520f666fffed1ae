//! The `Cluster` of kk v1 to v3.

use super::{MOST_NAMES, expand, keys, kubekey_flat};
use crate::config::{
    mistake::Mistake,
    model::{Config, ConfigKind, ConfiguredHost, HostGroup, NodeRole, Scalar, Setting},
    text::Text,
    tree::Node,
};

const SETTINGS: [(Setting, &str); 9] = [
    (Setting::Runtime, "kubernetes.containerManager"),
    (Setting::KubeletCgroupDriver, "kubernetes.kubeletConfiguration.cgroupDriver"),
    (Setting::PodNetwork, "network.kubePodsCIDR"),
    (Setting::ServiceNetwork, "network.kubeServiceCIDR"),
    (Setting::Registry, "registry.privateRegistry"),
    (Setting::Endpoint, "controlPlaneEndpoint.address"),
    (Setting::InternalBalancer, "controlPlaneEndpoint.internalLoadbalancer"),
    (Setting::ExternalDns, "controlPlaneEndpoint.externalDNS"),
    (Setting::EtcdType, "etcd.type"),
];
pub(crate) const ROLES: [&str; 5] = ["etcd", "master", "control-plane", "worker", "registry"];
/// What `kk create config` writes for its hosts.
const SAMPLE_ADDRESSES: [&str; 2] = ["172.16.0.2", "172.16.0.3"];
const SAMPLE_PASSWORD: &str = "Qcloud@123";

pub(super) fn read(text: Text, kind: ConfigKind, tree: Option<&Node>) -> Config {
    let mut config = text.config(kind);
    // A paste is taken as it stands only if its sections still nest.
    let nests = |tree: &&Node| {
        let sections = ["spec.roleGroups", "spec.kubernetes", "spec.network"];
        text.is_file || sections.iter().all(|path| tree.at(path).is_map())
    };
    match tree.filter(nests) {
        Some(tree) => {
            let is_whole = text.has("apiVersion:") && !text.is_abridged();
            config.is_complete = is_whole && !tree.at("spec").has_alias();
            read_spec(&mut config, tree.at("spec"));
            read_keys(&mut config, tree);
        }
        None => {
            let flat = kubekey_flat::read(text);
            config.is_complete = flat.is_complete && !text.is_file && !text.is_abridged();
            read_spec(&mut config, &flat.spec);
        }
    }
    config
}

fn read_spec(config: &mut Config, spec: &Node) {
    for (setting, path) in SETTINGS {
        config.set(setting, spec.at(path).value());
    }
    let distribution = spec.at("kubernetes.type").value().filter(|it| it.text != "kubernetes");
    config.set(Setting::Distribution, distribution);
    if let Some(version) = spec.at("kubernetes.version").value() {
        let (number, suffix) = version.text.split_once('-').unwrap_or((&version.text, ""));
        config.set(Setting::Kubernetes, Some(Scalar::new(number, version.line)));
        config.set(Setting::Distribution, Some(Scalar::new(suffix, version.line)));
    }
    for mirror in spec.at("registry.registryMirrors").items() {
        config.set(Setting::Mirror, mirror.value());
    }
    spec.at("hosts").items().iter().for_each(|host| read_host(config, host));
    let registry = spec.at("roleGroups.registry").items().first();
    config.set(Setting::RegistryHost, registry.and_then(Node::value));
    let mut room = MOST_NAMES;
    for (name, list) in spec.at("roleGroups").entries() {
        let mut members = Vec::new();
        // Anything but a list is refused by kk before it looks at the roles.
        config.is_complete &= matches!(list, Node::List(_) | Node::Empty);
        for item in list.items() {
            let names = item.value().filter(|it| room > 0 && !it.is_variable());
            let names = names.and_then(|name| expand(&name, false));
            config.is_complete &= names.is_some();
            room = room.saturating_sub(names.as_ref().map_or(0, Vec::len));
            members.extend(names.into_iter().flatten());
        }
        config.groups.push(HostGroup { name: name.clone(), role: role(&name.text), members });
    }
}

fn role(group: &str) -> Option<NodeRole> {
    match group {
        "master" | "control-plane" => Some(NodeRole::ControlPlane),
        "worker" => Some(NodeRole::Worker),
        "etcd" => Some(NodeRole::Etcd),
        _ => None,
    }
}

fn read_host(config: &mut Config, host: &Node) {
    let Some(name) = host.at("name").value().filter(|name| !name.is_variable()) else {
        config.is_complete = false;
        return;
    };
    let address = host.at("address").value();
    let internal = host.at("internalAddress").value().filter(|it| !it.text.is_empty());
    // `address` stands in for the other, but by itself it may be a name.
    let stand_in = address.clone().filter(|it| it.text.parse::<std::net::IpAddr>().is_ok());
    let addresses = internal.or(stand_in).map_or_else(Vec::new, |it| it.items().collect());
    let architecture = host.at("arch").value().unwrap_or_else(|| Scalar::new("amd64", name.line));
    config.set(Setting::Architecture, Some(architecture));
    if let Node::Scalar { value: password, is_quoted } = host.at("password") {
        let sample = address.filter(|it| SAMPLE_ADDRESSES.contains(&it.text.as_str()));
        if let Some(sample) = sample.filter(|_| password.text == SAMPLE_PASSWORD) {
            config
                .flaws
                .push(Mistake::new("sample-host-left", &sample).with("trace", &sample.text));
        }
        let is_number = !password.text.starts_with('0') && password.text.parse::<u64>().is_ok();
        if is_number && !is_quoted && config.kind == ConfigKind::KubeKey {
            // People put 123456 in place of a password before they post.
            let mistake =
                Mistake::new("password-read-as-number", &Scalar::new("password", password.line));
            config.flaws.push(mistake.with("name", &name.text).only_unwise_if(!config.is_file));
        }
    }
    config.hosts.push(ConfiguredHost { node_name: Some(name.clone()), name, addresses });
}

fn read_keys(config: &mut Config, tree: &Node) {
    let schema = &keys::KEYS.kubekey;
    let is_exact = config.is_file || config.is_complete;
    for stray in schema.strays(tree.at("spec"), "spec", true) {
        let placed = || stray.misplaced("kk").or_else(|| stray.unknown()).filter(|_| is_exact);
        config.flaws.extend(stray.misspelt("kk").or_else(placed));
    }
    if config.is_file {
        config.flaws.extend(schema.outside(tree, "spec", "kk"));
    }
    let groups = tree.at("spec.roleGroups");
    for (name, _) in groups.entries().iter().filter(|(it, _)| !ROLES.contains(&it.text.as_str())) {
        let meant = keys::meant(&name.text, ROLES.into_iter(), groups);
        config.flaws.extend(meant.map(|meant| keys::misspelt(name, meant, "kk")));
    }
}
