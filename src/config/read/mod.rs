//! Tells which kind of configuration some text is, and reads it.

mod ansible;
mod containerd;
mod docker;
mod flags;
mod ini;
mod inventory;
mod keys;
mod kubeadm;
mod kubekey;
mod kubekey_flat;
mod kubekey_v4;

pub(super) use ansible::is_known_group;
pub(super) use docker::starts_daemon_json;
pub(crate) use {kubekey::ROLES, kubekey_flat::SECTIONS};

use super::{
    check::SYNTAX_BROKEN,
    mistake::Mistake,
    model::{Config, ConfigKind, Scalar, Setting},
    text::{Syntax, Text},
    tree::Node,
};

/// The documents of a file, or none if it is no configuration that is known.
///
/// It stops after the `most` first, since one short range of hosts can stand for a thousand.
#[cfg(feature = "cli")]
pub(crate) fn file(content: &str, most: usize) -> Vec<Config> {
    let lines: Vec<(u64, String)> = (1..).zip(content.lines().map(str::to_owned)).collect();
    let whole = Text { lines: &lines, is_file: true };
    let read = |syntax: Syntax| {
        let is_divider = |(_, line): &(u64, String)| {
            let rest = line.strip_prefix("---").map(str::trim);
            syntax == Syntax::Yaml && rest.is_some_and(|it| it.is_empty() || it.starts_with('#'))
        };
        let documents = lines.split(is_divider).map(|lines| Text { lines, ..whole });
        Some(documents.filter_map(|text| document(text, syntax)).take(most).collect::<Vec<_>>())
            .filter(|configs| !configs.is_empty())
    };
    let syntaxes = [Syntax::Json, Syntax::Toml, Syntax::Ini, Syntax::Yaml].into_iter();
    syntaxes.filter(|syntax| is_written_in(whole, *syntax)).find_map(read).unwrap_or_default()
}

/// A log or a post that holds a configuration is not a broken one.
#[cfg(feature = "cli")]
fn is_written_in(text: Text, syntax: Syntax) -> bool {
    let outer = text.lines.iter().map(|(_, line)| line.trim_end());
    let outer = outer.filter(|line| !line.is_empty() && !line.starts_with([' ', '\t', '#', ';']));
    let opens_so = text.statements().next().is_some_and(|(_, first)| syntax.fits(first));
    let strays = outer.filter(|line| !syntax.fits(line)).count();
    opens_so && !text.has("```") && strays <= 1 + text.lines.len() / 50
}

pub(super) fn document(text: Text, syntax: Syntax) -> Option<Config> {
    match syntax {
        Syntax::Yaml => yaml(text),
        Syntax::Ini => ansible::config(text, ini::read(text)?),
        Syntax::Toml => containerd::read(text),
        Syntax::Json => docker::read(text),
        Syntax::Flags => flags::read(text),
    }
}

fn yaml(text: Text) -> Option<Config> {
    let kind = yaml_kind(text)?;
    let (tree, error) = match Node::parse(text) {
        Ok(tree) => (Some(tree), None),
        Err(unparsed) => (None, Some(unparsed)),
    };
    let mut config = match kind {
        ConfigKind::KubeKeyV1 | ConfigKind::KubeKey => kubekey::read(text, kind, tree.as_ref()),
        ConfigKind::KubeKeyV4 => kubekey_v4::read(text, tree.as_ref()),
        ConfigKind::KsInstaller => ks_installer(text),
        ConfigKind::Kubeadm => kubeadm::read(text, tree.as_ref()),
        _ => ansible::read_yaml(text, kind, tree.as_ref())?,
    };
    let is_template = text.has("{{") || text.has("{%");
    // A paste can lose its indentation, or its end.
    let is_faithful = |error: &Scalar| {
        let mut deepest = text.lines.iter().filter(|(_, line)| line.starts_with(['\t', ' ']));
        let is_last = text.lines.last().is_some_and(|(number, _)| *number == error.line);
        let keeps_indent = deepest.any(|(_, line)| line.trim_end().ends_with(':'));
        text.is_file || (keeps_indent && !is_last && !text.is_abridged())
    };
    let error = error.filter(|it| !is_template && is_faithful(&it.error));
    config.flaws.extend(error.map(|it| broken("YAML", &it.error).only_unwise_if(!it.is_fatal)));
    Some(config)
}

