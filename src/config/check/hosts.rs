//! The names and addresses of hosts.

use std::{
    collections::{HashMap, HashSet},
    net::{IpAddr, Ipv4Addr},
};

use crate::config::{
    mistake::Mistake,
    model::{Config, ConfigKind, ConfiguredHost, NodeRole, Scalar, Setting},
};

/// What `kubeadm config print init-defaults` writes.
const SAMPLE_ADDRESS: &str = "1.2.3.4";

pub(super) fn check(config: &Config) -> Vec<Mistake> {
    let nodes: Vec<&ConfiguredHost> = match config.kind {
        ConfigKind::Kubeadm => config.hosts.iter().collect(),
        _ => config.nodes().collect(),
    };
    let mut found = Vec::new();
    // kk keeps only the last host of a name. Ansible merges them.
    let named = match config.is_kubekey_cluster() {
        true => config.hosts.iter().collect(),
        false => nodes.clone(),
    };
    let names = named.iter().filter_map(|host| Some((*host, host.node_name.as_ref()?)));
    let names = names.filter(|(_, name)| is_real(config, name));
    found.extend(repeats(names.clone()).map(|(_, name)| Mistake::new("host-name-repeated", name)));
    // kk puts the name of every host into the API server's certificate, where kubeadm lowers it.
    // With capitals it fails only later, if it has to label the node by that name.
    let workers: HashSet<_> = config.members(NodeRole::Worker).iter().map(|it| &it.text).collect();
    let is_validated = config.get(Setting::Distribution).is_none();
    for (_, name) in names.filter(|(_, name)| is_validated && !is_node_name(&name.text)) {
        let may_work = config.is_kubekey_cluster()
            && is_node_name(&name.text.to_ascii_lowercase())
            && !workers.contains(&name.text);
        found.push(Mistake::new("host-name-not-allowed", name).only_unwise_if(may_work));
    }

    let addresses = nodes.iter().flat_map(|host| host.addresses.iter().map(move |it| (*host, it)));
    let valid = addresses.clone().filter(|(_, it)| it.text.parse::<IpAddr>().is_ok());
    for (earlier, address) in repeats(valid) {
        // People put one made-up address in place of all the real ones before they post.
        let may_be_made_up = !config.is_file && !address.text.parse().is_ok_and(is_private);
        let mistake =
            Mistake::new("host-address-repeated", address).with("other", &earlier.name.text);
        found.extend(Some(mistake).filter(|_| !may_be_made_up));
    }
    let addresses = addresses.map(|(_, it)| it).chain(config.all(Setting::AdvertiseAddress));
    let invalid = addresses.filter(|it| is_no_address(config, it));
    found.extend(invalid.map(|address| Mistake::new("host-address-invalid", address)));

    found.extend(config.get(Setting::AdvertiseAddress).and_then(advertised));
    let is_built = |it: &&Scalar| matches!(it.text.as_str(), "amd64" | "arm64");
    let unbuilt = config.all(Setting::Architecture).filter(|it| !is_built(it));
    found.extend(unbuilt.filter_map(architecture));
    found
}

/// Each value that an earlier host has too, with that host.
fn repeats<'a>(
    values: impl Iterator<Item = (&'a ConfiguredHost, &'a Scalar)>,
) -> impl Iterator<Item = (&'a ConfiguredHost, &'a Scalar)> {
    let mut seen = HashMap::new();
    values.filter_map(move |(host, value)| Some((seen.insert(&value.text, host)?, value)))
}

/// Whether it is what the tool will see, and not a variable or a poster's disguise.
fn is_real(config: &Config, value: &Scalar) -> bool {
    let is_disguised = || {
        let text = value.text.to_lowercase();
        text.contains(['*', '<', '['])
            || text.contains("xx")
            || text.contains("..")
            || !text.is_ascii()
    };
    !value.is_variable() && (config.is_file || !is_disguised())
}

/// A subdomain by RFC 1123, in lower case.
fn is_node_name(name: &str) -> bool {
    let is_label = |label: &str| {
        let is_allowed =
            |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        !label.is_empty() && label.bytes().all(is_allowed) && label.trim_matches('-') == label
    };
    name.len() <= 253 && name.split('.').all(is_label)
}

fn is_no_address(config: &Config, value: &Scalar) -> bool {
    let is_numeric = value.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    is_real(config, value) && (config.is_file || is_numeric) && address(&value.text).is_none()
}

/// Reads an address as Kubernetes does, which allows zeros before a number.
pub(super) fn address(text: &str) -> Option<IpAddr> {
    let padded = || {
        let parts: Option<Vec<u8>> = text.split('.').map(|part| part.parse().ok()).collect();
        <[u8; 4]>::try_from(parts?).ok().map(IpAddr::from)
    };
    text.parse().ok().or_else(padded)
}

fn is_private(address: Ipv4Addr) -> bool {
    let is_shared = address.octets()[0] == 100 && address.octets()[1] & 0xc0 == 64;
    address.is_private() || is_shared
}

fn advertised(value: &Scalar) -> Option<Mistake> {
    let address: Ipv4Addr = value.text.parse().ok()?;
    let is_local = address.is_unspecified() || address.is_loopback() || address.is_link_local();
    match value.text.as_str() {
        SAMPLE_ADDRESS => Some(Mistake::new("sample-address-left", value)),
        _ if is_local || is_private(address) => None,
        _ => Some(Mistake::new("advertise-address-public", value).only_unwise_if(true)),
    }
}

/// The names that `uname` gives. A fork of kk may be built for any other.
fn architecture(value: &Scalar) -> Option<Mistake> {
    let meant = match value.text.to_lowercase().as_str() {
        "x86_64" | "x86" | "x64" | "amd64" => "amd64",
        "aarch64" | "arm64" => "arm64",
        _ => return None,
    };
    Some(Mistake::new("host-architecture-misnamed", value).with("meant", meant))
}
