//! Ansible's results: gathering their lines, and reading their fields.
//!
//! A result is read by its keys, not by a JSON or YAML parser, because forums and terminals leave
//! few of them valid. It is read only when a failure needs it.

mod json;
mod yaml;

use std::borrow::Cow;

use super::Head;
use crate::{
    dialect::Said,
    event::{Event, Kind, Own, Role, Status},
    input::{Line, Position, Transcript},
    report::Tool,
};

/// One line of a field's value, with its escapes undone.
pub(crate) struct Field<'a> {
    pub(crate) key: &'static str,
    pub(crate) at: Position,
    pub(crate) text: Cow<'a, str>,
}

/// The keys that can tell why a task failed, in the order in which they are best read.
const KEYS: [&str; 26] = [
    "failed_when_result",
    "stderr",
    "stderr_lines",
    "module_stderr",
    "module_stdout",
    "failures",
    "msg",
    "message",
    "reason",
    "response",
    "error",
    "assertion",
    "censored",
    "exception",
    "stdout",
    "stdout_lines",
    "results",
    "content",
    "cmd",
    "url",
    "rc",
    "failed",
    "event",
    "host",
    "task",
    "role",
];

fn known_key(key: &str) -> Option<&'static str> {
    KEYS.iter().find(|known| **known == key).copied()
}

/// The telling fields of a result, the most telling first.
pub(crate) fn fields(body: &Transcript) -> Vec<Field<'_>> {
    let opens_json = |line: Line| line.text.trim_start_matches([' ', '`']).starts_with('{');
    let mut lines = body.iter();
    // Posters move the JSON to a line of its own.
    let is_json = lines.next().is_some_and(|first| {
        opens_json(first)
            || is_fragment(first.text.trim_ascii_start())
            || (first.text.ends_with("=>") && lines.next().is_some_and(opens_json))
    });
    let mut fields = if is_json { json::fields(body) } else { yaml::fields(body) };
    // Where only the end of ks-installer's dump was pasted, the result is in its `stdout`.
    if !fields.iter().any(|field| field.key == "host")
        && let Some(quoted) = body.iter().find_map(quoted_result)
    {
        fields = quoted;
    }
    for (copy, original) in [("stderr_lines", "stderr"), ("stdout_lines", "stdout")] {
        if fields.iter().any(|field| field.key == original) {
            fields.retain(|field| field.key != copy);
        }
    }
    // It is `true` unless the condition itself could not be evaluated.
    fields.retain(|field| field.key != "failed_when_result" || field.text.contains(' '));
    fields.sort_by_cached_key(|field| KEYS.iter().position(|key| *key == field.key));
    fields
}

/// The role of a line in the field `key`, given the `role` that it has by its form.
pub(crate) fn role_in_field(key: &str, role: Role, is_first: bool) -> Role {
    match (key, role) {
        ("failed_when_result", _) => Role::Fatal,
        ("msg" | "failures" | "censored", Role::Output) if is_first => Role::Error,
        ("assertion" | "content" | "results" | "exception", Role::Error | Role::Fatal) => {
            Role::Output
        }
        _ => role,
    }
}

/// The fields of `"stdout": "fatal: [host]: FAILED! => {…}"`.
fn quoted_result(line: Line) -> Option<Vec<Field<'static>>> {
    let head = super::head(line.text.trim_ascii_start().strip_prefix("\"stdout\": \"")?)?;
    let mut body = Transcript::default();
    body.push(line.suffix(head.body.filter(|_| head.status == Status::Failed)?));
    let field = |key, at, text: &str| Field { key, at, text: Cow::Owned(text.to_owned()) };
    let mut fields =
        vec![field("event", line.at, "runner_on_failed"), field("host", line.at, head.host)];
    fields.extend(json::fields(&body).iter().map(|inner| field(inner.key, inner.at, &inner.text)));
    Some(fields)
}

/// Whether a line is from the inside of a JSON result.
pub(in crate::dialect) fn is_fragment(text: &str) -> bool {
    json::key_at(text.trim_start_matches(['{', ' ']), false).is_some()
        || (text.ends_with("]}") && text.contains("_lines\": ["))
}

