//! What a configuration says, in the same terms whichever tool it is for.

use std::collections::{BTreeMap, HashSet};

use super::mistake::Mistake;
use crate::redact::Secrets;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ConfigKind {
    /// The `Cluster` of kk v1.
    KubeKeyV1,
    /// The `Cluster` of kk v2 and v3.
    KubeKey,
    /// The `Config` or `Inventory` of kk v4.
    KubeKeyV4,
    KsInstaller,
    /// kubeadm's documents, and the kubelet's.
    Kubeadm,
    /// The flags of `kubeadm init`, or of a static pod that it wrote.
    Flags,
    Kubespray,
    Kubeasz,
    K3sAnsible,
    Containerd,
    Docker,
}

/// One document of a configuration.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub(super) kind: ConfigKind,
    /// It was given as a file, so it is exactly what its tool reads.
    pub(super) is_file: bool,
    /// No host or group is cut from it, so what it lacks is truly missing.
    pub(super) is_complete: bool,
    pub(super) hosts: Vec<ConfiguredHost>,
    pub(super) groups: Vec<HostGroup>,
    pub(super) settings: Vec<(Setting, Scalar)>,
    /// What its reader saw to be wrong: in its syntax, or its keys.
    pub(super) flaws: Vec<Mistake>,
    /// Its lines, by their numbers in the source.
    pub(super) lines: BTreeMap<u64, String>,
}

/// Some text of a configuration, and its line.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scalar {
    pub(super) text: String,
    pub(super) line: u64,
}

#[derive(Clone, Debug)]
pub(super) struct ConfiguredHost {
    /// What the groups call it.
    pub(super) name: Scalar,
    /// What Kubernetes will call it, where the configuration decides that.
    pub(super) node_name: Option<Scalar>,
    /// The addresses at which the other nodes reach it.
    pub(super) addresses: Vec<Scalar>,
}

#[derive(Clone, Debug)]
pub(super) struct HostGroup {
    pub(super) name: Scalar,
    pub(super) role: Option<NodeRole>,
    pub(super) members: Vec<Scalar>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum NodeRole {
    ControlPlane,
    Worker,
    Etcd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Setting {
    Kubernetes,
    /// What kk installs in place of kubeadm's Kubernetes, such as `k3s`.
    Distribution,
    KubeSphere,
    Architecture,
    Runtime,
    CriSocket,
    PodNetwork,
    ServiceNetwork,
    Registry,
    /// A host on which the installer is to run a registry.
    RegistryHost,
    Mirror,
    /// The address of a balancer in front of the API servers.
    Endpoint,
    InternalBalancer,
    ExternalDns,
    EtcdType,
    AdvertiseAddress,
    KubeletCgroupDriver,
    RuntimeCgroupDriver,
    DisabledPlugin,
    /// The version of the file's own format.
    Format,
}

impl Scalar {
    pub(super) fn new(text: &str, line: u64) -> Self {
        Self { text: text.to_owned(), line }
    }

    /// Each item of a value such as `10.0.0.0/16,fd00::/108`.
    pub(super) fn items(&self) -> impl Iterator<Item = Self> {
        self.text.split(',').map(|item| Self::new(item.trim(), self.line))
    }

    /// Whether a template or a shell has yet to fill it in.
    pub(super) fn is_variable(&self) -> bool {
        self.text.contains(['{', '$', '%'])
    }
}

impl Config {
    /// Keeps a value, unless it is empty or not yet known.
    pub(super) fn set(&mut self, setting: Setting, value: Option<Scalar>) {
        let known = value.filter(|it| !it.text.is_empty() && !it.is_variable());
        self.settings.extend(known.map(|value| (setting, value)));
    }

    pub(super) fn all(&self, setting: Setting) -> impl Iterator<Item = &Scalar> + Clone {
        self.settings.iter().filter(move |(it, _)| *it == setting).map(|(_, value)| value)
    }

    pub(super) fn get(&self, setting: Setting) -> Option<&Scalar> {
        self.all(setting).last()
    }

    pub(crate) fn texts(&self, setting: Setting) -> impl Iterator<Item = &str> {
        self.all(setting).map(|value| value.text.as_str())
    }

    pub(super) fn text(&self, setting: Setting) -> Option<&str> {
        self.get(setting).map(|value| value.text.as_str())
    }

    /// The hosts that have a role, each once.
    pub(super) fn members(&self, role: NodeRole) -> Vec<&Scalar> {
        let mut seen = HashSet::new();
        let groups = self.groups.iter().filter(|group| group.role == Some(role));
        groups.flat_map(|group| &group.members).filter(|it| seen.insert(&it.text)).collect()
    }

    /// The hosts that will be Kubernetes nodes.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &ConfiguredHost> {
        let members =
            [NodeRole::ControlPlane, NodeRole::Worker].into_iter().flat_map(|it| self.members(it));
        let names: HashSet<&str> = members.map(|it| it.text.as_str()).collect();
        self.hosts.iter().filter(move |host| names.contains(host.name.text.as_str()))
    }

    pub(super) fn is_kubekey_cluster(&self) -> bool {
        matches!(self.kind, ConfigKind::KubeKeyV1 | ConfigKind::KubeKey)
    }

    /// Whether kubeadm will be given its values.
    pub(super) fn goes_to_kubeadm(&self) -> bool {
        !matches!(self.kind, ConfigKind::Kubeasz | ConfigKind::K3sAnsible)
            && self.get(Setting::Distribution).is_none()
    }

    /// Masks all the text that it holds, so that it can be kept and shown.
    pub(crate) fn seal(&mut self, secrets: &Secrets) {
        // A secret is known by its key, so `pasword` is masked as if it were spelt right.
        for (key, meant) in self.flaws.iter().filter_map(Mistake::respelling) {
            if let Some(line) = self.lines.get_mut(&key.line) {
                let (written, right) = (format!("{}:", key.text), format!("{meant}:"));
                *line =
                    secrets.mask(&line.replacen(&written, &right, 1)).replacen(&right, &written, 1);
            }
        }
        let hosts = self.hosts.iter_mut().flat_map(|host| {
            [&mut host.name].into_iter().chain(&mut host.node_name).chain(&mut host.addresses)
        });
        let groups = self.groups.iter_mut().flat_map(|group| &mut group.members);
        let settings = self.settings.iter_mut().map(|(_, value)| value);
        let values = hosts.chain(groups).chain(settings).map(|value| &mut value.text);
        let flaws = self.flaws.iter_mut().flat_map(Mistake::texts_mut);
        for text in values.chain(flaws).chain(self.lines.values_mut()) {
            *text = secrets.mask(text).into_owned();
        }
    }
}
