//! What the case shows around one finding, which its advice may draw on.

use std::{cell::RefCell, cmp::Reverse};

use super::{Adviser, facts::Told};
use crate::{
    claim::{Claim, Hints},
    config::Setting,
    dialect::state,
    explain::{Chain, Item, Stance},
    observe::{Origin, RecoveryKind, Sameness, Voice},
    reading::Reading,
    report::{Environment, Outcome, Report, Tool},
    signature::{
        Service,
        step::{POD_EVENTS, POD_LIST},
    },
};

pub(super) struct Context<'a> {
    /// The hosts that the finding is about.
    pub(super) hosts: &'a [String],
    /// A configuration by itself has no run to go on with.
    pub(super) has_log: bool,
    pub(super) hints: Hints,
    pub(super) environment: &'a Environment,
    pub(super) tools: &'a [Tool],
    /// The claims of its chain, from the cause back to the failure.
    pub(super) claims: Vec<&'a Claim>,
    /// The poster's command lines, with the likeliest to have failed first.
    pub(super) typed: Vec<&'a str>,
    /// The declared values that have been asked for, since steps ask for the same few many times.
    pub(super) told: RefCell<Vec<(String, Option<Told<'static>>)>>,
    /// The failed steps, the topics of the post and the lines of its configuration.
    around: Vec<&'a str>,
    readings: Vec<&'a Reading>,
    items: &'a [Item<'a>],
}

/// What the case already has of the output that a step would fetch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Held {
    /// It shows no fault.
    Healthy,
    Errors,
}

impl<'a> Context<'a> {
    pub(super) fn new(adviser: &'a Adviser, chain: &'a Chain, report: &'a Report) -> Self {
        let pool = &adviser.diagnosis.pool;
        let path = || chain.path.iter().rev().map(|(place, _)| &pool[*place]);
        let claims = path().flat_map(|Item { account, .. }| {
            let others = account.passed_over.iter().map(|(claim, _)| claim);
            [&account.lead].into_iter().chain(account.below.as_deref()).chain(others)
        });
        let readings: Vec<&Reading> = adviser.sources.iter().map(|(_, it)| *it).collect();
        let failed =
            path().next_back().map(|it| (it.source, it.account.lead.message.origin.at.line));
        let mut typed = Vec::new();
        for (source, reading) in readings.iter().enumerate() {
            typed.extend(reading.stated.typed.iter().map(|it| ((source, it.line), &*it.command)));
        }
        typed.sort_by_key(|(at, _)| (Some(*at) > failed, Reverse(*at)));
        let steps = report.failures.iter().flat_map(|it| it.within.iter().chain(&it.step));
        let mut around: Vec<&str> = steps.chain(&report.stopped_at).map(String::as_str).collect();
        for stated in readings.iter().map(|reading| &reading.stated) {
            around.extend(&stated.topics);
            around.extend(stated.config.iter().map(|line| line.text.as_str()));
        }
        Self {
            hosts: &chain.hosts,
            has_log: report.outcome != Outcome::NoLog,
            hints: path().fold(Hints::default(), |all, it| all.or(it.account.hints)),
            environment: &report.environment,
            tools: &report.tools,
            claims: claims.collect(),
            typed: typed.into_iter().map(|(_, command)| command).collect(),
            told: RefCell::default(),
            around,
            readings,
            items: &pool.items,
        }
    }

    /// A setting of the case's configurations, if all that give it agree.
    pub(super) fn configured(&self, setting: Setting) -> Option<&'a str> {
        let configs = self.readings.iter().flat_map(|&reading| &reading.configs);
        let mut values = configs.flat_map(|config| config.texts(setting));
        values.next().filter(|first| values.all(|other| other == *first))
    }

    /// Whether a value may be a picture's misreading. One that a text has as well is not.
    pub(super) fn may_be_misread(&self, value: &str) -> bool {
        let mut pictures = self.readings.iter().filter_map(|reading| reading.picture.as_ref());
        let has_it = |item: &Item| {
            let lead = &item.account.lead;
            self.readings[item.source].picture.is_none()
                && (item.host() == Some(value) || lead.values.iter().any(|(_, it)| it == value))
        };
        pictures.any(|picture| picture.may_have_misread(value)) && !self.items.iter().any(has_it)
    }

    /// Whether the case has a journal of this service, which then runs in no pod.
    pub(super) fn has_unit(&self, service: &str) -> bool {
        let claims = self.items.iter().map(|item| &item.account.lead.message.origin);
        let recoveries = self.readings.iter().flat_map(|it| &it.recoveries).map(|it| &it.origin);
        claims.chain(recoveries).any(|it| it.is_of_unit && it.service == Service::called(service))
    }

    /// All that a `seen` pattern is tried on, with what is nearest to the cause first.
    pub(super) fn seen(&self) -> impl Iterator<Item = &'a str> {
        let messages = self.claims.iter().map(|claim| claim.message.text.as_str());
        messages.chain(self.typed.iter().copied()).chain(self.around.iter().copied())
    }

    /// What the case has of a table, or of a service's log from these hosts. `pod` narrows it.
    pub(super) fn held(&self, output: &str, pod: Option<&str>) -> Option<Held> {
        let service = Service::called(output);
        let is_about = |origin: &Origin| {
            let is_same = |host: &String| Sameness::of(Some(host), origin.host.as_deref());
            let is_of_pod = pod.is_none() || origin.pod.is_none() || origin.pod.as_deref() == pod;
            let is_of_host = self.hosts.is_empty()
                || self.hosts.iter().any(|host| is_same(host) != Sameness::Different);
            match service {
                Some(service) if service.is_any_pod() => is_of_pod && origin.pod.is_some(),
                Some(_) => origin.service == service && is_of_host,
                None => is_of_pod,
            }
        };
        let is_part = |item: &&Item| {
            let message = &item.account.lead.message;
            let is_row = || state::row(&message.text).is_some();
            match (message.voice, output) {
                (Voice::State, POD_LIST) => is_row() && message.origin.pod.is_some(),
                (Voice::State, POD_EVENTS) => {
                    state::event(&message.text).is_some() && is_about(&message.origin)
                }
                // `systemctl status` and systemd's own lines are not yet the service's log.
                (Voice::Service, _) => {
                    service.is_some() && message.role.is_telling() && is_about(&message.origin)
                }
                _ => false,
            }
        };
        let mut recoveries = self.readings.iter().flat_map(|reading| &reading.recoveries);
        let is_healthy = service.is_some()
            && recoveries.any(|it| it.kind == RecoveryKind::Healthy && is_about(&it.origin));
        let mut parts = self.items.iter().filter(is_part).peekable();
        let has_errors = parts.peek().is_some();
        if is_healthy && parts.all(|item| item.stance != Stance::Trouble) {
            Some(Held::Healthy)
        } else {
            has_errors.then_some(Held::Errors)
        }
    }
}
