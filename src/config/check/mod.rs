//! The checks. Each names a signature, whose `source` says where the real tool does what it claims.

mod hosts;
mod networks;
mod roles;
mod runtime;
mod versions;

use super::{
    mistake::Mistake,
    model::{Config, Setting},
};
use crate::report::Environment;

pub(super) const KEY_MISSPELT: &str = "config-key-misspelt";
pub(super) const SYNTAX_BROKEN: &str = "config-syntax-broken";

/// What a check knows besides its own configuration.
pub(super) struct CheckContext<'a> {
    /// All those of the case, the latest last.
    pub(super) configs: Vec<&'a Config>,
    pub(super) stated: &'a Environment,
}

pub(super) fn all(config: &Config, context: &CheckContext) -> Vec<Mistake> {
    let mut found = config.flaws.clone();
    found.extend(hosts::check(config));
    found.extend(roles::check(config, context));
    found.extend(networks::check(config));
    found.extend(versions::check(config, context));
    found.extend(runtime::check(config, context));
    found
}

impl CheckContext<'_> {
    /// A setting, from whichever configuration gives it last.
    fn text(&self, setting: Setting) -> Option<&str> {
        self.configs.iter().rev().find_map(|config| config.text(setting))
    }

    /// Whether the case's kk is older than `release`, if it says which it is.
    fn is_kk_before(&self, release: [u32; 3]) -> Option<bool> {
        Some(numbers(self.stated.kubekey.as_deref()?)? < release)
    }

    fn kubernetes_minor(&self) -> Option<u32> {
        let version = self.text(Setting::Kubernetes).or(self.stated.kubernetes.as_deref())?;
        Some(numbers(version)?[1])
    }
}

/// `v1.24.16` as `[1, 24, 16]`.
pub(crate) fn numbers(version: &str) -> Option<[u32; 3]> {
    let parts = version.trim_start_matches('v').split('.').map(|part| part.parse().ok());
    parts.collect::<Option<Vec<u32>>>()?.try_into().ok()
}
