//! Which hosts have which role.

use std::collections::HashSet;

use super::CheckContext;
use crate::config::{
    mistake::Mistake,
    model::{Config, ConfigKind, NodeRole, Scalar, Setting},
};

/// From this release, kk only warns of control planes that have no balancer.
const BALANCER_OPTIONAL: [u32; 3] = [3, 0, 8];

pub(super) fn check(config: &Config, context: &CheckContext) -> Vec<Mistake> {
    let mut found = Vec::from_iter(balancer_conflict(config));
    if config.kind == ConfigKind::K3sAnsible {
        found.extend(server_and_agent(config));
    } else if config.is_complete && (config.is_kubekey_cluster() || !config.groups.is_empty()) {
        found.extend(unknown_members(config));
        found.extend(no_control_plane(config));
        found.extend(etcd(config, context));
        found.extend(no_balancer(config, context));
    }
    found
}

fn server_and_agent(config: &Config) -> Option<Mistake> {
    let servers: HashSet<&str> =
        config.members(NodeRole::ControlPlane).iter().map(|it| it.text.as_str()).collect();
    let group = config.groups.iter().find(|group| group.role == Some(NodeRole::Worker))?;
    let both = group.members.iter().find(|agent| servers.contains(agent.text.as_str()))?;
    Some(Mistake::new("host-both-server-and-agent", both).with("group", &group.name.text))
}

/// In an ansible inventory, to name a host is to define it.
fn unknown_members(config: &Config) -> Vec<Mistake> {
    let is_v4 = config.kind == ConfigKind::KubeKeyV4;
    let mut known: HashSet<&str> =
        config.hosts.iter().map(|host| host.name.text.as_str()).collect();
    known.extend(is_v4.then_some("localhost"));
    let mut found = Vec::new();
    for group in &config.groups {
        let mut unknown: Vec<_> =
            group.members.iter().filter(|it| known.insert(&it.text)).collect();
        // The first of a range speaks for the rest.
        unknown.dedup_by_key(|member| member.line);
        for member in unknown {
            let mistake =
                Mistake::new("role-names-no-host", member).with("group", &group.name.text);
            found.push(mistake.only_unwise_if(is_v4));
        }
    }
    found
}

/// The name of the role's group, or else the nearest thing to where it should be.
fn place(config: &Config, role: NodeRole) -> Option<Scalar> {
    let own = config.groups.iter().find(|group| group.role == Some(role));
    let first = || config.lines.iter().find(|(_, line)| line.starts_with("kind:"));
    let group = own.or(config.groups.first()).map(|group| group.name.clone());
    group.or_else(|| first().map(|(number, _)| Scalar::new("", *number)))
}

fn no_control_plane(config: &Config) -> Option<Mistake> {
    let group = match config.kind {
        ConfigKind::KubeKeyV1 => "master",
        ConfigKind::KubeKey => "control-plane",
        ConfigKind::Kubeasz => "kube_master",
        _ => "kube_control_plane",
    };
    let mistake =
        Mistake::new("control-plane-has-no-host", &place(config, NodeRole::ControlPlane)?);
    // An inventory can be one of several files, or for a registry alone.
    let is_listed = config.groups.iter().any(|it| it.role == Some(NodeRole::ControlPlane));
    let mistake =
        mistake.with("group", group).only_unwise_if(!is_listed && !config.is_kubekey_cluster());
    config.members(NodeRole::ControlPlane).is_empty().then_some(mistake)
}

fn etcd(config: &Config, context: &CheckContext) -> Option<Mistake> {
    let (count, at) = (config.members(NodeRole::Etcd).len(), place(config, NodeRole::Etcd)?);
    let kind = config.text(Setting::EtcdType).or(context.text(Setting::EtcdType));
    if matches!(kind, Some("kubeadm" | "external")) || count % 2 == 1 {
        return None;
    }
    Some(match count {
        // Another file may leave etcd to kubeadm.
        0 => Mistake::new("etcd-has-no-host", &at)
            .only_unwise_if(matches!(config.kind, ConfigKind::Kubespray | ConfigKind::KubeKeyV4)),
        // kk v2 and v3 and kubeasz install it all the same.
        _ => Mistake::new("etcd-hosts-even", &at)
            .with("count", count)
            .only_unwise_if(!matches!(config.kind, ConfigKind::Kubespray | ConfigKind::KubeKeyV4)),
    })
}

fn no_balancer(config: &Config, context: &CheckContext) -> Option<Mistake> {
    let count = config.members(NodeRole::ControlPlane).len();
    let has_one = config.get(Setting::Endpoint).is_some()
        || config.text(Setting::InternalBalancer) == Some("haproxy")
        || config.text(Setting::ExternalDns) == Some("true");
    let is_refused = count >= 3 && context.is_kk_before(BALANCER_OPTIONAL) == Some(true);
    let mistake =
        Mistake::new("control-planes-without-balancer", &place(config, NodeRole::ControlPlane)?);
    (config.is_kubekey_cluster() && count >= 2 && !has_one)
        .then(|| mistake.with("count", count).only_unwise_if(!is_refused))
}

fn balancer_conflict(config: &Config) -> Option<Mistake> {
    let address = config.get(Setting::Endpoint)?;
    (config.text(Setting::InternalBalancer) == Some("haproxy"))
        .then(|| Mistake::new("balancer-set-twice", address))
}
