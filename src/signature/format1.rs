//! Reads a signature file of format 1 as one of format 2.

use serde::{Deserialize, de::Error};

use super::{
    Pattern, Rule,
    file::{self, Is, Signature},
    step::{self, When, tables_or_strings},
};
use crate::report::{Confidence, Effect, Language, Tool};

#[derive(Deserialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Format1File {
    format: Option<u32>,
    #[serde(default)]
    kind: Format1Kind,
    confidence: Option<Confidence>,
    #[serde(default)]
    patterns: Vec<Pattern>,
    #[serde(default)]
    in_warnings: bool,
    #[serde(default)]
    with: Vec<Pattern>,
    #[serde(default)]
    unless: Vec<Pattern>,
    step: Option<Pattern>,
    #[serde(default)]
    tools: Vec<Tool>,
    #[serde(default)]
    explains: Vec<String>,
    config: Option<String>,
    #[serde(default)]
    source: String,
    #[serde(default)]
    references: Vec<String>,
    #[serde(default)]
    matches: Vec<String>,
    #[serde(default)]
    ignores: Vec<String>,
    #[serde(default)]
    former_ids: Vec<String>,
    en: Format1Advice,
    zh: Option<Format1Advice>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Format1Kind {
    #[default]
    Failure,
    Hang,
    Harmless,
}

#[derive(Deserialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Format1Advice {
    title: String,
    explanation: String,
    #[serde(default, deserialize_with = "tables_or_strings")]
    steps: Vec<Format1Step>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Format1Step {
    text: String,
    command: Option<String>,
    #[serde(default)]
    destructive: bool,
    #[serde(default)]
    when: When,
}

impl From<String> for Format1Step {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<Format1Advice> for file::Advice {
    fn from(Format1Advice { title, explanation, .. }: Format1Advice) -> Self {
        Self { title, waiting: None, explanation }
    }
}

impl Format1Step {
    /// A Chinese step takes the keys that it lacks from the English one in its place.
    fn convert(&self, english: &Self, only_in: Option<Language>) -> step::WrittenStep {
        step::WrittenStep {
            en: Some(self.text.clone()),
            command: self.command.clone().or_else(|| english.command.clone()),
            effect: (self.destructive || english.destructive).then_some(Effect::Destroys),
            when: if self.when.is_empty() { english.when.clone() } else { self.when.clone() },
            only_in,
            ..step::WrittenStep::default()
        }
    }
}

fn steps(
    english: &[Format1Step],
    chinese: Option<&[Format1Step]>,
) -> Result<Vec<step::WrittenStep>, toml::de::Error> {
    let only_in = chinese.map(|_| Language::English);
    let chinese = chinese.unwrap_or_default();
    if !chinese.is_empty() && chinese.len() != english.len() {
        let (chinese, english) = (chinese.len(), english.len());
        return Err(Error::custom(format!(
            "there are {chinese} Chinese steps for {english} English ones"
        )));
    }
    let pairs = chinese.iter().zip(english);
    let chinese = pairs.map(|(step, english)| step.convert(english, Some(Language::Chinese)));
    Ok(english.iter().map(|step| step.convert(step, only_in)).chain(chinese).collect())
}

impl Format1File {
    pub(super) fn convert(self, is_harmless: bool) -> Result<Signature, toml::de::Error> {
        let kind = if is_harmless { Format1Kind::Harmless } else { self.kind };
        let is = match (kind, self.confidence) {
            (Format1Kind::Harmless, _) => Is::Harmless,
            (_, None) => return Err(Error::custom("`confidence` is missing: high, medium or low")),
            (Format1Kind::Hang, Some(Confidence::High)) => {
                return Err(Error::custom("a hang states no cause, so is never high"));
            }
            (_, Some(Confidence::High)) => Is::Cause,
            (_, Some(Confidence::Medium)) => Is::Symptom,
            (_, Some(Confidence::Low)) => Is::Place,
        };
        let Self { patterns, with, unless, tools, .. } = self;
        let (at_step, step) =
            if patterns.is_empty() { (self.step, None) } else { (None, self.step) };
        let rule = Rule { patterns, at_step, with, unless, step, tools, ..Rule::default() };
        let (failure, waiting) = if kind == Format1Kind::Hang {
            (Rule::default(), rule)
        } else {
            (rule, Rule::default())
        };
        Ok(Signature {
            format: self.format.unwrap_or(1),
            is,
            failure,
            waiting,
            in_warnings: self.in_warnings,
            general: false,
            until_installed: false,
            breaks: None,
            shows: None,
            refines: Vec::new(),
            // A cause also wins on a line that it shares with its effect, so this covers both uses.
            causes: self.explains,
            config: self.config,
            check: Vec::new(),
            source: self.source,
            references: self.references,
            matches: self.matches,
            ignores: self.ignores,
            former_ids: self.former_ids,
            steps: steps(&self.en.steps, self.zh.as_ref().map(|zh| zh.steps.as_slice()))?,
            then: Some(String::new()),
            allows: Default::default(),
            en: self.en.into(),
            zh: self.zh.map(Into::into),
        })
    }
}
