//! The parser's view of a log, as masked data.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    dialect::{self, Parser, ansible::result},
    error::Error,
    event::{Event, Kind, Own},
    input::{Line, Reader, Transcript},
    redact::Secrets,
};

/// What a line of a log says. As JSON it is a line of `whyfail events`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogEvent {
    /// The line, counted from 1.
    pub line: u64,
    /// The tool's own timestamp, as printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// What the line is, such as `step`, `status`, `fatal` or `text`. Kinds may be added.
    #[serde(rename = "event")]
    pub kind: String,
    /// What that kind has, such as `tool`, `host` or `name`.
    #[serde(flatten)]
    pub details: Map<String, Value>,
    /// The line itself. A result of ansible's has `fields` among its details instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// Reads a log as events. It masks as it reads, so it misses a bare copy of a secret that comes
/// before the line that gives it away.
///
/// ```
/// let events = whyfail::events("08:10:01 UTC [InitKubernetesModule] Init cluster using kubeadm")?;
/// assert_eq!(events[0].kind, "step");
/// assert_eq!(events[0].details["name"], "Init cluster using kubeadm");
/// # Ok::<(), whyfail::Error>(())
/// ```
pub fn events(input: impl AsRef<[u8]>) -> Result<Vec<LogEvent>, Error> {
    let (mut reader, mut events) = (EventReader::new(), Vec::new());
    reader.push(input.as_ref(), &mut |event| events.push(event))?;
    reader.finish(&mut |event| events.push(event))?;
    Ok(events)
}

/// Takes bytes as far as events.
pub(crate) struct EventReader {
    reader: Reader,
    parser: Parser,
    secrets: Secrets,
}

impl EventReader {
    pub(crate) fn new() -> Self {
        let reader = Reader::new(dialect::opening);
        Self { reader, parser: Parser::default(), secrets: Secrets::default() }
    }

    pub(crate) fn push(
        &mut self,
        chunk: &[u8],
        take: &mut dyn FnMut(LogEvent),
    ) -> Result<(), Error> {
        let Self { reader, parser, secrets } = self;
        reader.push(chunk, &mut |line, _| parse(line, parser, secrets, take))
    }

    pub(crate) fn finish(self, take: &mut dyn FnMut(LogEvent)) -> Result<(), Error> {
        let Self { reader, mut parser, mut secrets } = self;
        reader.finish(&mut |line, _| parse(line, &mut parser, &mut secrets, take))?;
        parser.finish(&mut |event| take(masked(event, &secrets)));
        Ok(())
    }
}

fn parse(line: Line, parser: &mut Parser, secrets: &mut Secrets, take: &mut dyn FnMut(LogEvent)) {
    secrets.observe(line.text);
    parser.push(line, &mut |event| take(masked(event, secrets)));
}

fn masked(event: Event, secrets: &Secrets) -> LogEvent {
    let mask = |text: &str| secrets.mask(text).into_owned();
    let (mut kind, mut details) = (String::new(), Map::new());
    if let Ok(Value::Object(keys)) = serde_json::to_value(event.kind) {
        for (key, value) in keys {
            match value {
                Value::Null => {}
                Value::String(name) if key == "event" => kind = name,
                Value::String(text) => details.extend([(key, mask(&text).into())]),
                other => details.extend([(key, other)]),
            }
        }
    }
    let text = if let Kind::Own(Own::Result { body, .. }) = event.kind {
        details.insert("fields".to_owned(), fields(body, secrets).into());
        None
    } else {
        Some(mask(event.line.text))
    };
    LogEvent { line: event.line.at.line, time: event.time.map(mask), kind, details, text }
}

fn fields(body: &Transcript, secrets: &Secrets) -> Map<String, Value> {
    let mut fields = Map::new();
    for same_key in result::fields(body).chunk_by(|first, second| first.key == second.key) {
        let lines: Vec<&str> = same_key.iter().map(|field| &*field.text).collect();
        let separator = if same_key[0].key == "cmd" { " " } else { "\n" };
        fields.insert(same_key[0].key.to_owned(), secrets.mask(&lines.join(separator)).into());
    }
    fields
}
