//! Docker's `daemon.json`.

use super::{broken, keys::KEYS};
use crate::config::{
    model::{Config, ConfigKind, Scalar, Setting},
    text::Text,
    tree::Node,
};

/// One of these makes a JSON object Docker's. They are stems, so that a misspelt key counts too.
const SIGNS: [&str; 7] = [
    "\"exec-opt",
    "\"registry-mirror",
    "\"insecure-registr",
    "\"log-driver\"",
    "\"storage-driver\"",
    "\"data-root\"",
    "\"live-restore\"",
];

pub(in crate::config) fn starts_daemon_json(line: &str) -> bool {
    let first = line.trim_start_matches(['{', ' ']);
    SIGNS.iter().any(|sign| first.starts_with(sign))
}

pub(super) fn read(text: Text) -> Option<Config> {
    let is_object = text
        .statements()
        .find(|(_, line)| !line.starts_with("//"))
        .is_some_and(|(_, line)| line.starts_with('{'));
    if !is_object || !SIGNS.iter().any(|sign| text.has(sign)) || text.has("{{") {
        return None;
    }
    let mut config = text.config(ConfigKind::Docker);
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(&text.joined()) {
        let words = error.to_string();
        let problem = Scalar::new(words.split(" at line").next()?, text.number(error.line()));
        let is_faithful = text.is_file || !(error.is_eof() || text.is_abridged());
        config.flaws.extend(is_faithful.then(|| broken("JSON", &problem)));
        return Some(config);
    }
    // serde_json keeps no lines. JSON is YAML too, once its tabs are spaces.
    let lines: Vec<_> =
        text.lines.iter().map(|(at, line)| (*at, line.replace('\t', " "))).collect();
    let tree = Node::parse(Text { lines: &lines, ..text }).unwrap_or_default();
    for option in tree.at("exec-opts").items().iter().filter_map(Node::value) {
        let driver = option.text.strip_prefix("native.cgroupdriver=");
        config.set(Setting::RuntimeCgroupDriver, driver.map(|it| Scalar::new(it, option.line)));
    }
    for mirror in tree.at("registry-mirrors").items() {
        config.set(Setting::Mirror, mirror.value());
    }
    let strays = KEYS.docker.strays(&tree, "daemon", false);
    config.flaws.extend(strays.iter().filter_map(|stray| stray.misspelt("Docker")));
    Some(config)
}
