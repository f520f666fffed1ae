//! Finds the keys that a tool does not read, and which key was meant.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use crate::config::{
    check::KEY_MISSPELT, mistake::Mistake, model::Scalar, text::is_key_or_host, tree::Node,
};

/// More than this in one table are more of the same.
const MOST_STRAYS: usize = 64;

pub(super) static KEYS: LazyLock<Keys> = LazyLock::new(|| {
    let keys = toml::from_str(include_str!("../../../grammars/config-keys.toml"));
    keys.expect("a test has loaded the built-in file")
});

#[derive(Deserialize)]
pub(super) struct Keys {
    pub(super) kubekey: Schema,
    pub(super) kubeadm: Schema,
    pub(super) docker: Schema,
}

/// The keys of each table, by its path.
#[derive(Deserialize)]
pub(super) struct Schema(BTreeMap<String, Vec<String>>);

/// A key that its table does not have.
pub(super) struct Stray<'a> {
    key: &'a Scalar,
    table: String,
    /// The key of that table that it looks like.
    meant: Option<&'a str>,
    /// The one table that has it.
    home: Option<&'a str>,
}

impl Schema {
    /// The strays in `node`, which is the table at `path`, and in the tables below it.
    pub(super) fn strays<'a>(
        &'a self,
        node: &'a Node,
        path: &str,
        any_case: bool,
    ) -> Vec<Stray<'a>> {
        let Some(known) = self.0.get(path) else { return Vec::new() };
        let mut strays = Vec::new();
        for table in node.items().iter().chain([node]) {
            for (key, child) in table.entries().iter().filter(|(key, _)| key.text != "<<") {
                if strays.len() >= MOST_STRAYS {
                    return strays;
                }
                let is_it = |it: &&String| {
                    **it == key.text || (any_case && it.eq_ignore_ascii_case(&key.text))
                };
                match known.iter().find(is_it) {
                    Some(name) => {
                        strays.extend(self.strays(child, &format!("{path}.{name}"), any_case))
                    }
                    None => strays.push(Stray {
                        key,
                        table: path.to_owned(),
                        meant: meant(&key.text, known.iter().map(String::as_str), table),
                        home: self.home(&key.text, path),
                    }),
                }
            }
        }
        strays
    }

    /// The sections of the table `inner` that stand beside it, for want of indentation.
    pub(super) fn outside(&self, top: &Node, inner: &str, tool: &str) -> Vec<Mistake> {
        let is_section = |key: &&Scalar| self.0.get(inner).is_some_and(|it| it.contains(&key.text));
        let keys = top.entries().iter().map(|(key, _)| key).filter(is_section);
        let stray = |key| Stray { key, table: String::new(), meant: None, home: Some(inner) };
        keys.filter_map(|key| stray(key).misplaced(tool)).collect()
    }

    fn home(&self, key: &str, path: &str) -> Option<&str> {
        let root = |path: &'_ str| path.split('.').next().map(str::to_owned);
        let mut homes = self
            .0
            .iter()
            .filter(|(table, keys)| root(table) == root(path) && keys.iter().any(|it| it == key));
        homes.next().filter(|_| homes.next().is_none()).map(|(table, _)| table.as_str())
    }
}

/// The known key that `key` is a slip for, unless the table has that one too.
pub(super) fn meant<'a>(
    key: &str,
    known: impl Iterator<Item = &'a str>,
    table: &Node,
) -> Option<&'a str> {
    const LONGEST: usize = 64;
    let plain = |key: &str| key.replace(['-', '_'], "").to_lowercase();
    // With no space after its colon, a key takes its value in.
    let written = plain(key.split([':', '：']).next().filter(|it| it.len() <= LONGEST)?);
    let is_absent = |name: &&str| table.entries().iter().all(|(it, _)| it.text != *name);
    let distance = |name: &'a str| (strsim::damerau_levenshtein(&written, &plain(name)), name);
    let is_near = |(distance, name): &(usize, &str)| *distance <= (name.len() + 1) / 6;
    known.map(distance).filter(is_near).min().map(|(_, name)| name).filter(is_absent)
}

pub(super) fn misspelt(key: &Scalar, meant: &str, tool: &str) -> Mistake {
    match key.text.split_once([':', '：']) {
        // What follows the colon may be a password.
        Some((name, _)) => Mistake::new("config-colon-without-space", &Scalar::new(name, key.line)),
        None => Mistake::new(KEY_MISSPELT, key).with("meant", meant).with("reader", tool),
    }
}

impl Stray<'_> {
    pub(super) fn misspelt(&self, tool: &str) -> Option<Mistake> {
        Some(misspelt(self.key, self.meant?, tool))
    }

    pub(super) fn misplaced(&self, tool: &str) -> Option<Mistake> {
        let mistake = Mistake::new("config-key-misplaced", self.key).with("reader", tool);
        Some(mistake.with("home", self.home?))
    }

    /// A fork or a later release may read it.
    pub(super) fn unknown(&self) -> Option<Mistake> {
        // In a host's braces, a stray word may be the end of a password that holds a comma.
        let is_safe = is_key_or_host(&self.key.text) && !self.table.ends_with("hosts");
        let mistake = Mistake::new("config-key-unknown", self.key).with("table", &self.table);
        is_safe.then(|| mistake.only_unwise_if(true))
    }
}
