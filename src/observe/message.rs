//! One line, as signatures see it.

use std::borrow::Cow;

use super::{Moment, Origin};
use crate::{
    dialect::{
        Classified, service,
        state::{self, Health, Object},
    },
    event::{Kind, Role},
    input::{self, Position},
    search,
    signature::Service,
};

#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub(crate) origin: Origin,
    pub(crate) role: Role,
    pub(crate) voice: Voice,
    pub(crate) text: String,
    /// It is one of several errors side by side, each with a cause of its own.
    pub(crate) stands_alone: bool,
    /// Its service has logged nothing after it.
    pub(crate) ends_log: bool,
    /// The line of the same table that shows this to be over.
    pub(crate) resolved_at: Option<u64>,
}

/// What kind of program wrote a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Voice {
    /// One that was run and has ended: an installer, or a command.
    Tool,
    /// A service or a pod, in its log.
    Service,
    /// One that describes how things are now, in a table or in events.
    State,
    /// None: it is a line of a configuration.
    Config,
}

impl Message {
    /// A message about which its line alone says nothing more.
    pub(crate) fn new(at: Position, text: String, role: Role) -> Self {
        let origin = Origin { at, last: Moment::untimed(at.line), ..Origin::default() };
        Self {
            origin,
            role,
            voice: Voice::Tool,
            text,
            stands_alone: false,
            ends_log: false,
            resolved_at: None,
        }
    }

    /// The message in a cleaned line, with all that the line says of its own origin.
    pub(super) fn read(at: Position, text: &str, line: &Classified) -> Self {
        let mut message = Self::new(at, text.to_owned(), line.role);
        message.stands_alone = line.stands_alone;
        match line.kind {
            Kind::Log { host, unit, .. } => message.read_record(host, unit),
            Kind::Text => message.read_row(),
            _ => {}
        }
        message
    }

    fn read_record(&mut self, host: Option<&str>, unit: Option<&str>) {
        let Self { origin, text, .. } = self;
        if let Some(event) = state::event(text) {
            self.voice = Voice::State;
            return origin.set_pod(event.pod, event.namespace);
        }
        self.voice = Voice::Service;
        origin.last = Moment::of(origin.at.line, text);
        origin.host = host.map(Into::into);
        let of_unit = unit.and_then(Service::of_unit);
        origin.service = match unit {
            Some("systemd") => service::unit_named_in(text).and_then(Service::of_unit),
            _ => of_unit.or_else(|| Service::of_line(text)),
        };
        origin.is_of_unit = of_unit.is_some();
        let stuck = origin.service.map_or(&[][..], |service| &service.facts().stuck);
        if !self.role.is_error() && stuck.iter().any(|sign| text.contains(sign)) {
            self.role = Role::Error;
        }
    }

    fn read_row(&mut self) {
        let Some(row) = state::row(&self.text) else { return };
        self.voice = Voice::State;
        self.role = match row.health {
            Health::Well | Health::Undecided => Role::Progress,
            Health::Suspect => Role::Warning,
            Health::Unwell => Role::Error,
        };
        match row.object {
            Object::Pod { name, namespace } => self.origin.set_pod(Some(name), namespace),
            Object::Node { name } => self.origin.host = Some(name.into()),
            Object::Container { name } => {
                self.origin.service = Service::named(name);
                // Init containers end too, and the table does not say which they are.
                if self.origin.service.is_none() {
                    self.role = Role::Progress;
                }
            }
            Object::Unit | Object::Other => {}
        }
    }

    /// Whether it is the error with which a service ended.
    pub(crate) fn is_last_word(&self) -> bool {
        self.voice == Voice::Service && self.role == Role::Fatal
    }
}

impl Origin {
    pub(super) fn set_pod(&mut self, pod: Option<&str>, namespace: Option<&str>) {
        let Some(pod) = pod else { return };
        self.service = Service::of_pod(pod);
        self.host = self.service.and_then(|service| service.host_of(pod)).map(Into::into);
        (self.pod, self.namespace) = (Some(pod.into()), namespace.map(Into::into));
    }
}

/// Whether a pager has cut this line at the terminal's edge, where it puts a `>`.
pub(crate) fn is_cut(text: &str) -> bool {
    const NARROWEST: usize = 60;
    let Some(shown) = text.strip_suffix('>').filter(|_| text.len() >= NARROWEST) else {
        return false;
    };
    let closes_bracket = shown.rfind('<') > shown.rfind('>');
    let is_arrow = shown.ends_with('>') || shown.ends_with(" =") || shown.ends_with(" -");
    !closes_bracket && !is_arrow
}

/// One space between words, no escaped quotes, and none of the colour codes that escapes can hide.
pub(crate) fn cleaned(raw: &str) -> Cow<'_, str> {
    let is_odd = |byte, next| (byte == b'\\') | (byte == b'\t') | ((byte == b' ') & (next == b' '));
    let shown = input::as_shown(raw.trim_ascii());
    if !search::any_pair(&shown, is_odd) {
        return shown;
    }
    let mut text = String::with_capacity(shown.len());
    let mut rest = shown.trim_ascii();
    while let Some(odd) = first_odd(rest) {
        text.push_str(&rest[..odd]);
        if rest[odd..].starts_with('\\') {
            rest = rest[odd..].trim_start_matches('\\');
            text.push_str(if rest.starts_with(['"', '\'']) { "" } else { "\\" });
        } else {
            rest = rest[odd..].trim_start_matches([' ', '\t']);
            text.push(' ');
        }
    }
    Cow::Owned(text + rest)
}

/// The first backslash, or the first gap that is not one space.
fn first_odd(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_gap = |at: usize| matches!(bytes.get(at), Some(b' ' | b'\t'));
    (0..bytes.len())
        .find(|&at| matches!(bytes[at], b'\\' | b'\t') || (bytes[at] == b' ' && is_gap(at + 1)))
}
