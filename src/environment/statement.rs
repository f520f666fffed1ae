//! Versions and the operating system, from templates, commands and their output.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::{
    config::OutlineSetting,
    version::{git_version, version_after},
};
use crate::report::Environment;

/// No statement is longer, and `kubectl version` has its answer within this.
const LONGEST_LINE: usize = 400;
/// How far after a name its version may start.
const LONGEST_GAP: usize = 24;

#[derive(Clone, Copy, PartialEq)]
enum StatedPart {
    Os(&'static str),
    Kubernetes,
    KubeSphere,
    KubeKey,
    Runtime(&'static str),
    /// A word that counts by itself, with no version.
    Topic(&'static str),
}

/// Later sources are trusted over earlier ones.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Trust {
    Mention,
    /// What an install or upgrade aims for.
    Target,
    Answer,
    Output,
}

use StatedPart::{KubeKey, KubeSphere, Kubernetes, Os, Runtime, Topic};

const NAMES: [(&str, StatedPart, Trust); 56] = [
    ("Server Version", Kubernetes, Trust::Output),
    ("Cluster version", Kubernetes, Trust::Output),
    ("Using Kubernetes version", Kubernetes, Trust::Target),
    ("--with-kubernetes", Kubernetes, Trust::Target),
    ("--kubernetes-version", Kubernetes, Trust::Target),
    ("kube_version", Kubernetes, Trust::Target),
    ("kubernetes", Kubernetes, Trust::Mention),
    ("k8s", Kubernetes, Trust::Mention),
    ("--with-kubesphere", KubeSphere, Trust::Target),
    ("kubesphere", KubeSphere, Trust::Mention),
    ("ks-installer", KubeSphere, Trust::Mention),
    ("kk version", KubeKey, Trust::Output),
    ("version.BuildInfo", KubeKey, Trust::Mention),
    ("kubekey", KubeKey, Trust::Mention),
    ("kk", KubeKey, Trust::Mention),
    ("--container-manager docker", Runtime("docker"), Trust::Target),
    ("--container-manager containerd", Runtime("containerd"), Trust::Target),
    ("--container-manager crio", Runtime("crio"), Trust::Target),
    ("docker://", Runtime("docker"), Trust::Output),
    ("containerd://", Runtime("containerd"), Trust::Output),
    ("cri-o://", Runtime("crio"), Trust::Output),
    ("docker", Runtime("docker"), Trust::Mention),
    ("containerd", Runtime("containerd"), Trust::Mention),
    ("cri-o", Runtime("crio"), Trust::Mention),
    ("ubuntu", Os("Ubuntu"), Trust::Mention),
    ("debian", Os("Debian"), Trust::Mention),
    ("centos", Os("CentOS"), Trust::Mention),
    ("rhel", Os("RHEL"), Trust::Mention),
    ("red hat", Os("RHEL"), Trust::Mention),
    ("redhat", Os("RHEL"), Trust::Mention),
    ("rocky", Os("Rocky Linux"), Trust::Mention),
    ("almalinux", Os("AlmaLinux"), Trust::Mention),
    ("fedora", Os("Fedora"), Trust::Mention),
    ("oracle linux", Os("Oracle Linux"), Trust::Mention),
    ("amazon linux", Os("Amazon Linux"), Trust::Mention),
    ("openeuler", Os("openEuler"), Trust::Mention),
    ("anolis", Os("Anolis OS"), Trust::Mention),
    ("kylin", Os("Kylin"), Trust::Mention),
    ("麒麟", Os("Kylin"), Trust::Mention),
    ("uos", Os("UOS"), Trust::Mention),
    ("suse", Os("SUSE"), Trust::Mention),
    ("sles", Os("SUSE"), Trust::Mention),
    ("kubespray", Topic("kubespray"), Trust::Mention),
    ("kubeasz", Topic("kubeasz"), Trust::Mention),
    ("microk8s", Topic("microk8s"), Trust::Mention),
    ("talos", Topic("talos"), Trust::Mention),
    ("k3s", Topic("k3s"), Trust::Mention),
    ("rke2", Topic("rke2"), Trust::Mention),
    ("k0s", Topic("k0s"), Trust::Mention),
    ("==> whyfail collect", Topic("collected"), Trust::Mention),
    ("offline", Topic("offline"), Trust::Mention),
    ("air-gap", Topic("offline"), Trust::Mention),
    ("airgap", Topic("offline"), Trust::Mention),
    ("air gap", Topic("offline"), Trust::Mention),
    ("离线", Topic("offline"), Trust::Mention),
    ("无外网", Topic("offline"), Trust::Mention),
];

/// The questions of the KubeSphere forum's template and of issue forms, without spaces, in lower case.
const QUESTIONS: [(&str, StatedPart); 17] = [
    ("操作系统", Os("")),
    ("whatisyouros", Os("")),
    ("osversion", Os("")),
    ("os", Os("")),
    ("kubernetes版本", Kubernetes),
    ("kubernetesversion", Kubernetes),
    ("whatversionofkubernetes", Kubernetes),
    ("kubesphere版本", KubeSphere),
    ("kubesphereversion", KubeSphere),
    ("whatversionofkubesphere", KubeSphere),
    ("kubekey版本", KubeKey),
    ("kubekeyversion", KubeKey),
    ("kkversion", KubeKey),
    ("whatversionofkubekey", KubeKey),
    ("whatisversionofkubekey", KubeKey),
    ("容器运行时", Runtime("")),
    ("containerruntime", Runtime("")),
];

static NAME_SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest);
    builder.kind(Some(AhoCorasickKind::ContiguousNFA));
    builder.build(NAMES.map(|(name, ..)| name)).expect("a few short literals")
});