#[derive(Clone, Copy, Default, PartialEq)]
enum ResultForm {
    #[default]
    Closed,
    /// JSON on one line that has not ended, so was wrapped or cut.
    Unfinished,
    /// JSON over many lines, with the number of objects open. A fragment does not know it.
    Indented(Option<u32>),
    /// YAML or plain output, and whether its lines are known to be indented.
    Yaml { indented: bool },
}

/// The result whose lines are arriving.
#[derive(Default)]
pub(in crate::dialect) struct OpenResult {
    form: ResultForm,
    /// The lines of a result that did not fail are only skipped.
    failed: bool,
    host: String,
    body: Transcript,
    /// The indentation of its first line, which a post can give to all of a log.
    margin: usize,
    /// Whether the last line stopped inside a JSON value.
    mid_value: bool,
}

impl OpenResult {
    pub(in crate::dialect) fn open(
        &mut self,
        line: Line,
        head: &Head,
        sink: &mut impl FnMut(Event),
    ) {
        self.margin = indentation(line.text);
        let line = line.suffix(line.text.trim_ascii_start());
        let body = head.body.unwrap_or_default();
        let form = match body {
            _ if head.body.is_none() => ResultForm::Closed,
            "{" => ResultForm::Indented(Some(1)),
            _ if !body.starts_with('{') => ResultForm::Yaml { indented: false },
            _ if body.ends_with('}') => ResultForm::Closed,
            _ => ResultForm::Unfinished,
        };
        self.start(form, head.status == Status::Failed, head.host);
        if !self.failed {
            let kind = Kind::Status { tool: Tool::Ansible, host: head.host, status: head.status };
            return sink(Event { line, time: None, kind });
        }
        self.body.push(if body.starts_with('{') { line.suffix(body) } else { line });
        if form == ResultForm::Closed {
            self.close(sink);
        }
    }

    pub(in crate::dialect) fn is_open(&self) -> bool {
        self.form != ResultForm::Closed
    }

    pub(in crate::dialect) fn is_of_success(&self) -> bool {
        self.is_open() && !self.failed
    }

    pub(in crate::dialect) fn open_fragment(&mut self, line: Line) {
        self.start(ResultForm::Indented(None), true, "");
        self.body.push(line);
        self.mid_value = !json::ends_value(line.text);
    }

    fn start(&mut self, form: ResultForm, failed: bool, host: &str) {
        (self.form, self.failed, self.mid_value) = (form, failed, false);
        if failed {
            host.clone_into(&mut self.host);
        }
    }

    /// Takes a line that belongs to the result on the face of it, which spares parsing it.
    #[inline]
    pub(in crate::dialect) fn takes_plainly(
        &mut self,
        line: Line,
        margin: usize,
        sink: &mut impl FnMut(Event),
    ) -> bool {
        let belongs = match self.form {
            ResultForm::Indented(_) => {
                matches!(line.text.as_bytes().get(margin), Some(b'"' | b'}' | b']' | b'{'))
            }
            ResultForm::Yaml { indented: true } if !self.failed => return margin > self.margin,
            ResultForm::Yaml { indented: true } => margin > self.margin,
            // Ansible's own lines, such as `changed: [node1]`, have a bracket after their key.
            ResultForm::Yaml { indented: false } => {
                let key = || yaml::key_at(&line.text[margin..]);
                margin > self.margin + 1 && key().is_some_and(|(_, it)| !it.starts_with('['))
            }
            ResultForm::Closed | ResultForm::Unfinished => false,
        };
        if belongs {
            self.add(line, margin, sink);
        }
        belongs
    }

    /// Takes a line unless it is plainly something else, in which case the result is closed.
    pub(in crate::dialect) fn takes(
        &mut self,
        line: Line,
        margin: usize,
        reading: Option<&Said>,
        sink: &mut impl FnMut(Event),
    ) -> bool {
        let belongs = !reading.is_some_and(ends_result)
            && match self.form {
                ResultForm::Closed => return false,
                ResultForm::Unfinished => true,
                ResultForm::Indented(_) => self.mid_value || json::is_bare_value(line.text),
                ResultForm::Yaml { indented } => !indented,
            };
        if belongs {
            self.add(line, margin, sink)
        } else {
            self.close(sink)
        }
        belongs
    }

