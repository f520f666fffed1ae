//! The signature database: loading it, checking it, and finding the entries that a line may match.

mod built_in;
mod check;
mod components;
pub(crate) mod file;
mod format1;
mod literal;
mod load;
mod named;
mod pattern;
mod prefilter;
mod rule;
#[cfg(all(test, feature = "cli"))]
mod schema;
pub(crate) mod step;
pub(crate) mod template;
mod value;

use std::{borrow::Cow, path::PathBuf, sync::OnceLock};

use serde::{Deserialize, de::IntoDeserializer};

pub(crate) use components::{Component, Reach, Service};
pub(crate) use file::{Is, Signature};
use literal::Key;
pub(crate) use load::{from_text, load};
pub(crate) use pattern::Pattern;
use prefilter::Prefilter;
pub(crate) use rule::{Rule, condition};
pub(crate) use value::{Value, ValueSource};

use crate::report::Category;

/// The folder of the messages that only look like errors.
const HARMLESS: &str = "harmless";

/// The names that advice can use besides the groups of its patterns and the declared values.
const FACTS: &[&str] = &[
    "host",
    "pod",
    "namespace",
    "service",
    "hosts",
    "held",
    "is",
    "shows",
    "lines",
    "etcd_has_unit",
    "apiserver_has_unit",
    "os",
    "unit",
    "tool",
    "package_manager",
    "runtime",
    "runtime_cli",
    "architecture",
    "configured_registry",
    "installs_registry",
    "kubernetes",
    "kubesphere",
    "kubekey",
    "first_kk_supporting",
    "first_kk_upgrading",
    "nearest_supported",
    "dockershim",
    "kubesphere_kubernetes",
];

/// A signature's file.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) folder: Cow<'static, str>,
    pub(crate) id: Cow<'static, str>,
    former_ids: Vec<Cow<'static, str>>,
    /// `None` for a built-in one.
    pub(crate) path: Option<PathBuf>,
    pub(crate) text: Cow<'static, str>,
    keys: Vec<Key>,
    parsed: OnceLock<Option<Box<Signature>>>,
    /// All that it refines, directly or not.
    refined: OnceLock<Vec<SignatureId>>,
}

impl Entry {
    /// `None` only for a built-in file with a mistake, which the tests rule out.
    pub(crate) fn signature(&self) -> Option<&Signature> {
        self.parsed
            .get_or_init(|| Signature::parse(&self.text, self.is_harmless()).ok().map(Box::new))
            .as_deref()
    }

    pub(crate) fn category(&self) -> Option<Category> {
        category(&self.folder)
    }

    pub(crate) fn is_harmless(&self) -> bool {
        self.folder == HARMLESS
    }

    /// Gives a user's file the place in the model of the built-in one whose id it has, or had.
    fn follow(&mut self, earlier: &Self) {
        let is_merged = earlier.id != self.id;
        let own = self.parsed.get_mut().and_then(Option::as_mut);
        let Some((own, known)) = own.zip(earlier.signature()) else { return };
        if own.format == 1 {
            (own.breaks, own.shows) = (known.breaks.clone(), known.shows.clone());
            own.refines.clone_from(&known.refines);
            own.until_installed = known.until_installed;
        }
        if is_merged {
            // The built-in one now matches more than this file did, so it stays, and gives way.
            own.refines.push(earlier.id.to_string());
        } else {
            self.former_ids.extend_from_slice(&earlier.former_ids);
        }
    }

    pub(crate) fn is_called(&self, id: &str) -> bool {
        self.id == id || self.former_ids.iter().any(|former| former == id)
    }
}

fn category(folder: &str) -> Option<Category> {
    Category::deserialize(IntoDeserializer::<serde::de::value::Error>::into_deserializer(folder))
        .ok()
}

/// A signature's place in its [`Database`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SignatureId(u32);

/// A signature whose literal is in a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Candidate {
    pub(crate) id: SignatureId,
    pub(crate) is_waiting: bool,
    /// The pattern to try, or `None` for `at_step`.
    pub(crate) pattern: Option<usize>,
    pub(crate) weight: usize,
    /// If the pattern has a second literal, the place of its first key in the entry.
    key_with_also: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Database {
    pub(crate) entries: Vec<Entry>,
    indexes: OnceLock<Indexes>,
}

#[derive(Debug)]
struct Indexes {
    in_message: Prefilter<Candidate>,
    in_step: Prefilter<Candidate>,
    /// Apart from the rest, since every line of a run is searched for these.
    harmless: Prefilter<Candidate>,
}

impl Database {
    /// The built-in signatures and `added`, of which a later one replaces any with its id.
    pub(crate) fn new(added: Vec<Entry>) -> Self {
        let mut entries = built_in::entries();
        for mut entry in added {
            let same = entries.iter().position(|other| other.id == entry.id);
            let merged = || entries.iter().position(|other| other.is_called(&entry.id));
            if let Some(index) = same.or_else(merged) {
                entry.follow(&entries[index]);
            }
            match same {
                Some(index) => entries[index] = entry,
                None => entries.push(entry),
            }
        }
        Self::of(entries)
    }

