//! Takes text out of the JSON record that a collector or an HTTP client put around it.

use std::{iter::repeat, mem};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::encoding;
use crate::search;

/// Keys whose value is the text of a log, whatever else the record holds.
const LOG_KEYS: [&str; 3] = ["MESSAGE", "log", "textPayload"];
/// Keys that programs also use in records of their own.
const TEXT_KEYS: [&str; 10] =
    ["message", "line", "text", "logs", "out", "output", "stdout", "body", "content", "data"];
/// A record that judges its text is a program's own: a log record, an API's answer or a result.
const OWN_KEYS: [&str; 10] =
    ["level", "severity", "code", "status", "reason", "error", "rc", "changed", "failed", "event"];
/// An indented record is held back for this many lines or bytes at most.
const MOST_LINES: u64 = 100;
const MOST_BYTES: usize = 16 << 20;
/// Parsed values take many times the room of their text.
const MOST_VALUES: usize = 500_000;

#[derive(Default)]
pub(super) struct Envelopes {
    /// The lines so far of what may be an indented record, and the number of the first.
    held: String,
    first: u64,
    /// A record that opens the input, and its line. It waits to see whether it is all of the input.
    body: Option<(Envelope, u64)>,
}

impl Envelopes {
    #[inline]
    pub(super) fn push(&mut self, number: u64, line: &str, sink: &mut impl FnMut(u64, &str)) {
        if self.held.is_empty() && self.body.is_none() && !line.starts_with('{') {
            sink(number, line);
        } else {
            self.push_json(number, line, sink);
        }
    }

    /// A record that is all of the input is read as a file would be, so its lines count from 1.
    pub(super) fn finish(mut self, sink: &mut impl FnMut(u64, &str)) {
        if let Some((record, _)) = &self.body {
            record.unpack(1.., sink);
        }
        self.release(sink);
    }

    /// Hands on the lines held back, as they were.
    fn release(&mut self, sink: &mut impl FnMut(u64, &str)) {
        (self.first..).zip(mem::take(&mut self.held).lines()).for_each(|(at, line)| sink(at, line));
    }

    #[inline(never)]
    fn push_json(&mut self, number: u64, line: &str, sink: &mut impl FnMut(u64, &str)) {
        if self.body.is_some() && line.trim_ascii().is_empty() {
            return;
        }
        if let Some((record, at)) = self.body.take() {
            record.unpack(repeat(at), sink);
        }
        if self.held.is_empty() {
            self.first = number;
            if line.trim_ascii_end() != "{" {
                return match Envelope::parse(line) {
                    Some(record) => self.open(record, number, sink),
                    None => sink(number, line),
                };
            }
        }
        self.held.extend([line, "\n"]);
        let has_ended = line.starts_with('}');
        if has_ended && let Some(record) = Envelope::parse(&self.held) {
            let key = format!("\"{}\"", record.key);
            let above = self.held.lines().position(|line| line.trim_ascii().starts_with(&key));
            self.held.clear();
            self.open(record, self.first + above.unwrap_or(0) as u64, sink);
        } else if has_ended || number - self.first >= MOST_LINES || self.held.len() > MOST_BYTES {
            self.release(sink);
        }
    }

    fn open(&mut self, record: Envelope, at: u64, sink: &mut impl FnMut(u64, &str)) {
        if self.first == 1 {
            self.body = Some((record, at));
        } else {
            record.unpack(repeat(at), sink);
        }
    }
}

struct Envelope {
    key: &'static str,
    text: String,
    /// `node1 kubelet[6844]: `, as journalctl would print it, or nothing.
    sender: String,
}

impl Envelope {
    fn parse(json: &str) -> Option<Self> {
        // This spares parsing the records of zap and logrus, which a service's log is full of.
        let is_own = search::find(json, "\"msg\":").is_some();
        if is_own || memchr::memchr2_iter(b',', b'[', json.as_bytes()).count() > MOST_VALUES {
            return None;
        }
        let fields: Map<String, Value> = serde_json::from_str(json).ok()?;
        let is_own = OWN_KEYS.iter().any(|key| fields.contains_key(*key));
        let mut keys = LOG_KEYS.iter().chain(TEXT_KEYS.iter().filter(|_| !is_own));
        let (key, text) = keys.find_map(|key| Some((*key, text_of(fields.get(*key)?)?)))?;
        Some(Self { key, text, sender: sender(&fields).unwrap_or_default() })
    }

    fn unpack(&self, numbers: impl Iterator<Item = u64>, sink: &mut impl FnMut(u64, &str)) {
        let text = self.text.strip_suffix('\n').unwrap_or(&self.text);
        for (number, line) in numbers.zip(text.split('\n')) {
            sink(number, &[&self.sender, line].concat());
        }
    }
}

fn text_of(value: &Value) -> Option<String> {
    let Value::Array(items) = value else { return value.as_str().map(str::to_owned) };
    if let Some(lines) = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>() {
        return Some(lines.join("\n"));
    }
    // The journal gives a message with colour codes as an array of bytes.
    let bytes = Vec::<u8>::deserialize(value).ok()?;
    Some(encoding::text_of(&bytes).into_owned())
}

fn sender(fields: &Map<String, Value>) -> Option<String> {
    let field = |key| fields.get(key)?.as_str().filter(|value| value.len() <= 255);
    let unit = field("SYSLOG_IDENTIFIER").or_else(|| field("_SYSTEMD_UNIT"))?;
    let (host, pid) = (field("_HOSTNAME")?, field("_PID").unwrap_or("0"));
    Some(format!("{host} {}[{pid}]: ", unit.trim_end_matches(".service")))
}