    fn add(&mut self, line: Line, margin: usize, sink: &mut impl FnMut(Event)) {
        if self.failed {
            self.body.push(line);
        }
        let text = &line.text[margin..];
        self.mid_value = matches!(self.form, ResultForm::Indented(_)) && !json::ends_value(text);
        match &mut self.form {
            ResultForm::Yaml { indented: indented @ false } => {
                *indented = margin > self.margin + 1 && yaml::key_at(text).is_some()
            }
            ResultForm::Indented(Some(depth)) if text.ends_with('{') => {
                *depth = depth.saturating_add(1)
            }
            ResultForm::Indented(Some(depth @ 2..)) if text.starts_with('}') => *depth -= 1,
            ResultForm::Indented(Some(_)) if text.starts_with('}') => self.close(sink),
            ResultForm::Unfinished if json::ends_object(text) => self.close(sink),
            _ => {}
        }
    }

    pub(in crate::dialect) fn close(&mut self, sink: &mut impl FnMut(Event)) {
        if let Some(line) = self.body.iter().next() {
            let host = Some(self.host.as_str()).filter(|host| !host.is_empty());
            sink(Event {
                line,
                time: None,
                kind: Kind::Own(Own::Result { host, body: &self.body }),
            });
        }
        self.body.clear();
        self.form = ResultForm::Closed;
    }
}

fn indentation(text: &str) -> usize {
    text.len() - text.trim_ascii_start().len()
}

/// A result can hold the output of any program, but not the lines of ansible itself or of the post.
fn ends_result(reading: &Said) -> bool {
    let Said::Event { kind, time } = reading else { return true };
    match kind {
        Kind::Break
        | Kind::Own(Own::Ignoring)
        | Kind::Own(Own::Foreword)
        | Kind::Start { .. }
        | Kind::Step { .. } => true,
        Kind::Own(Own::StepName { .. })
        | Kind::Own(Own::Section)
        | Kind::Own(Own::Recap { .. })
        | Kind::Own(Own::ComponentFailed { .. }) => true,
        Kind::Command { prompted, .. } => *prompted,
        Kind::Progress { tool } | Kind::Fatal { tool, .. } | Kind::Succeeded { tool } => {
            matches!(tool, Tool::Ansible | Tool::KsInstaller)
        }
        _ => time.is_some(),
    }
}

/// The lines of a message that was logged on one line, with its line breaks escaped.
pub(crate) fn unescaped_lines(line: Line) -> Vec<Field<'static>> {
    let mut fields = Vec::new();
    push_escaped(&mut fields, "", line.text, |offset| line.at.advanced(offset));
    fields
}

/// Splits a value at its escaped line breaks, and undoes its other escapes.
fn push_escaped<'a>(
    fields: &mut Vec<Field<'a>>,
    key: &'static str,
    value: &str,
    at: impl Fn(usize) -> Position,
) {
    let mut text = String::with_capacity(value.len().min(256));
    let (mut start, mut rest) = (0, value);
    loop {
        let (plain, escape) = rest.split_once('\\').unwrap_or((rest, ""));
        text.push_str(plain);
        let mut characters = escape.chars();
        let letter = characters.next();
        rest = characters.as_str();
        match letter {
            None | Some('n' | 'r') => {
                if !text.trim_ascii().is_empty() {
                    fields.push(Field { key, at: at(start), text: Cow::Owned(text.clone()) });
                }
                text.clear();
                start = value.len() - rest.len();
            }
            Some('t') => text.push(' '),
            Some('u') => match rest.get(..4).and_then(|hex| u32::from_str_radix(hex, 16).ok()) {
                Some(code) => {
                    text.extend(char::from_u32(code));
                    rest = &rest[4..];
                }
                None => text.push_str("\\u"),
            },
            // Forums halve backslashes, so one that is doubled may or may not escape what follows.
            Some('\\') if rest.starts_with(['n', '"', '\\']) => rest = escape,
            Some(literal @ ('\\' | '"' | '/' | ' ')) => text.push(literal),
            Some(other) => text.extend(['\\', other]),
        }
        if letter.is_none() {
            return;
        }
    }
}
