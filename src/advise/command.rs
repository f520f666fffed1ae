//! Fills in a step's command. Only a plain word from the log gets into one.

use std::borrow::Cow;

use super::facts::{Facts, Provenance};
use crate::{
    redact::MASK,
    report::{Blank, Effect, Language},
    signature::{
        Signature, Value,
        template::{self, is_inert, is_plain_word},
    },
};

/// Installers put these where sudo, outside Debian and Ubuntu, does not look.
const LOCAL_PROGRAMS: [&str; 9] =
    ["containerd", "crictl", "ctr", "etcdctl", "helm", "kubeadm", "kubectl", "kubelet", "nerdctl"];

/// The command, or `None` if it lacks a value that has no blank.
pub(super) fn fill(
    written: &str,
    effect: Effect,
    signature: Option<&Signature>,
    facts: &Facts,
) -> Option<String> {
    let written = &without_ruled_out_fallbacks(written, facts);
    let is_allowed = |name: &str, value: &str, provenance: Provenance| {
        let kind = signature.filter(|it| it.format > 1).and_then(|it| it.kind_of(name));
        effect == Effect::Reads
            || (provenance != Provenance::Guessed && kind.is_none_or(|kind| kind.is_all_of(value)))
    };
    let value = |name: &str| {
        let (value, provenance) = facts.with_provenance(name)?;
        let is_safe = match provenance {
            Provenance::Written => true,
            Provenance::Pictured => false,
            Provenance::Typed => !value.starts_with('-') && value.split(' ').all(is_inert),
            Provenance::Known | Provenance::Guessed => is_plain_word(&value),
        };
        (is_safe && !value.contains(MASK) && is_allowed(name, &value, provenance)).then_some(value)
    };
    let blank = |name: &str| {
        let has_fallback =
            template::placeholders(written).any(|it| it.name == name && it.fallback.is_some());
        let word = name.to_ascii_uppercase();
        (!has_fallback && Value::hint_for(&word).is_some()).then_some(Cow::from(word))
    };
    let command = template::fill(written, |name| value(name).or_else(|| blank(name)))?;
    let sudo_has_path = || {
        facts.get("package_manager").as_deref() == Some("apt")
            && facts.get("installer").as_deref() != Some("kubeasz")
    };
    Some(if command.contains("sudo ") && !sudo_has_path() {
        with_own_path(&command)
    } else {
        command
    })
}

/// A picture that shows port 2222 cannot be trusted for it, but does rule out the usual 22.
fn without_ruled_out_fallbacks<'a>(written: &'a str, facts: &Facts) -> Cow<'a, str> {
    template::placeholders(written).fold(written.into(), |command, it| {
        match it.fallback.and_then(|usual| Some((usual, facts.with_provenance(it.name)?))) {
            Some((usual, (value, Provenance::Pictured))) if value != usual => {
                command.replace(&written[it.span], &format!("{{{}}}", it.name)).into()
            }
            _ => command,
        }
    })
}

fn with_own_path(command: &str) -> String {
    let mut parts = command.split("sudo ");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |whole, part| {
        let is_local = part.split_once(' ').is_some_and(|(it, _)| LOCAL_PROGRAMS.contains(&it));
        whole + if is_local { "sudo env PATH=\"$PATH\" " } else { "sudo " } + part
    })
}

/// The blanks of a command, each once. `$NAME` and `NAME=` are the shell's.
pub(super) fn blanks(command: &str, language: Language) -> Vec<Blank> {
    let is_of_word = |c: char| c.is_ascii_alphanumeric() || "_$".contains(c);
    let mut blanks: Vec<Blank> = Vec::new();
    for piece in command.split_inclusive(|c| !is_of_word(c)).filter(|it| !it.ends_with('=')) {
        let word = piece.trim_end_matches(|c| !is_of_word(c));
        if let Some(hint) = Value::hint_for(word)
            && blanks.iter().all(|blank| blank.name != word)
        {
            blanks.push(Blank { name: word.to_owned(), hint: hint.get(language).to_owned() });
        }
    }
    blanks
}
