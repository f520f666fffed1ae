//! Whether a text is about an install at all, and about which tool.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::{dialect::NESTING, report::Tool};

/// Words that show Kubernetes or one of its installers, each with the tool that it names.
const WORDS: [(&str, Tool); 37] = [
    ("task_executor.go", Tool::KubeKey),
    ("kubekey", Tool::KubeKey),
    ("./kk", Tool::KubeKey),
    ("ks-installer", Tool::KsInstaller),
    ("ansible", Tool::Ansible),
    ("kubespray", Tool::Ansible),
    ("kubeasz", Tool::Ansible),
    ("playbook", Tool::Ansible),
    ("kubeadm", Tool::Kubeadm),
    ("helm", Tool::Helm),
    ("k3s", Tool::K3s),
    ("rke2", Tool::Rke2),
    ("rke up", Tool::Rke),
    ("rkestate", Tool::Rke),
    ("sealos", Tool::Sealos),
    ("minikube", Tool::Minikube),
    ("kind create", Tool::Kind),
    ("kindest/", Tool::Kind),
    ("kind-control-plane", Tool::Kind),
    ("k0s", Tool::K0s),
    ("kube", Tool::Other),
    ("kk ", Tool::Other),
    ("k8s", Tool::Other),
    ("rancher", Tool::Other),
    ("etcd", Tool::Other),
    ("containerd", Tool::Other),
    ("docker", Tool::Other),
    ("crictl", Tool::Other),
    ("harbor", Tool::Other),
    ("calico", Tool::Other),
    ("flannel", Tool::Other),
    ("coredns", Tool::Other),
    ("/cni", Tool::Other),
    (" pod", Tool::Other),
    (":6443", Tool::Other),
    ("cluster", Tool::Other),
    ("集群", Tool::Other),
];

/// The tools that a source has shown or named so far. [`Tool::Other`] is the rest of Kubernetes.
#[derive(Debug, Default)]
pub(crate) struct Sight {
    pub(crate) tools: Vec<Tool>,
}

impl Sight {
    pub(super) fn read(&mut self, text: &str) {
        static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
            let mut builder = AhoCorasick::builder();
            builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
            builder.build(WORDS.map(|(word, _)| word)).expect("a few short literals")
        });
        for found in FINDER.find_overlapping_iter(text) {
            self.note(WORDS[found.pattern()].1);
        }
    }

    pub(super) fn note(&mut self, tool: Tool) {
        NESTING.add(&mut self.tools, tool);
    }
}
