//! The mistakes that can be seen in one signature by itself.

use super::{
    Component, FACTS, Rule, Service, Value, condition,
    file::{Advice, Is, Signature},
    step::{TABLES, WrittenStep, site},
    template::placeholders,
};

use crate::report::Effect;

/// What is wrong, and the key or the string of the file that it is at.
pub(crate) struct SignatureMistake<'a> {
    pub(crate) near: &'a str,
    pub(crate) problem: String,
}

pub(super) fn mistakes(signature: &Signature) -> Vec<SignatureMistake<'_>> {
    let mut found = Vec::new();
    let mut note = |near, problem: String| found.push(SignatureMistake { near, problem });
    if signature.rules().next().is_none() && signature.check.is_empty() {
        let step = if signature.format == 1 { "step" } else { "at_step" };
        note("patterns", format!("a signature needs `patterns` or `{step}`"));
    }
    if signature.in_warnings && signature.failure.with.is_empty() {
        note(
            "in_warnings",
            "a warning is no failure; name in `with` the error that it leads to".to_owned(),
        );
    }
    if signature.is == Is::Cause && !signature.waiting.is_empty() {
        note("waiting", "a run that waits states no cause; make this a symptom".to_owned());
    }
    for rule in signature.rules() {
        for pattern in rule.all_patterns() {
            if let Err(problem) = pattern.regex() {
                note(&pattern.text, format!("this pattern cannot be used: {problem}"));
            }
        }
        for name in rule.during.iter().chain(&rule.except_during) {
            if condition(name).is_none() {
                note(name, format!("{name} is not a condition in conditions.toml"));
            }
        }
    }
    for name in signature.breaks.iter().chain(&signature.shows) {
        let is_known = match placeholders(name).next() {
            Some(group) => group.name == "unit" || has_group(signature, group.name),
            None => Component::named(name).is_some(),
        };
        if !is_known {
            note(name, format!("{name} is neither a component in components.toml nor a group"));
        }
    }
    for advice in [Some(&signature.en), signature.zh.as_ref()].into_iter().flatten() {
        check_advice(signature, advice, &mut note);
    }
    for step in &signature.steps {
        check_step(signature, step, Effect::Changes, &mut note);
        if step.forms().iter().all(|form| form.en.is_none()) && step.shared.is_none() {
            note("steps", "a step needs `en` or `use`".to_owned());
        }
    }
    if let Some(name) = signature.then.as_deref().filter(|name| !name.is_empty())
        && WrittenStep::named(name).is_none()
    {
        note(name, format!("{name} is not a step in grammars/steps"));
    }
    found.dedup_by(|one, other| (one.near, &one.problem) == (other.near, &other.problem));
    found
}

fn check_advice<'a>(
    signature: &Signature,
    advice: &'a Advice,
    note: &mut impl FnMut(&'a str, String),
) {
    if advice.title.is_empty() || advice.explanation.is_empty() {
        note("", "a title or an explanation is empty".to_owned());
    }
    let is_certain = |name: &str| {
        signature.rules().all(|rule| always_has_group(rule, name))
            && (signature.check.is_empty() || signature.check.iter().any(|it| it == name))
    };
    for text in [&advice.title, &advice.explanation].into_iter().chain(&advice.waiting) {
        for placeholder in placeholders(text) {
            let name = placeholder.name;
            if !is_known(signature, name) {
                note(text, format!("{{{name}}} is neither a group of a pattern nor a fact"));
            } else if placeholder.fallback.is_none() && !is_certain(name) {
                note(
                    text,
                    format!("{{{name}}} can be without a value here; write {{{name}|some words}}"),
                );
            }
        }
    }
}

/// `effect` is that of the step which this one is a variant of.
fn check_step<'a>(
    signature: &Signature,
    step: &'a WrittenStep,
    effect: Effect,
    note: &mut impl FnMut(&'a str, String),
) {
    let near = step.en.as_ref().or(step.shared.as_ref()).map_or("steps", String::as_str);
    let shared = step.shared.as_deref().map(|name| (name, WrittenStep::named(name)));
    let effect = step.effect.or(shared.and_then(|(_, shared)| shared?.effect)).unwrap_or(effect);
    match shared {
        Some((name, None)) => note(name, format!("{name} is not a step in grammars/steps")),
        Some((_, Some(shared))) => check_step(signature, shared, effect, note),
        None => {}
    }
    step.variants.iter().for_each(|variant| check_step(signature, variant, effect, note));
    if step.en.iter().chain(&step.zh).any(String::is_empty) {
        note("", "a step is empty".to_owned());
    }
    if let Some(name) = step.on.as_deref().filter(|name| site(name).is_none()) {
        note(near, format!("`on` names {name}, which is not in sites.toml"));
    }
    let is_output = |name: &str| TABLES.contains(&name) || Service::called(name).is_some();
    if let Some(name) = step.fetches.as_deref().filter(|name| !is_output(name)) {
        note(near, format!("`fetches` names {name}, which is neither a service nor a table"));
    }
    for pattern in step.seen.iter().chain(&step.unseen).chain(signature.allows.values()) {
        if let Err(problem) = pattern.regex() {
            note(near, format!("this pattern cannot be used: {problem}"));
        }
    }
    for name in step.when.keys().filter(|name| !is_known(signature, name)) {
        note(
            near,
            format!("`when` names {name}, which is neither a group of a pattern nor a fact"),
        );
    }
    for text in step.en.iter().chain(&step.zh).chain(&step.command) {
        for name in placeholders(text).map(|it| it.name).filter(|it| !is_known(signature, it)) {
            note(text, format!("{{{name}}} is neither a group of a pattern nor a fact"));
        }
    }
    let changes = step.command.iter().filter(|_| effect != Effect::Reads && signature.format > 1);
    for name in changes.flat_map(|command| placeholders(command)).map(|it| it.name) {
        if has_group(signature, name) && signature.kind_of(name).is_none() {
            note(
                near,
                format!(
                    "the log chooses {{{name}}} in a command that changes something; say in `allows` what it may be"
                ),
            );
        }
    }
}

fn is_known(signature: &Signature, name: &str) -> bool {
    FACTS.contains(&name) || has_group(signature, name) || Value::named(name).is_some()
}

fn has_group(signature: &Signature, name: &str) -> bool {
    signature.check.iter().any(|value| value == name)
        || signature.rules().flat_map(Rule::all_patterns).any(|pattern| pattern.has_group(name))
}

fn always_has_group(rule: &Rule, name: &str) -> bool {
    rule.conditions().any(|pattern| pattern.has_group(name))
        || rule.patterns.iter().chain(&rule.at_step).all(|pattern| pattern.has_group(name))
}
