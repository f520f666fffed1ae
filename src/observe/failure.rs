//! Unwraps a failure into its messages.
//!
//! Nested output is read by the same dialects as the log, so kubeadm is kubeadm at any depth.

use super::{Message, Voice, cleaned};
use crate::{
    dialect::{self, NESTING, ansible::result, prose},
    event::{Kind, Role},
    input::{Line, Position, Transcript},
    report::Tool,
    run::FailedStep,
};

/// The messages kept from each end of one failure.
const MOST_FROM_AN_END: usize = 600;
/// Output shorter than this means nothing without its name.
const SHORT_OUTPUT: usize = 40;
const LONGEST_SUGGESTION: usize = 400;
/// What in a task's command shows another tool.
const PROGRAMS: [(&str, Tool); 3] = [
    ("helm ", Tool::Helm),
    ("kubeadm ", Tool::Kubeadm),
    ("/kubesphere/kubesphere/", Tool::KsInstaller),
];

/// A failure with its wrappers undone.
#[derive(Debug, Default)]
pub(crate) struct Unwrapped {
    pub(crate) messages: Vec<Message>,
    /// The tools whose output is inside it.
    pub(crate) tools: Vec<Tool>,
    pub(crate) phase: Option<String>,
    /// What ks-installer's dump of a task names.
    pub(crate) host: Option<String>,
    pub(crate) task: Option<String>,
    pub(crate) role: Option<String>,
}

impl Unwrapped {
    pub(crate) fn of(failure: &FailedStep) -> Self {
        let mut unwrapped = Self::default();
        failure.results.iter().for_each(|body| unwrapped.add_result(body));
        if let Some((at, text)) = &failure.foreword {
            unwrapped.add_foreword(*at, text);
        }
        unwrapped.add_lines(failure.text.iter());
        unwrapped.add_lead_up(&failure.lead_up);
        let messages = &mut unwrapped.messages;
        mark_source_excerpts(messages);
        if messages.is_empty() {
            // A result that was cut short still has a line to show.
            let first_lines = failure.results.iter().filter_map(|body| body.iter().next());
            let verdict =
                |line: Line| Message::new(line.at, cleaned(line.text).into(), Role::Verdict);
            messages.extend(first_lines.map(verdict));
        }
        if messages.len() > 2 * MOST_FROM_AN_END {
            messages.drain(MOST_FROM_AN_END..messages.len() - MOST_FROM_AN_END);
        }
        for origin in messages.iter_mut().map(|message| &mut message.origin) {
            origin.is_retry = failure.first_retry.is_some_and(|retry| origin.at.line >= retry);
        }
        unwrapped
    }

