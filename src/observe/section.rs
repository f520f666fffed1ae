//! Reads the lines that no installer's step owns: journals, tables, other commands' output, prose.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    mem,
    sync::Arc,
};

use super::{Message, Moment, Origin, Sight, Subject, Voice, cleaned};
use crate::{
    dialect::{
        self, Classified, NESTING, prose, service,
        state::{self, Health, Object},
        wording,
    },
    event::{Kind, Level, Program, Role},
    input::Line,
    report::Tool,
};

/// The lines from one command, heading or fence to the next. A service's repeats are folded.
#[derive(Default)]
pub(crate) struct Section {
    pub(crate) messages: Vec<Message>,
    pub(crate) recoveries: Vec<Recovery>,
    /// The installers that its own lines show.
    pub(crate) tools: Vec<Tool>,
    /// It is the output of a command that tried to change something.
    pub(crate) is_action: bool,
}

/// A sign that a service or a pod has got over its earlier errors.
#[derive(Clone, Debug)]
pub(crate) struct Recovery {
    pub(crate) kind: RecoveryKind,
    pub(crate) origin: Origin,
}

impl Recovery {
    /// The installer that this shows to have worked. k3s and RKE2 say so only in their journals.
    pub(crate) fn installed(&self) -> Option<Tool> {
        self.origin.tool().filter(|_| self.kind == RecoveryKind::Healthy)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RecoveryKind {
    /// The service has got past its start.
    Running,
    /// The service works.
    Healthy,
    /// A table shows the pod as ready.
    Ready,
}

/// Parts lines into sections, and remembers from one to the next what they are about.
#[derive(Default)]
pub(crate) struct Sections {
    /// What the source's own name says.
    file: Subject,
    subject: Subject,
    open: Section,
    /// Whether anything but fences has followed the last command.
    has_output: bool,
    /// Whether the lines since the last heading are those of a script or a playbook.
    is_source: bool,
    /// Each message of a service in `open`, by its words.
    places: HashMap<u64, usize>,
    /// The place of the latest such message, repeated or not.
    latest: Option<usize>,
    pub(crate) sight: Sight,
}

impl Sections {
    pub(crate) fn new(file: Subject) -> Self {
        Self { subject: file.clone(), file, ..Self::default() }
    }

    /// Reads a line, with the host that its prefix named. Returns the section that it ends, if any.
    pub(crate) fn push(&mut self, line: Line, host: Option<Arc<str>>) -> Option<Section> {
        let words = fingerprint(line.text, host.as_deref());
        if let Some(&place) = self.places.get(&words) {
            self.open.messages[place].origin.last.advance_to(Moment::of(line.at.line, line.text));
            self.note_exit(place);
            return None;
        }
        let text = cleaned(line.text);
        let classified = dialect::classify(&text);
        self.sight.read(&text);
        let ended = self.change_subject(&text, classified.kind);
        if let Some(tool) = classified.tool {
            NESTING.add(&mut self.open.tools, tool);
            self.sight.note(tool);
        }
        // A playbook's own message, under `msg: >-`, can read as any error.
        let is_value =
            self.open.messages.last().is_some_and(|above| prose::opens_block(&above.text));
        let goes_on = is_value || is_unmarked(classified.kind, &text);
        self.is_source = prose::opens_source(&text) || (self.is_source && goes_on);
        let mut message = self.message(line, &text, &classified);
        message.origin.host = message.origin.host.or(host);
        let is_service = message.voice == Voice::Service;
        self.open.messages.push(message);
        if is_service {
            let place = self.open.messages.len() - 1;
            self.places.insert(words, place);
            self.note_exit(place);
        }
        ended
    }

    /// Ends the open section. The next one has the same subject.
    pub(crate) fn close(&mut self) -> Section {
        self.places.clear();
        self.latest = None;
        let next = Section { is_action: self.open.is_action, ..Section::default() };
        let mut section = mem::replace(&mut self.open, next);
        section.find_recoveries();
        section.mark_end();
        section.resolve_events();
        section.resolve_containers();
        section
    }

    /// Ends the open section because an installer's output follows.
    pub(crate) fn interrupt(&mut self) -> Section {
        let section = self.close();
        (self.subject, self.open.is_action) = (self.file.clone(), false);
        section
    }

    fn change_subject(&mut self, text: &str, kind: Kind) -> Option<Section> {
        let (subject, is_action) = match (kind, Subject::of_heading(text)) {
            (Kind::Command { host, program, .. }, _) => {
                (Subject::of_command(text, host), program != Program::Inspector)
            }
            (_, Some(subject)) => (subject, false),
            // A post can put a command in one fence and its output in the next.
            (Kind::Break, None) if self.has_output => (self.file.clone(), false),
            (Kind::Break, None) => return None,
            _ => {
                self.has_output = true;
                self.subject.learn(text);
                return None;
            }
        };
        let ended = self.close();
        (self.subject, self.open.is_action, self.has_output) = (subject, is_action, false);
        Some(ended)
    }

    fn message(&self, line: Line, text: &str, classified: &Classified) -> Message {
        let mut message = Message::read(line.at, text, classified);
        // A heading can say why an output is missing, which is no part of the failure.
        if matches!(classified.kind, Kind::Break) {
            return Message { role: Role::Prose, ..message };
        }
        let is_plain = matches!(classified.kind, Kind::Text | Kind::Error { .. } | Kind::Warning);
        let is_written = match classified.kind {
            _ if message.voice != Voice::Tool => false,
            Kind::Text | Kind::Error { .. } if self.is_source => true,
            Kind::Text if self.subject.is_log || self.is_inside_error() => prose::is_personal(text),
            Kind::Text => prose::is_written(text),
            Kind::Error { .. } => prose::is_field(text),
            _ => false,
        };
        if is_written {
            message = match prose::reported_error(text).filter(|_| !self.is_source) {
                Some(error) => Message::read(line.at, error, &dialect::classify(error)),
                None => Message { role: Role::Prose, ..message },
            };
        }
        self.subject.fill(&mut message, is_plain);
        message
    }

    /// Whether the line before is an error that announces more, as yum's and dpkg's do.
    fn is_inside_error(&self) -> bool {
        self.open
            .messages
            .last()
            .is_some_and(|last| last.role == Role::Wrapper && wording::complains(&last.text))
    }

    /// The error that a service logs just before it exits is why it exits, whatever its level.
    fn note_exit(&mut self, place: usize) {
        let messages = &mut self.open.messages;
        let exiting =
            messages[place].origin.service.filter(|_| messages[place].role == Role::Wrapper);
        let exiting = exiting.filter(|_| service::is_error_exit(&messages[place].text));
        if let Some(before) = self.latest.replace(place).map(|before| &mut messages[before])
            && before.role == Role::Error
            && exiting.is_some_and(|service| before.origin.service == Some(service))
        {
            before.role = Role::Fatal;
        }
    }
}

impl Section {
    fn find_recoveries(&mut self) {
        let kind = |message: &Message| {
            let Message { origin, text, voice, .. } = message;
            let facts = origin.service?.facts();
            let has_any = |signs: &[String]| signs.iter().any(|sign| text.contains(sign));
            match voice {
                Voice::Service if has_any(&facts.healthy) => Some(RecoveryKind::Healthy),
                Voice::Service if has_any(&facts.running) => Some(RecoveryKind::Running),
                Voice::State if origin.pod.is_some() => {
                    (state::row(text)?.health == Health::Well).then_some(RecoveryKind::Ready)
                }
                _ => None,
            }
        };
        let recovery = |it: &Message| Some(Recovery { kind: kind(it)?, origin: it.origin.clone() });
        self.recoveries = self.messages.iter().filter_map(recovery).collect();
    }

    fn mark_end(&mut self) {
        let is_own =
            |it: &&mut Message| it.voice == Voice::Service && !service::is_systemds(&it.text);
        let own = self.messages.iter_mut().filter(is_own);
        if let Some(last) = own.max_by_key(|message| message.origin.last.line) {
            last.ends_log = true;
        }
    }

    /// A pod's trouble at one stage of its start is over once it has reached a later stage.
    fn resolve_events(&mut self) {
        let states = self.messages.iter().enumerate().filter(|(_, it)| it.voice == Voice::State);
        let events: Vec<_> = states
            .filter_map(|(place, message)| {
                let event = state::event(&message.text)?;
                Some((place, event.stage?, event.age, event.level))
            })
            .collect();
        for &(place, stage, age, _) in events.iter().filter(|(.., level)| *level == Level::Error) {
            let resolves = |&&(other, reached, other_age, _): &&_| {
                let is_later = match age.zip(other_age) {
                    Some((age, other_age)) if age != other_age => other_age < age,
                    _ => other > place,
                };
                let pod = |place: usize| &self.messages[place].origin.pod;
                reached > stage && is_later && pod(other) == pod(place)
            };
            let later = events
                .iter()
                .find(resolves)
                .map(|(other, ..)| self.messages[*other].origin.at.line);
            self.messages[place].resolved_at = later;
        }
    }

    /// A container that has exited does not matter once another of its name runs.
    fn resolve_containers(&mut self) {
        let is_running = |message: &&Message| {
            message.voice == Voice::State
                && state::row(&message.text).is_some_and(|row| {
                    matches!(row.object, Object::Container { .. }) && row.health == Health::Well
                })
        };
        let running: Vec<_> = self
            .messages
            .iter()
            .filter(is_running)
            .map(|it| (it.origin.service, it.origin.at.line))
            .collect();
        for message in self.messages.iter_mut().filter(|it| it.voice == Voice::State) {
            let same = running
                .iter()
                .find(|(service, _)| service.is_some() && *service == message.origin.service);
            message.resolved_at = message.resolved_at.or(same.map(|(_, line)| *line));
        }
    }
}

/// Whether a line can be one more of a source file. A comment can look like a heading.
fn is_unmarked(kind: Kind, text: &str) -> bool {
    match kind {
        Kind::Text | Kind::Filler | Kind::Warning | Kind::Command { prompted: false, .. } => true,
        Kind::Break => text.starts_with('#'),
        _ => false,
    }
}

/// A line without its numbers and ids, so that a service's repeats have the same one.
pub(crate) fn fingerprint(text: &str, label: Option<&str>) -> u64 {
    let mut hasher = DefaultHasher::new();
    service::journal(text).map(|line| line.host).or(label).hash(&mut hasher);
    let mut letters = [0; 256];
    let kept = text.bytes().filter(|byte| !matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b' '));
    // Long lines often differ only at their ends, where a chain of errors has its root.
    kept.enumerate().for_each(|(index, byte)| letters[index % letters.len()] ^= byte);
    hasher.write(&letters);
    hasher.finish()
}
