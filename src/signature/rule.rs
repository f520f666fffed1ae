//! When a signature matches.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;

use super::Pattern;
use crate::report::Tool;

static CONDITIONS: LazyLock<BTreeMap<String, Vec<Pattern>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../grammars/conditions.toml"))
        .expect("the tests load this file")
});

/// The keys of a file that say what to match: at its top for a failure, and under `[waiting]`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rule {
    pub(crate) patterns: Vec<Pattern>,
    /// A step that is enough by itself.
    pub(crate) at_step: Option<Pattern>,
    pub(crate) with: Vec<Pattern>,
    pub(crate) unless: Vec<Pattern>,
    pub(crate) step: Option<Pattern>,
    pub(crate) during: Vec<String>,
    pub(crate) except_during: Vec<String>,
    pub(crate) tools: Vec<Tool>,
}

impl Rule {
    pub(crate) fn is_empty(&self) -> bool {
        self.patterns.is_empty() && self.at_step.is_none()
    }

    /// The patterns whose groups can fill placeholders, besides the one that matched.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Pattern> {
        self.with.iter().chain(&self.step)
    }

    pub(super) fn all_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().chain(&self.at_step).chain(&self.unless).chain(self.conditions())
    }
}

/// The patterns of a condition in `grammars/conditions.toml`.
pub(crate) fn condition(name: &str) -> Option<&'static [Pattern]> {
    CONDITIONS.get(name).map(Vec::as_slice)
}
