//! A `Cluster` whose indentation a forum has eaten, or whose YAML is broken.
//!
//! Each line is parsed by itself, and belongs to the last section that was named before it.

use super::kubekey::ROLES;
use crate::config::{
    model::Scalar,
    text::{Text, is_key_or_host},
    tree::Node,
};

pub(crate) const SECTIONS: [&str; 11] = [
    "hosts",
    "roleGroups",
    "controlPlaneEndpoint",
    "system",
    "kubernetes",
    "etcd",
    "network",
    "registry",
    "addons",
    "storage",
    "dns",
];

/// No section has so many.
const MOST_KEYS: usize = 128;

pub(super) struct Flat {
    pub(super) spec: Node,
    /// Every line of the hosts and roles was read, and the sections after them are there.
    pub(super) is_complete: bool,
}

pub(super) fn read(text: Text) -> Flat {
    let mut sections: Vec<(Scalar, Node)> = Vec::new();
    let mut is_complete = true;
    for (number, line) in text.statements() {
        let line = line.trim_start_matches(['-', '*', '•', ' ']);
        let in_roles = sections.last().is_some_and(|(name, _)| name.text == "roleGroups");
        let is_section =
            |name: &&str| SECTIONS.contains(name) && !(in_roles && ROLES.contains(name));
        if let Some(name) = line.strip_suffix(':').filter(is_section) {
            let content =
                if name == "hosts" { Node::List(Vec::new()) } else { Node::Map(Vec::new()) };
            // A later one is a key of the same name, further down.
            let is_new = sections.iter().all(|(known, _)| known.text != name);
            if !is_new && sections.len() > 2 * SECTIONS.len() {
                break;
            }
            sections.push((Scalar::new(if is_new { name } else { "" }, number), content));
            continue;
        }
        match (sections.last_mut(), Node::of_line(number, line)) {
            (Some((_, Node::List(hosts))), host @ Node::Map(_)) if line.starts_with('{') => {
                hosts.push(host)
            }
            (Some((_, Node::List(_))), _) => is_complete = false,
            (Some((_, Node::Map(roles))), node) if in_roles => {
                is_complete &= add_to_roles(roles, node)
            }
            (Some((_, Node::Map(entries))), Node::Map(own)) if entries.len() < MOST_KEYS => {
                // The first of two is the section's own, and the other is of a table inside it.
                let is_new =
                    |(key, _): &(Scalar, Node)| entries.iter().all(|(it, _)| it.text != key.text);
                let new: Vec<_> = own.into_iter().filter(is_new).collect();
                entries.extend(new);
            }
            _ => {}
        }
    }
    let has = |wanted: &str| sections.iter().any(|(name, _)| name.text == wanted);
    is_complete &= ["hosts", "roleGroups", "kubernetes", "network"].into_iter().all(has);
    Flat { spec: Node::Map(sections), is_complete }
}

/// Whether the line is a role or a member of one.
fn add_to_roles(roles: &mut Vec<(Scalar, Node)>, line: Node) -> bool {
    let is_member =
        line.value().is_some_and(|it| is_key_or_host(&it.text.replace(['[', ':', ']'], "")));
    match (line, roles.last_mut()) {
        (member, Some((_, Node::List(members)))) if is_member => members.push(member),
        (Node::Map(mut entries), _) => match entries.pop() {
            Some((name, Node::Empty)) => roles.push((name, Node::List(Vec::new()))),
            Some((name, members @ Node::List(_))) => roles.push((name, members)),
            _ => return false,
        },
        _ => return false,
    }
    true
}
