//! Gives a message its signature: of those that match, the most refined.

use std::ops::Range;

use super::{Claim, Doubt};
use crate::{
    event::Role,
    input::Position,
    observe::{Message, Voice, is_cut},
    report::Tool,
    signature::{
        Candidate, Component, Database, Is, Pattern, Rule, Signature, SignatureId, condition,
        template,
    },
};

/// What each condition adds to a pattern's literal length, in the contest to be the most specific.
const CONDITION_WEIGHT: usize = 30;

/// What a signature's conditions are held against.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    /// The messages of one failure, or of one section of the lines beside it.
    pub(crate) messages: &'a [Message],
    pub(crate) step: &'a str,
    pub(crate) tools: &'a [Tool],
    /// Whether it is a failure, whose messages all tell of one thing. Those of a journal do not.
    pub(crate) is_failure: bool,
}

impl<'a> Scope<'a> {
    fn texts(self) -> impl Iterator<Item = &'a str> + Clone {
        self.messages.iter().map(|message| message.text.as_str()).chain([self.step])
    }

    fn has(self, pattern: &Pattern) -> bool {
        self.texts().any(|text| pattern.is_match(text))
    }

    fn has_tool_of(self, rule: &Rule) -> bool {
        rule.tools.is_empty() || rule.tools.iter().any(|tool| self.tools.contains(tool))
    }

    fn provides(self, rule: &Rule) -> bool {
        let is_met = |name: &String| condition(name).into_iter().flatten().any(|it| self.has(it));
        self.has_tool_of(rule)
            && rule
                .step
                .as_ref()
                .is_none_or(|step| !self.step.is_empty() && step.is_match(self.step))
            && rule.with.iter().all(|pattern| self.has(pattern))
            && rule.during.iter().all(is_met)
    }
}

fn exceptions(rule: &Rule) -> impl Iterator<Item = &Pattern> {
    rule.unless.iter().chain(rule.except_during.iter().filter_map(|name| condition(name)).flatten())
}

struct Match<'a> {
    id: SignatureId,
    signature: &'a Signature,
    rule: &'a Rule,
    pattern: &'a Pattern,
    span: Range<usize>,
    weight: usize,
}

