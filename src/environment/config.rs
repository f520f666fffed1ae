//! A pasted KubeKey cluster configuration, which may have lost its indentation and its dashes.

use crate::{
    config::{ROLES, SECTIONS},
    input::Line,
    report::Host,
};

const MOST_LINES: usize = 150;
const MOST_HOSTS: usize = 100;
const LONGEST_LINE: usize = 500;

/// The sections that no check reads, and that still end the one before.
const OTHER_SECTIONS: [&str; 3] = ["metadata", "components", "images"];

fn section_named(key: &str) -> Option<&'static str> {
    SECTIONS.into_iter().chain(OTHER_SECTIONS).find(|section| *section == key)
}

/// A line of the configuration that a finding can point at.
#[derive(Clone, Debug)]
pub(crate) struct ConfigLine {
    pub(crate) line: u64,
    section: &'static str,
    /// Its key, or the name of the host that it lists.
    key: String,
    /// Masked.
    pub(crate) text: String,
}

impl ConfigLine {
    /// Whether this is `key`, `section.key`, or for `hosts` the entry of `host`.
    pub(crate) fn is(&self, path: &str, host: Option<&str>) -> bool {
        match path.rsplit_once('.') {
            Some((section, key)) => section.starts_with(self.section) && key == self.key,
            None if path == "hosts" => {
                self.section == "hosts"
                    && host.is_some_and(|host| {
                        host == self.key || self.text.contains(&format!(" {host},"))
                    })
            }
            None => path == self.key,
        }
    }
}

pub(super) struct OutlineSetting<'a> {
    pub(super) section: &'static str,
    pub(super) key: &'a str,
    pub(super) value: &'a str,
}

#[derive(Default)]
pub(super) struct ClusterOutline {
    pub(super) lines: Vec<ConfigLine>,
    pub(super) hosts: Vec<Host>,
    section: Option<&'static str>,
    role: &'static str,
}

impl ClusterOutline {
    /// Reads a line if it is part of a configuration.
    pub(super) fn push<'a>(
        &mut self,
        line: Line<'a>,
        mask: impl Fn(&str) -> String,
    ) -> Option<OutlineSetting<'a>> {
        let text = line.text.strip_prefix("- ").unwrap_or(line.text);
        if text.starts_with("apiVersion: kubekey") || text == "hosts:" || text == "roleGroups:" {
            self.section.get_or_insert("");
        } else if text.starts_with("apiVersion: ") || text.starts_with("```") {
            self.section = None;
        }
        let section = self.section.filter(|_| text.len() <= LONGEST_LINE)?;
        let (key, value) =
            text.trim_start_matches(['{', ' ']).split_once(':').unwrap_or((text, ""));
        let value = value.trim_matches([' ', '"', '\'']);
        let is_key =
            key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.[]".contains(&byte));
        let mut name = key;
        match (section, key) {
            _ if !is_key => return None,
            ("roleGroups", _) if self.add_to_role(key, value, text.contains(':')) => {}
            (_, _) if value.is_empty() && section_named(key).is_some() => {
                self.section = section_named(key)
            }
            ("hosts", "name") => {
                name = value.split([',', '}', '"', '\'']).next().unwrap_or(value);
                if self.hosts.len() < MOST_HOSTS && !self.hosts.iter().any(|host| host.name == name)
                {
                    self.hosts.push(Host { name: mask(name), roles: Vec::new() });
                }
            }
            _ => {}
        }
        let section = self.section?;
        if self.lines.len() < MOST_LINES && text.contains(':') {
            self.lines.push(ConfigLine {
                line: line.at.line,
                section,
                key: name.to_owned(),
                text: mask(line.text),
            });
        }
        Some(OutlineSetting { section, key, value })
    }

    fn add_to_role(&mut self, key: &str, value: &str, is_key: bool) -> bool {
        let members = match ROLES.into_iter().find(|role| *role == key && is_key) {
            Some(role) => {
                self.role = role;
                value.trim_matches(['[', ']']).to_owned()
            }
            // `node[1:3]` has been split at its colon.
            None if key.contains('[') => format!("{key}:{value}"),
            None if is_key => return false,
            None => key.to_owned(),
        };
        for member in members.split(',').map(str::trim) {
            for host in self.hosts.iter_mut().filter(|host| lists(member, &host.name)) {
                if !self.role.is_empty() && !host.roles.iter().any(|role| role == self.role) {
                    host.roles.push(self.role.to_owned());
                }
            }
        }
        true
    }
}

/// Whether `member`, a name or a range such as `node[1:3]`, includes `host`.
fn lists(member: &str, host: &str) -> bool {
    let in_range = || {
        let (stem, range) = member.strip_suffix(']')?.split_once('[')?;
        let (first, last) = range.split_once(':')?;
        Some(
            (first.parse::<u32>().ok()?..=last.parse().ok()?)
                .contains(&host.strip_prefix(stem)?.parse().ok()?),
        )
    };
    member == host || in_range() == Some(true)
}
