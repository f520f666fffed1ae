//! What some output is about, as the command, the heading or the file name above it says.

use std::sync::Arc;

use super::{Message, Origin, Voice};
use crate::{
    dialect::{shell, state::is_object_name},
    event::Role,
    signature::Service,
};

/// Options of kubectl that take the next word as their value.
const OPTIONS_WITH_VALUE: [&str; 8] =
    ["-n", "--namespace", "-c", "--container", "--tail", "-l", "--since", "-o"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Subject {
    origin: Origin,
    /// The output is the log of a service or a pod, whatever the form of its lines.
    pub(super) is_log: bool,
    /// The heading names the host as the installer does, which its own journal may not.
    names_host: bool,
}

impl Subject {
    /// The subject of a file, such as `pods/NAMESPACE_POD_UID/etcd/0.log` or `kubelet.log`.
    pub(crate) fn of_file(path: &str) -> Self {
        let parts: Vec<&str> = path.rsplit(['/', '\\']).collect();
        let fields =
            |index: usize| parts.get(index).map(|part| part.split('_').collect::<Vec<_>>());
        let mut origin = Origin::default();
        match (fields(0).as_deref(), fields(2).as_deref()) {
            (_, Some([namespace, pod, uid])) if is_object_name(pod) && uid.len() >= 32 => {
                origin.set_pod(Some(pod), Some(namespace))
            }
            // The links in /var/log/containers end in a container's id.
            (Some([pod, namespace, container]), _)
                if is_object_name(pod) && container.len() > 64 =>
            {
                origin.set_pod(Some(pod), Some(namespace))
            }
            // A shell's pattern for a static pod's logs.
            (_, Some(["*", pod])) => origin.service = Service::named(pod.trim_end_matches("-*")),
            _ => origin.service = parts[0].split('.').next().and_then(Service::of_unit),
        }
        Self { is_log: origin.service.is_some(), origin, names_host: false }
    }

    /// The subject of a command's output. `host` is that of its prompt.
    pub(crate) fn of_command(line: &str, host: Option<&str>) -> Self {
        let words: Vec<&str> = shell::typed(line).split(' ').take(32).collect();
        let has = |word| words.contains(&word);
        let mut origin = Origin::default();
        if has("kubectl") || words.first() == Some(&"k") {
            origin.set_pod(pod_in(&words), None);
            origin.namespace = namespace_in(&words).map(Arc::from);
        } else if let Some(path) = words.iter().find(|word| is_log_file(word)) {
            return Self::of_file(path);
        } else {
            origin.host = host.map(Arc::from);
            // The program itself can be a service's name, as in `docker logs`.
            let program = words.iter().position(|word| *word != "sudo").unwrap_or(0);
            let names = words[program + 1..].iter().flat_map(|word| word.split(['=', '_']));
            let is_about_service = has("journalctl") || has("logs") || has("status");
            origin.service = names.filter(|_| is_about_service).find_map(Service::named);
        }
        let is_log = has("logs") || (has("journalctl") && origin.service.is_some());
        Self { is_log, origin, names_host: false }
    }

    /// The subject of `on HOST: COMMAND`, as `whyfail collect` heads each output.
    fn of_probe(heading: &str) -> Option<Self> {
        let (host, command) = heading.strip_prefix("on ")?.split_once(": ")?;
        let mut subject = Self::of_command(command, Some(host));
        // kubectl tells of any node.
        subject.names_host = !command.starts_with("kubectl ");
        subject.origin.host = subject.names_host.then(|| host.into()).or(subject.origin.host);
        Some(subject)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn service(&self) -> Option<Service> {
        self.origin.service
    }

    /// The subject that a heading gives: that of `tail`, `systemctl status` or `kubectl describe`.
    pub(super) fn of_heading(text: &str) -> Option<Self> {
        if let Some(path) = text.strip_prefix("==> ").and_then(|rest| rest.strip_suffix(" <==")) {
            return Some(Self::of_probe(path).unwrap_or_else(|| Self::of_file(path)));
        }
        let mut origin = Origin::default();
        if let Some(name) = text.strip_prefix("Name: ").filter(|name| is_object_name(name)) {
            origin.set_pod(Some(name), None);
        } else {
            let (mark, rest) = text.split_once(' ')?;
            let (unit, _) = rest.split_once(".service - ").filter(|_| mark.chars().count() == 1)?;
            origin.service = Service::of_unit(unit);
        }
        Some(Self { origin, ..Self::default() })
    }

    /// Takes what a line of `kubectl describe` adds to the name above it.
    pub(super) fn learn(&mut self, text: &str) {
        let Origin { pod: Some(_), namespace, host, .. } = &mut self.origin else { return };
        match text.split_once(": ") {
            Some(("Namespace", name)) if is_object_name(name) => *namespace = Some(name.into()),
            Some(("Node", node)) => {
                *host = node.split('/').next().filter(|it| is_object_name(it)).map(Arc::from)
            }
            // Only a node has roles, and only a volume claim has a class.
            Some(("Roles" | "StorageClass", _)) => self.origin = Origin::default(),
            _ => {}
        }
    }

    /// Gives a message what its own line does not say.
    pub(super) fn fill(&self, message: &mut Message, is_plain: bool) {
        if self.is_log && is_plain && message.role != Role::Prose && message.voice == Voice::Tool {
            message.voice = Voice::Service;
        }
        let (own, known) = (&mut message.origin, &self.origin);
        if self.names_host && own.host.is_some() && message.voice == Voice::Service {
            own.host.clone_from(&known.host);
        }
        // A journal's line and a table's row say whose they are, whatever stands above them.
        let is_another = own.service.is_some() && own.service != known.service;
        if own.host.is_some() || own.pod.is_some() || (is_another && known.service.is_some()) {
            own.namespace = own.namespace.take().or_else(|| known.namespace.clone());
            return;
        }
        own.host.clone_from(&known.host);
        own.service = own.service.or(known.service);
        own.pod.clone_from(&known.pod);
        own.namespace.clone_from(&known.namespace);
    }
}

fn is_log_file(word: &str) -> bool {
    word.starts_with("/var/log/") || (word.starts_with("/var/lib/") && word.ends_with(".log"))
}

/// The pod that `kubectl logs` or `kubectl describe pod` names.
fn pod_in<'a>(words: &[&'a str]) -> Option<&'a str> {
    let is_argument = |(index, word): &(usize, &&str)| {
        !word.starts_with('-') && (*index == 0 || !OPTIONS_WITH_VALUE.contains(&words[index - 1]))
    };
    let arguments: Vec<&str> =
        words.iter().enumerate().filter(is_argument).map(|(_, it)| *it).collect();
    let verb = arguments.iter().position(|word| matches!(*word, "logs" | "describe"))?;
    let name = match arguments[verb..] {
        ["describe", "pod" | "pods" | "po", name, ..] | ["logs", name, ..] => name,
        ["describe", name, ..] if name.starts_with("pod") => name,
        _ => return None,
    };
    name.rsplit('/').next().filter(|name| is_object_name(name) && !matches!(*name, "pod" | "pods"))
}

fn namespace_in<'a>(words: &[&'a str]) -> Option<&'a str> {
    let apart =
        words.windows(2).find(|pair| matches!(pair[0], "-n" | "--namespace")).map(|pair| pair[1]);
    let joined = || words.iter().find_map(|word| word.strip_prefix("--namespace="));
    apart.or_else(joined).filter(|name| is_object_name(name))
}
