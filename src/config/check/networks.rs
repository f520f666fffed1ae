//! The networks of pods, services and nodes.

use ipnet::IpNet;

use super::hosts::address;
use crate::config::{
    mistake::Mistake,
    model::{Config, ConfigKind, Scalar, Setting},
};

/// The API server keeps a bitmap of the service network, of at most this many host bits.
const MOST_SERVICE_BITS: u8 = 20;

pub(super) fn check(config: &Config) -> Vec<Mistake> {
    let mut found = Vec::new();
    let [pods, services] = [Setting::PodNetwork, Setting::ServiceNetwork].map(|setting| {
        let mut networks = Vec::new();
        // One of each family is all that a cluster takes.
        for value in config.get(setting).into_iter().flat_map(Scalar::items).take(2) {
            match network(&value.text) {
                Some(network) => networks.push((network, value)),
                None if config.is_file || is_numeric(&value.text) => {
                    found.push(Mistake::new("network-not-a-cidr", &value))
                }
                None => {}
            }
        }
        networks
    });
    // kubeadm accepts an overlap, and whether it harms depends on a network plugin that it never sees.
    let may_work = matches!(config.kind, ConfigKind::Kubeadm | ConfigKind::Flags);
    for (service, at) in &services {
        let shortest = service.max_prefix_len() - MOST_SERVICE_BITS;
        if service.prefix_len() < shortest {
            // The API server itself has no such limit from 1.33.
            let mistake = Mistake::new("service-network-too-large", at).with("shortest", shortest);
            found.push(mistake.only_unwise_if(!config.goes_to_kubeadm()));
        }
        for (pod, pod_at) in
            pods.iter().filter(|(pod, _)| service.contains(pod) || pod.contains(service))
        {
            // The controller manager gives no node a range that services have.
            let mistake =
                Mistake::new("pod-and-service-networks-overlap", pod_at).with("services", &at.text);
            found.push(mistake.only_unwise_if(may_work && !service.contains(pod)));
        }
    }
    let nodes = config
        .nodes()
        .flat_map(|host| &host.addresses)
        .chain(config.all(Setting::AdvertiseAddress));
    let nodes: Vec<_> = nodes.filter_map(|it| address(&it.text)).collect();
    for (network, at) in pods.iter().chain(&services) {
        if let Some(inside) = nodes.iter().find(|address| network.contains(*address)) {
            let mistake = Mistake::new("node-inside-cluster-network", at).with("address", inside);
            found.push(mistake.only_unwise_if(may_work));
        }
    }
    found
}

fn network(text: &str) -> Option<IpNet> {
    let (start, length) = text.split_once('/')?;
    IpNet::new(address(start)?, length.parse().ok()?).ok().map(|network| network.trunc())
}

/// Whether no poster has disguised or shortened it.
fn is_numeric(text: &str) -> bool {
    !text.contains("..") && text.bytes().all(|byte| byte.is_ascii_digit() || b"./".contains(&byte))
}
