//! A mistake in a configuration, and the claim that it makes in a case.

use super::{
    check::{self, CheckContext, KEY_MISSPELT},
    model::{Config, ConfigKind, Scalar},
};
use crate::{
    claim::{Account, Claim, Doubt},
    event::Role,
    input::Position,
    observe::{Message, Voice},
    redact::Secrets,
    report::{Environment, Severity},
    signature::{Database, Is},
};

/// More than this are more of the same.
const MOST_MISTAKES: usize = 64;
/// A bundle can hold the files of many nodes.
const MOST_CONFIGS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Mistake {
    /// The id of its signature.
    pub(super) check: &'static str,
    severity: Severity,
    /// The text to point at.
    at: Scalar,
    values: Vec<(&'static str, String)>,
}

/// A mistake as a case sees it.
pub(crate) struct FoundMistake {
    /// The place of its source in the case.
    pub(crate) source: usize,
    pub(crate) account: Account,
}

impl Mistake {
    /// Its signature knows the text that it points at as `value`.
    pub(super) fn new(check: &'static str, at: &Scalar) -> Self {
        Self { check, severity: Severity::Mistake, at: at.clone(), values: Vec::new() }
    }

    pub(super) fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.values.push((name, value.to_string()));
        self
    }

    /// Makes it a note, where the tool may well accept it.
    pub(super) fn only_unwise_if(mut self, may_work: bool) -> Self {
        if may_work {
            self.severity = Severity::Note;
        }
        self
    }

    /// For a misspelt key, that key and the one that was meant.
    pub(super) fn respelling(&self) -> Option<(&Scalar, &str)> {
        let (_, meant) = self.values.iter().find(|(name, _)| *name == "meant")?;
        (self.check == KEY_MISSPELT).then_some((&self.at, meant))
    }

    pub(super) fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.values.iter_mut().map(|(_, text)| text).chain([&mut self.at.text])
    }

    fn claim(self, config: &Config, database: &Database) -> Option<Claim> {
        let id = database.find(self.check)?;
        let signature = database.signature(id)?;
        let text = config.lines.get(&self.at.line)?.trim();
        let start = whole_word(text, &self.at.text);
        // A command line is too easily cut or retyped to be called wrong.
        let is_note = self.severity == Severity::Note || config.kind == ConfigKind::Flags;
        let role = if is_note { Role::Warning } else { Role::Error };
        let message = Message::new(Position::line(self.at.line), text.to_owned(), role);
        let span = start.map_or(0..text.len(), |start| start..start + self.at.text.len());
        let values = self.values.into_iter().chain([("value", self.at.text)]);
        let mut claim = Claim {
            span: Some(span),
            signature: Some(id),
            is: Some(if is_note { signature.is.min(Is::Symptom) } else { signature.is }),
            values: values.map(|(name, value)| (name.to_owned(), value)).collect(),
            breaks: signature.breaks.as_deref().and_then(crate::signature::Component::named),
            doubts: Vec::from_iter(is_note.then_some(Doubt::OnlyAWarning)),
            ..Claim::unknown(&Message { voice: Voice::Config, ..message })
        };
        claim.seal(&Secrets::default());
        Some(claim)
    }
}

/// Where `word` first stands by itself in `text`.
fn whole_word(text: &str, word: &str) -> Option<usize> {
    let is_apart = |start: &usize| {
        !text[..*start].ends_with(char::is_alphanumeric)
            && !text[start + word.len()..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(word).map(|(start, _)| start).find(is_apart).filter(|_| !word.is_empty())
}

/// Checks the configurations of a case's sources together. Mistakes come before notes.
pub(crate) fn mistakes<'a>(
    sources: impl Iterator<Item = &'a [Config]>,
    stated: &Environment,
    database: &Database,
) -> Vec<FoundMistake> {
    let placed =
        sources.enumerate().flat_map(|(source, all)| all.iter().map(move |it| (source, it)));
    let placed: Vec<(usize, &Config)> = placed.take(MOST_CONFIGS).collect();
    let context = CheckContext { configs: placed.iter().map(|(_, it)| *it).collect(), stated };
    let mut all: Vec<FoundMistake> = Vec::new();
    for (source, config) in placed {
        let mut own = check::all(config, &context);
        own.sort_by_key(|it| (it.severity, it.at.line));
        for claim in own.into_iter().take(MOST_MISTAKES).filter_map(|it| it.claim(config, database))
        {
            // A thread can show one file several times.
            let is_repeat = |known: &FoundMistake| {
                let lead = &known.account.lead;
                (lead.signature, &lead.values) == (claim.signature, &claim.values)
                    && (!config.is_file
                        || (known.source, lead.message.origin.at)
                            == (source, claim.message.origin.at))
            };
            if !all.iter().any(is_repeat) {
                all.push(FoundMistake { source, account: Account::of_claim(claim) });
            }
        }
        all.sort_by_key(|it| it.account.lead.severity());
        all.truncate(MOST_MISTAKES);
    }
    all
}
