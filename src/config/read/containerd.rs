//! containerd's `config.toml`.

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::broken;
use crate::config::{
    mistake::Mistake,
    model::{Config, ConfigKind, Scalar, Setting},
    text::Text,
    tree::Node,
};

const SIGNS: [&str; 4] =
    ["disabled_plugins", "[plugins.\"io.containerd.", "[plugins.cri", "SystemdCgroup"];
/// The CRI plugin's table in version 2 of the file.
const CRI: &str = "io.containerd.grpc.v1.cri";

pub(super) fn read(text: Text) -> Option<Config> {
    // The file that Docker's package installs can be all comments but for one line.
    let has_sign = |(_, line): (u64, &str)| SIGNS.iter().any(|sign| line.starts_with(sign));
    if !text.statements().any(has_sign) || text.has("{{") || text.has("{%") {
        return None;
    }
    let mut config = text.config(ConfigKind::Containerd);
    let parsed = parse(text);
    match (&parsed, text.is_file) {
        (Err(error), true) => config.flaws.push(broken("TOML", error)),
        (Ok(tree), true) => read_tree(&mut config, tree),
        // A paste is often a few lines from here and there.
        (_, false) => {
            let line = |line| parse(Text { lines: std::slice::from_ref(line), ..text });
            text.lines.iter().flat_map(line).for_each(|tree| read_tree(&mut config, &tree));
        }
    }
    config.flaws.extend(parsed.ok().and_then(|tree| refused_by_cri(&tree)));
    Some(config)
}

fn read_tree(config: &mut Config, tree: &Node) {
    config.set(Setting::Format, tree.at("version").value());
    for plugin in tree.at("disabled_plugins").items() {
        config.set(Setting::DisabledPlugin, plugin.value());
    }
    let plugins = tree.at("plugins").entries().iter().map(|(_, plugin)| plugin.at("containerd"));
    let uses_runc =
        |it: &&Node| it.at("default_runtime_name").value().is_none_or(|it| it.text == "runc");
    let options = plugins.filter(uses_runc).map(|it| it.at("runtimes.runc.options"));
    for on in options.chain([tree]).filter_map(|it| it.at("SystemdCgroup").value()) {
        let driver = on.text.parse().ok().map(|on| if on { "systemd" } else { "cgroupfs" });
        config.set(Setting::RuntimeCgroupDriver, driver.map(|it| Scalar::new(it, on.line)));
    }
}

/// A setting with which the CRI plugin does not load, though containerd itself starts.
fn refused_by_cri(tree: &Node) -> Option<Mistake> {
    let (_, cri) = tree.at("plugins").entries().iter().find(|(name, _)| name.text == CRI)?;
    let path = cri.at("registry.config_path").value().filter(|it| !it.text.is_empty());
    let mirror = cri.at("registry.mirrors").entries().first().filter(|_| path.is_some());
    let runtime = cri.at("containerd.runtimes.runc.runtime_type").value();
    let is_runc_v2 = runtime.is_some_and(|it| it.text == "io.containerd.runc.v2");
    let old_switch = cri.at("systemd_cgroup").value().filter(|it| it.text == "true" && is_runc_v2);
    (mirror.map(|(name, _)| Mistake::new("containerd-mirrors-with-config-path", name)))
        .or_else(|| old_switch.map(|it| Mistake::new("containerd-old-cgroup-switch", &it)))
}

/// The error has the parser's words, at their line.
fn parse(text: Text) -> Result<Node, Scalar> {
    let joined = text.joined();
    let ends: Vec<usize> = joined.match_indices('\n').map(|(end, _)| end).collect();
    let line = |offset: usize| text.number(ends.partition_point(|end| *end < offset) + 1);
    match DeTable::parse(&joined) {
        Ok(table) => Ok(map(table.get_ref(), &line)),
        Err(error) => {
            Err(Scalar::new(error.message(), line(error.span().map_or(0, |it| it.start))))
        }
    }
}

fn map(table: &DeTable, line: &impl Fn(usize) -> u64) -> Node {
    let entries = table.iter().map(|(key, value)| {
        (Scalar::new(key.get_ref(), line(key.span().start)), node(value, line))
    });
    Node::Map(entries.collect())
}

fn node(value: &Spanned<DeValue>, line: &impl Fn(usize) -> u64) -> Node {
    let scalar = |text: &str| Node::Scalar {
        value: Scalar::new(text, line(value.span().start)),
        is_quoted: true,
    };
    match value.get_ref() {
        DeValue::Table(table) => map(table, line),
        DeValue::Array(items) => Node::List(items.iter().map(|item| node(item, line)).collect()),
        DeValue::String(text) => scalar(text),
        DeValue::Boolean(on) => scalar(&on.to_string()),
        DeValue::Integer(number) => scalar(number.as_str()),
        _ => Node::Empty,
    }
}