#[derive(Default)]
pub(super) struct Statements {
    os: Best<String>,
    kubernetes: Best<String>,
    kubesphere: Best<String>,
    kubekey: Best<String>,
    runtime: Best<(&'static str, Option<String>)>,
    pub(super) topics: Vec<&'static str>,
    /// The question that the next line may answer.
    asked: Option<StatedPart>,
}

/// The first value from the most trusted source.
struct Best<T>(Option<(Trust, T)>);

impl<T> Default for Best<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Best<T> {
    fn offer(&mut self, trust: Trust, value: T) {
        if self.0.as_ref().is_none_or(|(best, _)| trust > *best) {
            self.0 = Some((trust, value));
        }
    }

    fn value(self) -> Option<T> {
        self.0.map(|(_, value)| value)
    }
}

impl Statements {
    pub(super) fn push(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(LONGEST_LINE)];
        // A heading of `whyfail collect` names programs that the node need not have.
        if text.starts_with("```") || text.starts_with("==> on ") || is_example(text) {
            return;
        }
        let asked = std::mem::replace(&mut self.asked, question(text));
        let answer = text.trim_start_matches(['`', '*', '-', ' ']);
        let bare_version = || {
            version_after(answer, 1)
                .or_else(|| git_version(answer).filter(|_| !text.contains("Client")))
        };
        if let (Some(subject), Some(version)) = (asked, asked.and_then(|_| bare_version())) {
            self.offer(subject, Trust::Answer, Some(version));
        } else if let Some(name) = text.strip_prefix("RuntimeName:") {
            self.asked = ["docker", "containerd", "cri-o"]
                .iter()
                .zip(["docker", "containerd", "crio"])
                .find(|(shown, _)| name.contains(**shown))
                .map(|(_, name)| Runtime(name));
        } else if let (Some(subject @ Runtime(_)), Some(version)) =
            (asked, text.strip_prefix("RuntimeVersion:"))
        {
            self.offer(subject, Trust::Output, version_after(version, LONGEST_GAP));
        } else {
            self.read_names(text, asked);
        }
    }

    pub(super) fn push_setting(&mut self, setting: &OutlineSetting) {
        match (setting.section, setting.key) {
            ("kubernetes", "version") => {
                self.offer(Kubernetes, Trust::Target, version_after(setting.value, 1))
            }
            (_, "containerManager") => {
                self.read_names(&format!("--container-manager {}", setting.value), None)
            }
            _ => self.read_names(&format!("{}: {}", setting.key, setting.value), None),
        }
    }

