//! The form of a signature's file, as `docs/signatures.md` describes it.

use std::collections::BTreeMap;

use serde::{Deserialize, de};

use super::{
    Pattern, Rule, Value, format1,
    step::{WrittenStep, tables_or_strings},
};
use crate::report::{Language, Tool};

/// The newest version of the format.
pub(super) const FORMAT: u32 = 2;

#[derive(Debug)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only authors read sources and examples")
)]
pub(crate) struct Signature {
    pub(crate) format: u32,
    pub(crate) is: Is,
    pub(crate) failure: Rule,
    /// How a run looks that has stopped here with no error.
    pub(crate) waiting: Rule,
    pub(crate) in_warnings: bool,
    pub(crate) general: bool,
    pub(crate) until_installed: bool,
    pub(crate) breaks: Option<String>,
    pub(crate) shows: Option<String>,
    pub(crate) refines: Vec<String>,
    pub(crate) causes: Vec<String>,
    pub(crate) config: Option<String>,
    /// For a check of configurations, the names of the values that it gives.
    pub(crate) check: Vec<String>,
    pub(crate) source: String,
    pub(crate) references: Vec<String>,
    pub(crate) matches: Vec<String>,
    pub(crate) ignores: Vec<String>,
    pub(crate) former_ids: Vec<String>,
    pub(crate) steps: Vec<WrittenStep>,
    /// The shared step that ends the plan. With `None`, the plan decides. An empty name is no step.
    pub(crate) then: Option<String>,
    /// What each group must match to enter a command that changes something.
    pub(crate) allows: BTreeMap<String, Pattern>,
    pub(crate) en: Advice,
    pub(crate) zh: Option<Advice>,
}

/// How much a message says of why the run failed. A later variant says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Is {
    /// It only looks like an error.
    Harmless,
    /// It says only where the trouble lies.
    Place,
    /// It has a few usual causes.
    Symptom,
    /// It states the cause.
    Cause,
}

/// A file of format 2. The keys of its [`Rule`] are spelled out, since serde cannot both flatten a
/// table and refuse unknown keys.
#[derive(Deserialize)]
#[cfg_attr(
    all(test, feature = "cli"),
    derive(schemars::JsonSchema),
    schemars(description = "A signature of format 2.")
)]
#[serde(deny_unknown_fields)]
pub(super) struct SignatureFile {
    /// The version of this file format.
    format: u32,
    /// How much the message says of why the run failed.
    is: Is,
    /// Regular expressions. One must match one message.
    #[serde(default)]
    patterns: Vec<Pattern>,
    /// A regular expression for the failed step, which is enough by itself.
    at_step: Option<Pattern>,
    /// Each must also match somewhere in the failure.
    #[serde(default)]
    with: Vec<Pattern>,
    /// None may match anywhere in the failure.
    #[serde(default)]
    unless: Vec<Pattern>,
    /// A regular expression that the failed step must match.
    step: Option<Pattern>,
    /// Conditions from conditions.toml that must hold.
    #[serde(default)]
    during: Vec<String>,
    /// Conditions that must not hold.
    #[serde(default)]
    except_during: Vec<String>,
    /// The failure must involve one of these.
    #[serde(default)]
    tools: Vec<Tool>,
    /// How a run looks that has stopped here with no error.
    #[serde(default)]
    waiting: Rule,
    /// Whether the patterns also match warnings. It needs `with`.
    #[serde(default)]
    in_warnings: bool,
    /// Whether any program could print this.
    #[serde(default)]
    general: bool,
    /// Whether every node logs this until the install has finished.
    #[serde(default)]
    until_installed: bool,
    /// The component that this makes fail.
    breaks: Option<String>,
    /// The component whose failure this is a sign of.
    shows: Option<String>,
    /// The ids of which this is a special case.
    #[serde(default)]
    refines: Vec<String>,
    /// The ids whose messages follow from this one.
    #[serde(default)]
    causes: Vec<String>,
    /// The key of a pasted cluster configuration that the error is about.
    config: Option<String>,
    /// For a built-in check of configurations, the names of the values that it gives.
    #[serde(default)]
    check: Vec<String>,
    /// Where the message is printed: project, version and file.
    #[serde(default)]
    source: String,
    /// Addresses to read further.
    #[serde(default)]
    references: Vec<String>,
    /// Examples on which this signature must come first.
    #[serde(default)]
    matches: Vec<String>,
    /// Look-alikes on which it must not come first.
    #[serde(default)]
    ignores: Vec<String>,
    /// Earlier ids of this signature, which go on working.
    #[serde(default)]
    former_ids: Vec<String>,
    /// What to do, in order. A string names a shared step.
    #[serde(default, deserialize_with = "tables_or_strings")]
    steps: Vec<WrittenStep>,
    /// The shared step that ends the plan, or none if it is empty.
    then: Option<String>,
    /// What each group must match to enter a command that changes something.
    #[serde(default)]
    allows: BTreeMap<String, Pattern>,
    /// The cause in English.
    en: Advice,
    /// The cause in Chinese.
    zh: Option<Advice>,
}

