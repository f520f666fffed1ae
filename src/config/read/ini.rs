//! Ansible's own INI, in which a line is a host and its variables.

use super::inventory::{Inventory, Variables};
use crate::config::{
    model::Scalar,
    text::{Text, is_key_or_host},
};

/// `None` for text with no group.
pub(super) fn read(text: Text) -> Option<Inventory> {
    let mut inventory = Inventory::default();
    let (mut group, mut section) = (Scalar::new("ungrouped", text.number(1)), "hosts");
    for (number, line) in text.statements() {
        if let Some((name, kind)) = header(line) {
            (group, section) = (Scalar::new(name, number), kind);
            inventory.group(&group);
            continue;
        }
        // What a poster has left out may have held the next header.
        if line.starts_with("..") {
            (group, section) = (Scalar::new("ungrouped", number), "vars");
        }
        if section == "vars" {
            let Some((key, value)) = line.split_once('=') else { continue };
            let first = shlex::Shlex::new(value).next().unwrap_or_default();
            inventory.variables.insert(key.trim().to_owned(), Scalar::new(&first, number));
            continue;
        }
        // Ansible splits these lines as a shell would.
        let words = shlex::split(line).unwrap_or_default();
        let variable = |word: &String| {
            word.split_once('=').map(|(key, value)| (key.to_owned(), Scalar::new(value, number)))
        };
        let variables: Option<Variables> = words.iter().skip(1).map(variable).collect();
        match (words.first().zip(variables), section) {
            (Some((child, _)), "children") => inventory.group(&group).children.push(child.clone()),
            (Some((host, variables)), _) if is_host(host) => {
                inventory.add_hosts(&group, &Scalar::new(host, number), &variables)
            }
            _ => inventory.has_gaps = true,
        }
    }
    Some(inventory).filter(|it| it.groups.keys().any(|name| name != "ungrouped"))
}

/// The group and the kind of section in `[etcd]` or `[etcd:children]`.
pub(super) fn header(line: &str) -> Option<(&str, &str)> {
    let (inner, rest) = line.strip_prefix('[')?.split_once(']')?;
    let (name, section) = inner.split_once(':').unwrap_or((inner, "hosts"));
    let is_alone = rest.is_empty() || rest.trim_start().starts_with('#');
    (is_key_or_host(name) && is_alone).then_some((name, section))
}

/// A name or a range. One with a port, or an IPv6 address, is not read.
fn is_host(word: &str) -> bool {
    is_key_or_host(word)
        || (word.contains('[') && is_key_or_host(&word.replace(['[', ':', ']'], "")))
}
