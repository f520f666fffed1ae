//! Collects the messages that frighten people and mean nothing.

use super::{Claim, Matcher, Scope};
use crate::{
    dialect,
    event::{Kind, Role},
    input::Line,
    observe::{Message, cleaned},
    report::Tool,
    signature::Database,
};

/// How many lines on each side the conditions of a signature see, among a run's steps.
const NEIGHBOURS: usize = 20;

/// The first line that each harmless signature matches.
#[derive(Clone, Debug, Default)]
pub(crate) struct HarmlessLines {
    pub(crate) claims: Vec<Claim>,
}

impl HarmlessLines {
    /// Takes those of a scope, and returns the place of each that could pass for its error.
    pub(crate) fn read(&mut self, matcher: &mut Matcher) -> Vec<usize> {
        let mut places = Vec::new();
        for (place, message) in matcher.scope.messages.iter().enumerate() {
            if let Some(claim) = matcher.harmless(message) {
                places.extend((message.role != Role::Progress).then_some(place));
                self.add(claim);
            }
        }
        places
    }

    /// Takes those among the lines of steps that did not fail. Few lines become messages for this.
    pub(crate) fn read_steps(&mut self, database: &Database, lines: &[Line], tools: &[Tool]) {
        let message = |line: &Line| Message::new(line.at, cleaned(line.text).into(), Role::Warning);
        for (place, line) in lines.iter().enumerate() {
            let candidates = database.harmless_candidates(&cleaned(line.text));
            if candidates
                .iter()
                .all(|it| self.claims.iter().any(|known| known.signature == Some(it.id)))
            {
                continue;
            }
            let near =
                &lines[place.saturating_sub(NEIGHBOURS)..lines.len().min(place + NEIGHBOURS)];
            let messages: Vec<Message> = near.iter().map(message).collect();
            let step = step_above(&lines[..place]).unwrap_or_default();
            let scope = Scope { messages: &messages, step: &step, tools, is_failure: true };
            if let Some(claim) = Matcher::new(database, scope).harmless(&message(line)) {
                self.add(claim);
            }
        }
    }

    pub(crate) fn extend(&mut self, other: Self) {
        other.claims.into_iter().for_each(|claim| self.add(claim));
    }

    fn add(&mut self, claim: Claim) {
        let line = |claim: &Claim| claim.message.origin.at.line;
        match self.claims.iter_mut().find(|known| known.signature == claim.signature) {
            Some(known) if line(&claim) < line(known) => *known = claim,
            Some(_) => {}
            None => self.claims.push(claim),
        }
    }
}

fn step_above(lines: &[Line]) -> Option<String> {
    lines.iter().rev().take(NEIGHBOURS).find_map(|line| match dialect::kind(line.text) {
        Kind::Step { tool, within, name } => Some(super::step_text(tool, within, &[name])),
        _ => None,
    })
}