    pub(crate) fn of(entries: Vec<Entry>) -> Self {
        Self { entries, indexes: OnceLock::new() }
    }

    fn indexes(&self) -> &Indexes {
        self.indexes.get_or_init(|| self.index())
    }

    fn index(&self) -> Indexes {
        let index = |is_wanted: fn(&Entry, &Key) -> bool| {
            let mut literals = Vec::new();
            for (id, entry) in (0..).map(SignatureId).zip(&self.entries) {
                literals.extend(entry.keys.iter().filter(|key| is_wanted(entry, key)).map(|key| {
                    let Key { is_waiting, pattern, weight, .. } = *key;
                    let is_same = |it: &Key| (it.pattern, it.is_waiting) == (pattern, is_waiting);
                    let first = (!key.also.is_empty()).then(|| entry.keys.iter().position(is_same));
                    let key_with_also = first.flatten().map(|place| place as u32);
                    (
                        key.literal.clone(),
                        Candidate { id, is_waiting, pattern, weight, key_with_also },
                    )
                }));
            }
            Prefilter::new(literals)
        };
        Indexes {
            in_message: index(|_, key| key.pattern.is_some()),
            in_step: index(|_, key| key.pattern.is_none()),
            harmless: index(|entry, key| entry.is_harmless() && key.pattern.is_some()),
        }
    }

    pub(crate) fn entry(&self, id: SignatureId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    pub(crate) fn signature(&self, id: SignatureId) -> Option<&Signature> {
        self.entry(id).signature()
    }

    /// The signature that has this id, or else had it.
    pub(crate) fn find(&self, id: &str) -> Option<SignatureId> {
        let own = self.entries.iter().position(|entry| entry.id == id);
        let index = own.or_else(|| self.entries.iter().position(|entry| entry.is_called(id)))?;
        Some(SignatureId(index as u32))
    }

    /// Whether `specific` is a special case of `general`, directly or not.
    pub(crate) fn refines(&self, specific: SignatureId, general: SignatureId) -> bool {
        let all = self.entry(specific).refined.get_or_init(|| {
            let (mut found, mut open) = (Vec::new(), vec![specific]);
            while let Some(next) = open.pop() {
                let named = self.signature(next).into_iter().flat_map(|it| &it.refines);
                for id in named.filter_map(|id| self.find(id)) {
                    if id != specific && !found.contains(&id) {
                        found.push(id);
                        open.push(id);
                    }
                }
            }
            found
        });
        all.contains(&general)
    }

    pub(crate) fn causes(&self, cause: SignatureId, effect: SignatureId) -> bool {
        let mut named = self.signature(cause).into_iter().flat_map(|it| &it.causes);
        cause != effect && named.any(|id| self.entry(effect).is_called(id))
    }

    /// `is_wanted` is asked first, since it costs less than a second search of `text`.
    pub(crate) fn message_candidates(
        &self,
        text: &str,
        is_wanted: impl Fn(&Candidate) -> bool,
    ) -> Vec<Candidate> {
        let mut candidates = self.indexes().in_message.find(text);
        candidates.retain(|it| is_wanted(it) && self.is_plausible(it, text));
        candidates
    }

    pub(crate) fn step_candidates(&self, step: &str) -> Vec<Candidate> {
        let mut candidates = self.indexes().in_step.find(step);
        candidates.retain(|it| self.is_plausible(it, step));
        candidates
    }

    pub(crate) fn harmless_candidates(&self, text: &str) -> Vec<Candidate> {
        let mut candidates = self.indexes().harmless.find(text);
        candidates.retain(|it| self.is_plausible(it, text));
        candidates
    }

    /// Whether a signature refines `general`, and has a literal that `is_there` accepts.
    pub(crate) fn has_refinement(
        &self,
        general: SignatureId,
        is_there: impl Fn(&str) -> bool,
    ) -> bool {
        let mut entries = (0..).map(SignatureId).zip(&self.entries);
        entries.any(|(id, entry)| {
            entry.keys.iter().any(|key| is_there(&key.literal)) && self.refines(id, general)
        })
    }

    /// Whether the candidate's second literal is in `text` too.
    fn is_plausible(&self, candidate: &Candidate, text: &str) -> bool {
        candidate.key_with_also.is_none_or(|key| {
            let also = &self.entry(candidate.id).keys[key as usize].also;
            also.split('\n').any(|literal| text.contains(literal))
        })
    }

    /// The signatures' patterns whose literal may be what a cut took from the end of `text`, each
    /// with the part of that literal that is missing.
    pub(crate) fn cut_candidates<'a>(&'a self, text: &str) -> Vec<(Candidate, &'a str)> {
        self.indexes().in_message.find_cut(text)
    }
}