    pub(super) fn finish(self) -> Environment {
        let (runtime, runtime_version) = self.runtime.value().unzip();
        Environment {
            os: self.os.value(),
            kubernetes: self.kubernetes.value(),
            kubesphere: self.kubesphere.value(),
            kubekey: self.kubekey.value(),
            runtime: runtime.map(str::to_owned),
            runtime_version: runtime_version.flatten(),
            hosts: Vec::new(),
        }
    }

    fn read_names(&mut self, text: &str, asked: Option<StatedPart>) {
        for found in NAME_SEARCH.find_iter(text) {
            let (name, subject, trust) = NAMES[found.pattern()];
            if let Topic(topic) = subject {
                self.topics.extend(Some(topic).filter(|topic| !self.topics.contains(topic)));
                continue;
            }
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            // In a path, a host's name or a prompt, the word is not about the cluster.
            let is_embedded = before
                .ends_with(|c: char| c.is_ascii_alphanumeric() || "-_.@".contains(c))
                || (trust == Trust::Mention && before.ends_with('/') && !matches!(subject, Os(_)));
            let is_answer = asked.is_some_and(|asked| {
                std::mem::discriminant(&asked) == std::mem::discriminant(&subject)
            });
            let version = Some(after)
                .filter(|_| trust == Trust::Output || name.ends_with("Info"))
                .and_then(git_version)
                .or_else(|| version_after(after, LONGEST_GAP));
            let is_named = is_answer || name.starts_with("--container");
            if !is_embedded
                && (version.is_some() || (is_named && !after.trim_start().starts_with("version")))
            {
                self.offer(
                    subject,
                    if is_answer && trust < Trust::Answer { Trust::Answer } else { trust },
                    version,
                );
            }
        }
    }

    fn offer_os(&mut self, trust: Trust, name: &str, version: Option<&str>) {
        let os = version.map_or(name.to_owned(), |version| format!("{name} {version}"));
        match &mut self.os.0 {
            // Any source may add the version that a better one left out.
            Some((_, known)) if known == name => *known = os,
            _ => self.os.offer(trust, os),
        }
    }

    fn offer(&mut self, subject: StatedPart, trust: Trust, version: Option<&str>) {
        let major = version.and_then(|version| version.split('.').next()?.parse::<u32>().ok());
        let dotted = version.filter(|version| version.contains('.')).map(str::to_owned);
        match (subject, major, dotted) {
            (Os(""), ..) => {}
            (Os(name), ..) => self.offer_os(trust, name, version),
            (Kubernetes, Some(1), Some(version)) => self.kubernetes.offer(trust, version),
            (KubeSphere, Some(2..=4), Some(version)) => self.kubesphere.offer(trust, version),
            (KubeKey, Some(1..=4), Some(version)) => self.kubekey.offer(trust, version),
            // Only Docker numbers its releases by the year.
            (Runtime(""), Some(17..), version) | (Kubernetes, Some(17..), version) => {
                self.runtime.offer(trust, ("docker", version))
            }
            (Runtime(name), _, version) if !name.is_empty() => {
                self.runtime.offer(trust, (name, version))
            }
            _ => {}
        }
    }
}

/// A template's own text, which the poster has left in.
fn is_example(text: &str) -> bool {
    text.starts_with("<!--")
        || (!text.is_ascii() && (text.contains("例如") || text.contains("贴在下方")))
        || text.contains("e.g.")
        || text.contains("(default ")
}

fn question(text: &str) -> Option<StatedPart> {
    if text.len() > 60 {
        return None;
    }
    let mut bare = String::with_capacity(text.len());
    bare.extend(text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()));
    let asks =
        |question: &str| bare == question || (question.len() > 2 && bare.starts_with(question));
    let is_command = bare.ends_with("kkversion");
    QUESTIONS
        .iter()
        .find(|(question, _)| asks(question))
        .map(|(_, subject)| *subject)
        .or(is_command.then_some(KubeKey))
}
