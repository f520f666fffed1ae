//! A step of advice as it is written: in a signature, or once for all of them in `grammars/steps/`.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, Deserializer, de};

use super::{Pattern, named::Named};
use crate::report::{Effect, Language};

include!(concat!(env!("OUT_DIR"), "/steps.rs"));

pub(crate) const POD_LIST: &str = "pod-list";
pub(crate) const POD_EVENTS: &str = "pod-events";
/// What a step can fetch besides the log of a service.
pub(super) const TABLES: [&str; 2] = [POD_LIST, POD_EVENTS];

static SITES: LazyLock<BTreeMap<String, Translated>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../grammars/sites.toml")).expect("the tests load this file")
});

/// Every key may be left to the shared step that this one uses.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenStep {
    /// A shared step, whose keys these replace.
    #[serde(rename = "use")]
    pub(crate) shared: Option<String>,
    /// What to do, in English.
    pub(crate) en: Option<String>,
    /// What to do, in Chinese.
    pub(crate) zh: Option<String>,
    /// A shell command that does it. An empty one takes away the command that would be inherited.
    pub(crate) command: Option<String>,
    /// Where to do it, from sites.toml.
    pub(crate) on: Option<String>,
    /// What it does.
    pub(crate) effect: Option<Effect>,
    /// Steps with different numbers are alternatives.
    pub(crate) option: Option<u8>,
    /// The service or table whose output it asks for.
    pub(crate) fetches: Option<String>,
    /// Keeps the step only for these values. `unknown` stands for none, and `known` for any.
    #[serde(default)]
    pub(crate) when: When,
    /// Keeps the step only if this matches around the finding.
    pub(crate) seen: Option<Pattern>,
    /// Keeps the step only if this does not.
    pub(crate) unseen: Option<Pattern>,
    /// The first that fits replaces the keys that it has.
    #[serde(default)]
    pub(crate) variants: Vec<WrittenStep>,
    /// In format 1, each language has steps of its own.
    #[serde(skip)]
    pub(crate) only_in: Option<Language>,
}

/// The values that each fact or group must have.
pub(crate) type When = BTreeMap<String, Allowed>;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a string or a list of strings")]
pub(crate) enum Allowed {
    One(String),
    Any(Vec<String>),
}

impl Allowed {
    pub(crate) fn has(&self, value: Option<&str>) -> bool {
        let all = match self {
            Self::One(allowed) => std::slice::from_ref(allowed),
            Self::Any(allowed) => allowed,
        };
        all.iter().any(|allowed| match value {
            Some(value) => allowed == value || allowed == "known",
            None => allowed == "unknown",
        })
    }
}

/// A phrase in both languages.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Translated {
    en: String,
    zh: String,
}

impl Translated {
    pub(crate) fn get(&self, language: Language) -> &str {
        language.pick(&self.en, &self.zh)
    }
}

/// The words for a machine that a step's `on` names.
pub(crate) fn site(name: &str) -> Option<&'static Translated> {
    SITES.get(name)
}

impl WrittenStep {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Named::find(&STEPS, name)
    }

    pub(crate) fn text(&self, language: Language) -> Option<&str> {
        language.pick(self.en.as_ref(), self.zh.as_ref().or(self.en.as_ref())).map(String::as_str)
    }

    /// This step, its variants, and those of the shared steps that they use.
    pub(crate) fn forms(&self) -> Vec<&Self> {
        let shared = self.shared.as_deref().and_then(Self::named);
        let others = self.variants.iter().chain(shared).flat_map(Self::forms);
        [self].into_iter().chain(others).collect()
    }
}

/// A list whose items are tables, or strings. An untagged enum would hide which key
/// of a table is wrong.
pub(super) fn tables_or_strings<'de, D: Deserializer<'de>, T: Deserialize<'de> + From<String>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct ListItem<T>(T);
    struct Visitor<T>(std::marker::PhantomData<T>);

    impl<'de, T: Deserialize<'de> + From<String>> de::Visitor<'de> for Visitor<T> {
        type Value = T;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a step: a string or a table")
        }

        fn visit_str<E>(self, text: &str) -> Result<T, E> {
            Ok(text.to_owned().into())
        }

        fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<T, A::Error> {
            T::deserialize(de::value::MapAccessDeserializer::new(table))
        }
    }

    impl<'de, T: Deserialize<'de> + From<String>> Deserialize<'de> for ListItem<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(Visitor(std::marker::PhantomData)).map(Self)
        }
    }

    Ok(Vec::<ListItem<T>>::deserialize(deserializer)?.into_iter().map(|item| item.0).collect())
}

/// A string in a list of steps names a shared one.
impl From<String> for WrittenStep {
    fn from(name: String) -> Self {
        Self { shared: Some(name), ..Self::default() }
    }
}

#[test]
fn every_shared_step_is_whole_in_both_languages() {
    for file in &STEPS {
        let step = file.parse();
        for form in step.forms() {
            assert_eq!(form.en.is_some(), form.zh.is_some(), "{}", file.name);
        }
        assert!(step.effect.is_some() || step.shared.is_some(), "{} has no effect", file.name);
    }
}