impl From<SignatureFile> for Signature {
    fn from(file: SignatureFile) -> Self {
        let SignatureFile {
            patterns,
            at_step,
            with,
            unless,
            step,
            during,
            except_during,
            tools,
            ..
        } = file;
        Self {
            format: file.format,
            is: file.is,
            failure: Rule { patterns, at_step, with, unless, step, during, except_during, tools },
            waiting: file.waiting,
            in_warnings: file.in_warnings,
            general: file.general,
            until_installed: file.until_installed,
            breaks: file.breaks,
            shows: file.shows,
            refines: file.refines,
            causes: file.causes,
            config: file.config,
            check: file.check,
            source: file.source,
            references: file.references,
            matches: file.matches,
            ignores: file.ignores,
            former_ids: file.former_ids,
            steps: file.steps,
            then: file.then,
            allows: file.allows,
            en: file.en,
            zh: file.zh,
        }
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(all(test, feature = "cli"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Advice {
    /// The cause in one line. {name} and {name|fallback} are values.
    pub(crate) title: String,
    /// The title for a run that is still waiting.
    pub(crate) waiting: Option<String>,
    /// Why it happens.
    pub(crate) explanation: String,
}

impl Signature {
    /// Reads a file of any format. In format 1, the folder says what `is_harmless`.
    pub(super) fn parse(text: &str, is_harmless: bool) -> Result<Self, toml::de::Error> {
        let table = toml::de::DeTable::parse(text)?;
        let format = table.get_ref().get("format").map(|value| value.get_ref().as_integer());
        let no_number = || {
            <toml::de::Error as de::Error>::custom("`format` must be a number, as in `format = 2`")
        };
        let format = format.map(|number| number.ok_or_else(no_number)).transpose()?;
        match format.map(|number| number.as_str()) {
            None | Some("1") => {
                format1::Format1File::deserialize(toml::de::Deserializer::from(table))?
                    .convert(is_harmless)
            }
            Some("2") => {
                SignatureFile::deserialize(toml::de::Deserializer::from(table)).map(Self::from)
            }
            Some(_) => Err(de::Error::custom(format_args!(
                "this whyfail reads format 1 to {FORMAT}; a later format needs a later whyfail"
            ))),
        }
    }

    pub(crate) fn advice(&self, language: Language) -> &Advice {
        language.pick(&self.en, self.zh.as_ref().unwrap_or(&self.en))
    }

    /// What a value must match to enter a command that changes something.
    pub(crate) fn kind_of(&self, name: &str) -> Option<&Pattern> {
        self.allows.get(name).or_else(|| Value::named(name)?.allows.as_ref())
    }

    pub(crate) fn rule(&self, is_waiting: bool) -> &Rule {
        if is_waiting { &self.waiting } else { &self.failure }
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &Rule> + Clone {
        [&self.failure, &self.waiting].into_iter().filter(|rule| !rule.is_empty())
    }
}
