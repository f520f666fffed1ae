//! kubeadm's documents, from v1beta2 to v1beta4, and the kubelet's.

use super::{keys::KEYS, read_settings};
use crate::config::{
    model::{Config, ConfigKind, ConfiguredHost, Scalar, Setting},
    text::Text,
    tree::Node,
};

const SETTINGS: [(Setting, &str); 7] = [
    (Setting::Kubernetes, "kubernetesVersion"),
    (Setting::Registry, "imageRepository"),
    (Setting::PodNetwork, "networking.podSubnet"),
    (Setting::ServiceNetwork, "networking.serviceSubnet"),
    (Setting::AdvertiseAddress, "localAPIEndpoint.advertiseAddress"),
    (Setting::CriSocket, "nodeRegistration.criSocket"),
    (Setting::KubeletCgroupDriver, "cgroupDriver"),
];

pub(super) fn read(text: Text, tree: Option<&Node>) -> Config {
    let mut config = text.config(ConfigKind::Kubeadm);
    // A paste can lose some of its indentation and still parse.
    read_settings(&mut config, text, tree.filter(|_| text.is_file), &SETTINGS);
    let runtime = config.get(Setting::CriSocket).and_then(runtime_at);
    config.set(Setting::Runtime, runtime);
    let Some(tree) = tree else { return config };
    config.is_complete = text.is_file;
    if let Some(name) = tree.at("nodeRegistration.name").value().filter(|it| !it.text.is_empty()) {
        // kubeadm lowers the name itself.
        let node_name = Some(Scalar::new(&name.text.to_ascii_lowercase(), name.line));
        config.hosts.push(ConfiguredHost { node_name, name, addresses: Vec::new() });
    }
    let kind = tree.at("kind").value().map(|kind| kind.text).unwrap_or_default();
    // The first versions of the API had other keys.
    let is_known = ["/v1beta2", "/v1beta3", "/v1beta4"].into_iter().any(|it| text.has(it));
    for stray in KEYS.kubeadm.strays(tree, &kind, false).iter().filter(|_| is_known) {
        let misplaced = || stray.misplaced("kubeadm").filter(|_| text.is_file);
        config.flaws.extend(stray.misspelt("kubeadm").or_else(misplaced));
    }
    config
}

/// The runtime that listens on a CRI socket.
pub(super) fn runtime_at(socket: &Scalar) -> Option<Scalar> {
    let name = ["docker", "containerd", "crio"].into_iter().find(|it| socket.text.contains(it))?;
    Some(Scalar::new(name, socket.line))
}
