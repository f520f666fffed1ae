//! Which versions each KubeKey release accepts.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::LazyLock};

use serde::Deserialize;

/// The first Kubernetes minor without dockershim.
pub(crate) const DOCKERSHIM_REMOVED: u32 = 24;

static TABLE: LazyLock<ReleaseTable> = LazyLock::new(|| {
    let table = toml::from_str(include_str!("../grammars/kubekey-releases.toml"));
    table.expect("a test has loaded the built-in file")
});

#[derive(Deserialize)]
struct ReleaseTable {
    kubesphere: BTreeMap<String, String>,
    kk: Vec<Release>,
}

#[derive(Deserialize)]
struct Release {
    version: String,
    newest_kubesphere: String,
    /// The first and last minor that `kk upgrade` takes as its target.
    upgrades_to: (u32, u32),
    /// For each minor, a list such as `0,2-10`.
    patches: BTreeMap<u32, String>,
}

impl Release {
    fn patches(&self, minor: u32) -> impl Iterator<Item = u32> {
        self.patches
            .get(&minor)
            .into_iter()
            .flat_map(|list| list.split(','))
            .filter_map(range)
            .flatten()
    }

    fn knows(&self, (minor, patch): (u32, u32)) -> bool {
        self.patches(minor).any(|known| known == patch)
    }

    fn upgrades_to(&self, wanted: (u32, u32)) -> bool {
        let (first, last) = self.upgrades_to;
        (first..=last).contains(&wanted.0) && self.knows(wanted)
    }

    /// The nearest patch of the same minor, or else the newest version if the minor is newer still.
    fn nearest(&self, (minor, patch): (u32, u32)) -> Option<String> {
        if let Some(nearest) = self.patches(minor).min_by_key(|known| known.abs_diff(patch)) {
            return Some(format!("v1.{minor}.{nearest}"));
        }
        let newest = self.patches.keys().copied().max().filter(|newest| minor > *newest)?;
        Some(format!("v1.{newest}.{}", self.patches(newest).max()?))
    }
}

fn range(text: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.parse().ok()?..=last.parse().ok()?)
}

/// `v1.24.16` as `(24, 16)`.
fn split(version: &str) -> Option<(u32, u32)> {
    let (minor, patch) = version.trim_end_matches('.').rsplit_once('.')?;
    Some((number(minor)?, patch.parse().ok()?))
}

/// The 24 of `v1.24` or `v1.24.16`.
pub(crate) fn number(version: &str) -> Option<u32> {
    version.trim_start_matches('v').strip_prefix("1.")?.split('.').next()?.parse().ok()
}

/// `None` for a kk that the table does not have.
pub(crate) fn knows(kubekey: &str, kubernetes: &str) -> Option<bool> {
    let release = TABLE.kk.iter().find(|release| release.version == kubekey)?;
    Some(release.knows(split(kubernetes)?))
}

pub(crate) fn first_supporting(kubernetes: &str) -> Option<String> {
    first(kubernetes, Release::knows)
}

pub(crate) fn first_upgrading(kubernetes: &str) -> Option<String> {
    first(kubernetes, Release::upgrades_to)
}

fn first(kubernetes: &str, accepts: fn(&Release, (u32, u32)) -> bool) -> Option<String> {
    let wanted = split(kubernetes)?;
    let release = TABLE.kk.iter().find(|release| accepts(release, wanted))?;
    Some(format!("v{}", release.version))
}

/// Where the post does not name its kk, this answers only if all the releases that it could be agree.
pub(crate) fn nearest_supported(
    kubernetes: &str,
    kubekey: Option<&str>,
    kubesphere: Option<&str>,
) -> Option<String> {
    let wanted = split(kubernetes)?;
    let is_possible = |release: &Release| match kubekey {
        Some(version) => release.version == version,
        None => kubesphere.is_none_or(|version| version <= release.newest_kubesphere.as_str()),
    };
    let mut answers = TABLE
        .kk
        .iter()
        .filter(|release| is_possible(release) && !release.knows(wanted))
        .map(|release| release.nearest(wanted));
    let first = answers.next()?;
    answers.all(|other| other == first).then_some(first)?
}

pub(crate) fn kubernetes_under(kubesphere: &str) -> Option<&'static str> {
    TABLE.kubesphere.get(kubesphere).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_first_release_with_a_version() {
        assert_eq!(first_supporting("v1.24.16").as_deref(), Some("v3.1.0"));
        assert_eq!(first_supporting("v1.99.0"), None);
    }

    #[test]
    fn an_upgrade_needs_both_the_minor_and_the_checksum() {
        for (kubernetes, installs, upgrades) in [
            ("v1.26.0", "v3.0.4", "v3.0.10"),
            ("v1.27.2", "v3.0.8", "v3.1.0"),
            ("v1.30.1", "v3.1.2", "v3.1.4"),
            ("v1.30.6", "v3.1.7", "v3.1.7"),
            ("v1.31.0", "v3.1.5", "v3.1.7"),
        ] {
            assert_eq!(first_supporting(kubernetes).as_deref(), Some(installs));
            assert_eq!(first_upgrading(kubernetes).as_deref(), Some(upgrades));
        }
    }

    #[test]
    fn a_refused_upgrade_is_sent_to_a_release_that_takes_it() {
        let log = "failed: [cp1] [CheckDesiredK8sVersion] exec failed after 3 retries: \
                   does not support upgrade to Kubernetes v1.31.0";
        let steps = format!("{:?}", crate::analyzer::analyze(log).unwrap().findings[0].steps);
        assert!(steps.contains("kk v3.1.7") && !steps.contains("v3.1.5"), "{steps}");
    }

    #[test]
    fn infers_the_release_from_the_kubesphere_version() {
        assert_eq!(nearest_supported("v1.24.16", None, Some("3.4.1")).as_deref(), Some("v1.24.14"));
        assert_eq!(nearest_supported("v1.24.16", None, None), None);
    }

    #[test]
    fn offers_the_newest_version_for_a_later_minor() {
        assert_eq!(nearest_supported("v1.40.0", Some("3.1.12"), None).as_deref(), Some("v1.33.4"));
    }
}
