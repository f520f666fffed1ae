//! The container runtime and its registries.

use super::CheckContext;
use crate::config::{
    mistake::Mistake,
    model::{Config, ConfigKind, Setting},
};

/// From this minor, kubeadm gives the kubelet the systemd driver.
const SYSTEMD_BY_DEFAULT: u32 = 22;
/// From this minor, the kubelet takes its driver from a runtime that can tell it, as containerd 2 can.
const DRIVER_FROM_RUNTIME: u32 = 31;

pub(super) fn check(config: &Config, context: &CheckContext) -> Vec<Mistake> {
    let mut found = Vec::new();
    for registry in config.all(Setting::Registry) {
        let Some((_, bare)) = registry.text.split_once("://") else { continue };
        // A forum turns a bare address into a link, scheme and all.
        let mistake =
            Mistake::new("registry-has-scheme", registry).with("meant", bare.trim_end_matches('/'));
        found.extend(Some(mistake).filter(|_| !registry.text.contains("](")));
    }
    if config.kind == ConfigKind::Docker || config.text(Setting::Runtime) == Some("docker") {
        let bare = config.all(Setting::Mirror).filter(|it| !it.text.contains("://"));
        let real =
            bare.filter(|it| config.is_file || (it.text.contains('.') && !it.text.contains("..")));
        found.extend(real.map(|mirror| Mistake::new("mirror-lacks-scheme", mirror)));
    }
    if is_in_use(config, context) {
        let is_cri = |it: &&_| matches!(*it, "cri" | "io.containerd.grpc.v1.cri");
        let disabled = config.all(Setting::DisabledPlugin).find(|it| is_cri(&it.text.as_str()));
        found.extend(disabled.map(|cri| Mistake::new("containerd-cri-disabled", cri)));
        found.extend(cgroup_drivers(config, context));
    }
    found
}

/// Whether this is the latest file of a runtime that the kubelet may be using.
fn is_in_use(config: &Config, context: &CheckContext) -> bool {
    let chosen = context.text(Setting::Runtime);
    let has_containerd = || context.configs.iter().any(|it| it.kind == ConfigKind::Containerd);
    let is_latest = context
        .configs
        .iter()
        .rfind(|it| it.kind == config.kind)
        .is_some_and(|it| std::ptr::eq(*it, config));
    (config.is_file || is_latest)
        && match config.kind {
            ConfigKind::Containerd => chosen.is_none_or(|it| it == "containerd"),
            ConfigKind::Docker => chosen.map_or_else(|| !has_containerd(), |it| it == "docker"),
            _ => false,
        }
}

fn cgroup_drivers(config: &Config, context: &CheckContext) -> Option<Mistake> {
    let own = config.get(Setting::RuntimeCgroupDriver)?;
    let (stated, minor) = (context.text(Setting::KubeletCgroupDriver), context.kubernetes_minor());
    let is_containerd = config.kind == ConfigKind::Containerd;
    let usual =
        Some("systemd").filter(|_| minor.map_or(is_containerd, |it| it >= SYSTEMD_BY_DEFAULT));
    let kubelet = stated.or(usual).filter(|driver| *driver != own.text)?;
    // Only containerd 2 reads version 3.
    let is_containerd_2 = config.text(Setting::Format) == Some("3");
    let asks_runtime = minor.is_some_and(|it| it >= DRIVER_FROM_RUNTIME);
    let is_known = stated.is_some()
        || context.configs.iter().any(|it| it.kind == ConfigKind::Kubeadm && it.is_file);
    let mistake = Mistake::new("cgroup-drivers-differ", own).with("kubelet", kubelet);
    let mistake = mistake.with("engine", if is_containerd { "containerd" } else { "docker" });
    (!(is_containerd_2 && asks_runtime))
        .then(|| mistake.only_unwise_if(!is_known || asks_runtime || is_containerd_2))
}
