//! Chooses the steps that fit a case, and ends them with how to go on.

use super::{command, context::Held, facts::Facts};
use crate::{
    report::{Effect, Language, Step},
    signature::{
        Is, Signature, condition,
        step::{WrittenStep, site},
        template,
    },
};

/// The shared steps for a failure that no signature knows.
const UNKNOWN: [&str; 2] = ["search-message", "ask-with-whole-log"];
/// How a plan ends that mends something, and one that only looks.
const AFTER_FIX: &str = "run-again";
const AFTER_CHECK: &str = "paste-output";

/// The condition that a command meets if it is for a node with its own units of the kubelet and etcd.
const KUBEADM_ONLY: &str = "kubeadm-command";
/// The shared step that offers `whyfail collect`.
const COLLECT: &str = "collect";

#[derive(Default)]
pub(super) struct Plan {
    pub(super) steps: Vec<Step>,
    /// The services whose logs it would ask for, but which the case shows to be well.
    pub(super) cleared: Vec<String>,
}

pub(super) fn plan(signature: Option<&Signature>, facts: Facts, language: Language) -> Plan {
    Planner { signature, facts, language, cleared: Vec::new() }.plan()
}

struct Planner<'a> {
    signature: Option<&'a Signature>,
    facts: Facts<'a>,
    language: Language,
    cleared: Vec<String>,
}

impl Planner<'_> {
    fn plan(mut self) -> Plan {
        let Some(signature) = self.signature else {
            let steps = UNKNOWN.into_iter().filter_map(|name| self.shared(name)).collect();
            return Plan { steps, cleared: self.cleared };
        };
        let mut steps: Vec<Step> = signature.steps.iter().filter_map(|it| self.step(it)).collect();
        number_options(&mut steps);
        let only_looks = steps.iter().all(|step| step.effect == Some(Effect::Reads));
        let usual = if only_looks && signature.is < Is::Cause { AFTER_CHECK } else { AFTER_FIX };
        let last = self.shared(signature.then.as_deref().unwrap_or(usual));
        let is_new = |last: &Step| {
            last.command.is_none() || steps.iter().all(|it| it.command != last.command)
        };
        steps.extend(last.filter(is_new).filter(|_| self.facts.context.has_log));
        Plan { steps, cleared: self.cleared }
    }

    fn shared(&mut self, name: &str) -> Option<Step> {
        self.step(WrittenStep::named(name)?)
    }

    /// The step, unless it is for another kind of case, lacks a value, or asks for what is there.
    fn step(&mut self, written: &WrittenStep) -> Option<Step> {
        let mut facts = self.facts;
        let mut layers = self.layers(written, &facts);
        if let Some(output) = layers.iter().find_map(|layer| layer.fetches.as_deref())
            && let Some(held) = facts.context.held(output, facts.get("pod").as_deref())
        {
            if held == Held::Healthy && self.cleared.iter().all(|known| known != output) {
                self.cleared.push(output.to_owned());
            }
            facts.held = Some(held);
            layers = self.layers(written, &facts);
            layers.iter().find(|layer| layer.when.contains_key("held"))?;
        }
        let words = |text: &str| template::fill(text, |name| facts.get(name));
        let text = words(layers.iter().find_map(|layer| layer.text(self.language))?)?;
        let effect = layers.iter().find_map(|layer| layer.effect).unwrap_or(Effect::Changes);
        let command = layers.iter().find_map(|layer| layer.command.as_deref());
        if command.is_some_and(|command| is_for_another_kubernetes(command, &facts)) {
            return None;
        }
        // Without a safe value the command goes, and the advice stays.
        let command = command
            .and_then(|written| command::fill(written, effect, self.signature, &facts))
            .filter(|command| !command.is_empty());
        let on = layers.iter().find_map(|layer| layer.on.as_deref());
        Some(Step {
            text,
            blanks: command.iter().flat_map(|it| command::blanks(it, self.language)).collect(),
            command,
            destructive: effect == Effect::Destroys,
            effect: Some(effect),
            on: on.and_then(|name| words(site(self.site_of(name))?.get(self.language))),
            option: written.option,
        })
    }

    /// Where an installer fails on `localhost`, the failing machine is its own.
    fn site_of<'a>(&self, name: &'a str) -> &'a str {
        let is_local = self.facts.nodes().next().is_none() && !self.facts.context.hosts.is_empty();
        if name == "host" && is_local { "installer" } else { name }
    }

    /// The forms of a step that fit the case. Each key is taken from the first that has it.
    fn layers<'a>(&self, step: &'a WrittenStep, facts: &Facts) -> Vec<&'a WrittenStep> {
        let fits = step.only_in.is_none_or(|language| language == self.language)
            && facts.hold(&step.when)
            && step.seen.iter().all(|pattern| facts.is_seen(pattern))
            && !step.unseen.iter().any(|pattern| facts.is_seen(pattern));
        if !fits {
            return Vec::new();
        }
        let mut variants = step.variants.iter().map(|variant| self.layers(variant, facts));
        let mut layers = variants.find(|layers| !layers.is_empty()).unwrap_or_default();
        layers.push(step);
        match step.shared.as_deref().and_then(WrittenStep::named).map(|it| self.layers(it, facts)) {
            Some(shared) if shared.is_empty() => return shared,
            shared => layers.extend(shared.into_iter().flatten()),
        }
        layers
    }
}

/// Whether a command needs kubeadm, its units or its files, and the case is of a distribution.
fn is_for_another_kubernetes(command: &str, facts: &Facts) -> bool {
    condition(KUBEADM_ONLY).into_iter().flatten().any(|mark| mark.is_match(command))
        && facts.get("distribution").is_some()
        && facts.get("etcd_runs_as").is_none_or(|how| how != "unit" || !command.contains("etcd"))
}

impl Step {
    /// If this step came from [`COLLECT`], its command up to the pipe that feeds whyfail.
    pub(crate) fn collect_command(&self) -> Option<&str> {
        let (gather, diagnose) =
            WrittenStep::named(COLLECT)?.command.as_ref()?.split_once(" | ")?;
        let (command, after) = self.command.as_ref()?.rsplit_once(" | ")?;
        (command.starts_with(gather) && after == diagnose).then_some(command)
    }
}

/// Numbers the alternatives that are left from 1. One alone is no choice.
fn number_options(steps: &mut [Step]) {
    let mut options: Vec<u8> = steps.iter().filter_map(|step| step.option).collect();
    options.sort_unstable();
    options.dedup();
    for step in steps {
        let place = (1..).zip(&options).find(|(_, option)| Some(**option) == step.option);
        step.option = place.map(|(number, _)| number).filter(|_| options.len() > 1);
    }
}