    fn add_lines<'a>(&mut self, lines: impl Iterator<Item = Line<'a>>) {
        for line in lines {
            if line.text.starts_with("time=") && line.text.contains("Failed to exec command") {
                for part in result::unescaped_lines(line) {
                    self.add(part.at, &part.text);
                }
            } else if let Some(suggestion) = self.open_suggestion(line.text) {
                suggestion.text = [&suggestion.text, " ", &cleaned(line.text)].concat();
            } else if let Some((message, true)) = self.add(line.at, line.text)
                && prose::is_personal(&message.text)
            {
                // An error with no end of its own runs on into the post around it.
                message.role = Role::Prose;
            }
        }
    }

    /// The suggestion that this line is more of.
    fn open_suggestion(&mut self, text: &str) -> Option<&mut Message> {
        let last = self.messages.last_mut().filter(|last| last.role == Role::Suggestion)?;
        let is_plain = matches!(dialect::kind(text), Kind::Text | Kind::Command { .. });
        (is_plain && !prose::is_personal(text) && last.text.len() < LONGEST_SUGGESTION)
            .then_some(last)
    }

    /// A task that ran no command, and only reports an earlier one's error, wraps that error.
    fn add_lead_up(&mut self, results: &[Transcript]) {
        if results.is_empty() || self.messages.iter().any(|it| it.role == Role::Command) {
            return;
        }
        let own = self.messages.len();
        results.iter().for_each(|body| self.add_result(body));
        let (own, earlier) = self.messages.split_at_mut(own);
        if earlier.iter().any(|message| message.role.is_telling()) {
            let telling = own.iter_mut().filter(|message| message.role.is_telling());
            telling.for_each(|message| message.role = Role::Wrapper);
        }
    }

    fn add_result(&mut self, body: &Transcript) {
        let fields = result::fields(body);
        let is_dump = fields.iter().any(|field| field.key == "event");
        for lines in fields.chunk_by(|one, other| one.key == other.key) {
            let text = || lines.first().map(|field| field.text.to_string());
            match lines[0].key {
                "host" if is_dump => self.host = self.host.take().or_else(text),
                "task" if is_dump => self.task = text(),
                "role" if is_dump => self.role = text(),
                "host" | "task" | "role" | "event" | "rc" | "failed" | "cmd" | "url" => {}
                _ => self.add_field(lines),
            }
        }
        let command: Vec<_> = fields.iter().filter(|it| matches!(it.key, "cmd" | "url")).collect();
        if let Some(first) = command.first() {
            let words: Vec<_> = command.iter().map(|field| cleaned(&field.text)).collect();
            let text = words.join(" ");
            for (_, tool) in PROGRAMS.iter().filter(|(word, _)| text.contains(word)) {
                NESTING.add(&mut self.tools, *tool);
            }
            self.messages.push(Message::new(first.at, text, Role::Command));
        }
    }

    fn add_field(&mut self, lines: &[result::Field]) {
        for (index, field) in lines.iter().enumerate() {
            let Some((message, _)) = self.add(field.at, &field.text) else { continue };
            message.role = result::role_in_field(field.key, message.role, index == 0);
            match field.key {
                _ if lines.len() > 1 => {}
                // Some programs log even their last word as a notice.
                "stderr" if message.voice == Voice::Service && !message.role.is_telling() => {
                    message.role = Role::Output
                }
                "stdout" if message.text.len() < SHORT_OUTPUT => {
                    message.text.insert_str(0, "stdout: ")
                }
                _ => {}
            }
        }
    }

    /// A foreword counts only where it says more than the result.
    fn add_foreword(&mut self, at: Position, raw: &str) {
        let text = cleaned(raw);
        let said = text.split_once("The error was: ").map_or(&*text, |(_, error)| error);
        let after =
            |message: &Message| Some(said.split_once(message.text.trim_end_matches('.'))?.1);
        let is_told = |it: &&mut Message| it.text.ends_with(said) || after(it).is_some();
        match self.messages.iter_mut().find(is_told) {
            Some(told) if after(told).is_some_and(|more| more.starts_with(": ")) => {
                *told = Message::new(at, said.to_owned(), told.role);
            }
            Some(_) => {}
            None => _ = self.add(at, said),
        }
    }

    /// Returns the new message, and whether it is a line that no dialect knows.
    fn add(&mut self, at: Position, raw: &str) -> Option<(&mut Message, bool)> {
        let text = Some(cleaned(raw)).filter(|text| !text.is_empty())?;
        let line = dialect::classify(&text);
        // The lines of these three have shapes that other programs' errors can have too.
        let is_evident =
            |tool: &Tool| !matches!(tool, Tool::KubeKey | Tool::Ansible | Tool::KsInstaller);
        if let Some(tool) = line.tool.filter(is_evident) {
            NESTING.add(&mut self.tools, tool);
        }
        self.phase = self.phase.take().or_else(|| line.failed_phase.map(str::to_owned));
        self.mark_fatal(line.errors_above);
        self.messages.push(Message::read(at, &text, &line));
        Some((self.messages.last_mut()?, matches!(line.kind, Kind::Text)))
    }

    fn mark_fatal(&mut self, count: usize) {
        for (distance, message) in self.messages.iter_mut().rev().take(count).enumerate() {
            let may_be =
                if distance == 0 { message.role.is_telling() } else { message.role.is_error() };
            if !may_be || message.voice != Voice::Tool {
                break;
            }
            message.role = Role::Fatal;
        }
    }
}

/// Before 2.19, ansible quotes the playbook between these two lines.
fn mark_source_excerpts(messages: &mut [Message]) {
    let find = |start: &str| messages.iter().position(|message| message.text.starts_with(start));
    let lines = find("The offending line appears").zip(find("^ here"));
    let excerpt = lines.and_then(|(first, last)| messages.get_mut(first..=last));
    excerpt.into_iter().flatten().for_each(|message| message.role = Role::Prose);
}