/// Matches the messages of one scope.
pub(crate) struct Matcher<'a> {
    pub(super) database: &'a Database,
    pub(super) scope: Scope<'a>,
    is_waiting: bool,
    /// The signatures whose conditions have been tried on the whole scope, and the result.
    admitted: Vec<((SignatureId, bool), bool)>,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(database: &'a Database, scope: Scope<'a>) -> Self {
        Self { database, scope, is_waiting: false, admitted: Vec::new() }
    }

    /// For the last lines of a run that has stopped with no error.
    pub(crate) fn for_waiting(database: &'a Database, scope: Scope<'a>) -> Self {
        Self { is_waiting: true, ..Self::new(database, scope) }
    }

    /// The message's claim to have gone wrong.
    pub(crate) fn claim(&mut self, message: &Message) -> Option<Claim> {
        let can_claim = match message.role {
            Role::Prose | Role::Suggestion => false,
            Role::Progress => self.is_waiting,
            _ => true,
        };
        if !can_claim {
            return None;
        }
        let candidates =
            self.database.message_candidates(&message.text, |it| it.is_waiting == self.is_waiting);
        let matches = self.matches(candidates, message, false);
        let claim = self.most_refined(&matches, message);
        if claim.as_ref().is_some_and(Claim::is_cause) || !is_cut(&message.text) {
            return claim;
        }
        self.cut_claim(message).filter(|cut| cut.is > claim.as_ref().and_then(|it| it.is)).or(claim)
    }

    /// The message's claim to be harmless.
    pub(crate) fn harmless(&mut self, message: &Message) -> Option<Claim> {
        let candidates = self.database.harmless_candidates(&message.text);
        let matches = self.matches(candidates, message, true);
        self.most_refined(&matches, message).filter(|_| message.role != Role::Prose)
    }

    /// The claim that the step's name makes by itself. `at` is where the step is shown.
    pub(crate) fn step_claim(&mut self, at: Position) -> Option<Claim> {
        let step = Message::new(at, self.scope.step.to_owned(), Role::Progress);
        let matches = self.matches(self.database.step_candidates(&step.text), &step, false);
        Some(Claim { is_by_step: true, ..self.most_refined(&matches, &step)? })
    }

    fn matches(
        &mut self,
        candidates: Vec<Candidate>,
        message: &Message,
        harmless: bool,
    ) -> Vec<Match<'a>> {
        let found = |candidate| {
            let mut found = self.prepare(candidate, message, harmless)?;
            // A pattern costs far more than these two, and need then not even be compiled.
            let was_refused = self.admitted.contains(&((found.id, self.is_alone(message)), false));
            if was_refused || !self.scope.has_tool_of(found.rule) {
                return None;
            }
            found.span = found.pattern.find(&message.text)?;
            self.admits(&found, message).then_some(found)
        };
        candidates.into_iter().filter_map(found).collect()
    }

    /// A candidate's match but for its span, if it may be tried on this message.
    fn prepare(
        &self,
        candidate: Candidate,
        message: &Message,
        harmless: bool,
    ) -> Option<Match<'a>> {
        let Candidate { id, is_waiting, pattern, weight, .. } = candidate;
        if is_waiting != (self.is_waiting && !harmless) {
            return None;
        }
        let signature =
            self.database.signature(id).filter(|it| (it.is == Is::Harmless) == harmless)?;
        // A service's warning can explain a failure. An installer has gone on after its own.
        let is_passing = message.role == Role::Warning
            && match message.voice {
                Voice::Tool => true,
                Voice::Service => self.scope.is_failure,
                Voice::State | Voice::Config => false,
            };
        if is_passing && !signature.in_warnings && !harmless && !is_waiting {
            return None;
        }
        let rule = signature.rule(is_waiting);
        let pattern = pattern.map_or(rule.at_step.as_ref(), |index| rule.patterns.get(index))?;
        let weight = weight + CONDITION_WEIGHT * (rule.conditions().count() + rule.during.len());
        Some(Match { id, signature, rule, pattern, span: 0..0, weight })
    }

    /// What another line of a journal says is no exception to this one.
    fn is_alone(&self, message: &Message) -> bool {
        !self.scope.is_failure && message.voice == Voice::Service
    }

    fn admits(&mut self, found: &Match, message: &Message) -> bool {
        let is_alone = self.is_alone(message);
        if is_alone && exceptions(found.rule).any(|pattern| pattern.is_match(&message.text)) {
            return false;
        }
        let key = (found.id, is_alone);
        if let Some((_, admitted)) = self.admitted.iter().find(|(tried, _)| *tried == key) {
            return *admitted;
        }
        let admitted = self.scope.provides(found.rule)
            && (is_alone || !exceptions(found.rule).any(|pattern| self.scope.has(pattern)));
        self.admitted.push((key, admitted));
        admitted
    }

    /// The claim of a line that ends part of the way through a message that only one signature knows.
    fn cut_claim(&mut self, message: &Message) -> Option<Claim> {
        let shown = message.text.strip_suffix('>')?;
        let database = self.database;
        let completed = |(candidate, rest): (Candidate, &str)| {
            let mut found = self.prepare(candidate, message, false)?;
            found.span = shown.rfind(": ").map_or(0, |colon| colon + 2)..shown.len();
            let is_match = found.pattern.is_match_in_any_case(&[shown, rest].concat());
            (is_match && self.admits(&found, message)).then_some(found)
        };
        let matches: Vec<_> =
            database.cut_candidates(shown).into_iter().filter_map(completed).collect();
        let mut claim = self.most_refined(&matches, message).filter(|it| it.rivals.is_empty())?;
        claim.doubts.push(Doubt::LineCut);
        Some(claim)
    }

    fn most_refined(&self, matches: &[Match], message: &Message) -> Option<Claim> {
        let beats = |one: &Match, other: &Match| {
            self.database.refines(one.id, other.id) || self.database.causes(one.id, other.id)
        };
        let is_unbeaten =
            |it: &Match| !matches.iter().any(|other| beats(other, it) && !beats(it, other));
        let winner =
            matches.iter().max_by_key(|it| (is_unbeaten(it), it.signature.is, it.weight))?;
        let rivals = || matches.iter().filter(|other| other.id != winner.id);
        let own = matches.iter().filter(|other| other.id == winner.id);
        let values = self.values([winner].into_iter().chain(own), winner.rule, message);
        let component = |name: &Option<String>, found: &Match| {
            let values = if found.id == winner.id {
                &values
            } else {
                &self.values([found].into_iter(), found.rule, message)
            };
            let value = |name: &str| match values.iter().find(|(group, _)| group == name) {
                Some((_, value)) => Some(value.into()),
                None => message.origin.service?.unit().filter(|_| name == "unit").map(Into::into),
            };
            Component::named(&template::fill(name.as_deref()?, value)?)
        };
        // `cannot create a sandbox: no space left` is a cause, of what the rest of the line shows.
        let broken_with_rival = || {
            let effect = |it: &Match| {
                component(&it.signature.breaks, it).or_else(|| component(&it.signature.shows, it))
            };
            rivals()
                .filter(|it| it.signature.is < winner.signature.is && !it.signature.until_installed)
                .find_map(effect)
        };
        let shows = component(&winner.signature.shows, winner);
        let breaks = component(&winner.signature.breaks, winner);
        let mut rival_ids: Vec<_> = rivals().map(|it| it.id).collect();
        rival_ids.dedup();
        Some(Claim {
            span: Some(winner.span.clone()),
            signature: Some(winner.id),
            is: Some(winner.signature.is),
            rivals: rival_ids,
            weight: winner.weight,
            breaks: if shows.is_some() { breaks } else { breaks.or_else(broken_with_rival) },
            shows,
            until_installed: winner.signature.until_installed,
            foretells: winner.signature.in_warnings && message.role == Role::Warning,
            values,
            ..Claim::unknown(message)
        })
    }

    /// The named groups of a signature's matches on a message, and of its conditions.
    fn values<'m>(
        &self,
        matches: impl Iterator<Item = &'m Match<'m>>,
        rule: &Rule,
        message: &Message,
    ) -> Vec<(String, String)> {
        let mut values: Vec<(String, String)> = Vec::new();
        let mut add = |pattern: &Pattern, text: &str| {
            for (name, value) in pattern.groups(text) {
                if values.iter().all(|(known, _)| known != name) {
                    values.push((name.to_owned(), value.to_owned()));
                }
            }
        };
        matches.for_each(|found| add(found.pattern, &message.text));
        for pattern in rule.conditions().filter(|pattern| pattern.may_have_groups()) {
            self.scope
                .texts()
                .find(|text| pattern.is_match(text))
                .into_iter()
                .for_each(|text| add(pattern, text));
        }
        values
    }
}