/// `error` has the parser's words, at their line.
fn broken(syntax: &str, error: &Scalar) -> Mistake {
    Mistake::new(SYNTAX_BROKEN, error).with("syntax", syntax)
}

/// Told from single lines, so that a document that does not parse has a kind too.
fn yaml_kind(text: Text) -> Option<ConfigKind> {
    let own = |key: &str| {
        let first = text.statements().take(1).map(|(_, line)| line);
        let outer = first.chain(text.lines.iter().map(|(_, line)| line.as_str()));
        let lines = outer.filter_map(|line| line.strip_prefix(key));
        lines
            .map(|rest| rest.split('#').next().unwrap_or(rest).trim().trim_matches(['"', '\'']))
            .next()
    };
    let has_key = |key: &str| text.statements().any(|(_, line)| line.starts_with(key));
    let api = own("apiVersion:").and_then(|api| api.split_once('/'));
    Some(match (api, own("kind:")) {
        (Some(("kubekey.kubesphere.io", "v1alpha1")), Some("Cluster")) => ConfigKind::KubeKeyV1,
        (Some(("kubekey.kubesphere.io", "v1alpha2")), Some("Cluster")) => ConfigKind::KubeKey,
        (Some(("kubekey.kubesphere.io", "v1")), Some("Config" | "Inventory")) => {
            ConfigKind::KubeKeyV4
        }
        (Some(("installer.kubesphere.io", _)), _) => ConfigKind::KsInstaller,
        (Some(("kubeadm.k8s.io" | "kubelet.config.k8s.io", _)), _) => ConfigKind::Kubeadm,
        _ if own("apiVersion:").is_some() => return None,
        _ if has_key("roleGroups:") || text.has("internalAddress:") => ConfigKind::KubeKey,
        _ if own("cgroupDriver:").is_some() => ConfigKind::Kubeadm,
        _ if has_key("k3s_cluster:") => ConfigKind::K3sAnsible,
        _ if ansible::KUBESPRAY_KEYS.into_iter().any(has_key) => ConfigKind::Kubespray,
        _ => return None,
    })
}

/// kk takes the version of KubeSphere from a label, which is the first `version` in the document.
fn ks_installer(text: Text) -> Config {
    let mut config = text.config(ConfigKind::KsInstaller);
    let mut labels = text.statements().take_while(|(_, line)| *line != "spec:");
    let version = labels.find(|(_, line)| line.starts_with("version:"));
    let version =
        version.and_then(|(number, line)| Node::of_line(number, line).at("version").value());
    config.set(Setting::KubeSphere, version);
    config
}

/// Reads the settings at their paths. With no tree to trust, each is known by its last key alone.
fn read_settings(config: &mut Config, text: Text, tree: Option<&Node>, paths: &[(Setting, &str)]) {
    let flat = if tree.is_some() { Node::Empty } else { Node::flat(text) };
    for (setting, path) in paths {
        let key = path.rsplit('.').next().unwrap_or(path);
        config.set(*setting, tree.map_or(flat.at(key), |tree| tree.at(path)).value());
    }
}

/// The names that one such as `node[1:3]` stands for, or `None` for a range that is not read.
///
/// Ansible keeps the zeros of `[01:03]`, and kk does not.
fn expand(name: &Scalar, keeps_zeros: bool) -> Option<Vec<Scalar>> {
    const LONGEST_RANGE: u32 = 1000;
    let Some((stem, rest)) = name.text.split_once('[') else { return Some(vec![name.clone()]) };
    let (range, ending) = rest.split_once(']').filter(|(_, ending)| !ending.contains('['))?;
    let (first, last) = range.split_once(':')?;
    let (width, ending) = if keeps_zeros { (first.len().min(10), ending) } else { (0, "") };
    let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
    let named =
        |number| Scalar { text: format!("{stem}{number:0width$}{ending}"), line: name.line };
    (last.checked_sub(first)? < LONGEST_RANGE).then(|| (first..=last).map(named).collect())
}

/// Past this many names in one configuration, the rest are not read.
const MOST_NAMES: usize = 20_000;
