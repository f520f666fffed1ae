//! `POST /v1/analyze`: one log, or several sources as one case.

use std::{
    io::{self, Read},
    time::Instant,
};

use super::{
    paste::Paste,
    query::Choice,
    recognize,
    response::{self, MARKDOWN, Refusal, Response, TEXT},
    routes::Job,
    sources::{self, RequestSource},
};
use crate::{
    analyzer::{Analyzer, Stream},
    bundle::Files,
    report::Report,
    unpack::Peeked,
};

/// How much is read between looks at the clock.
const SLICE_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy)]
pub(super) enum AnswerFormat {
    Json,
    Markdown,
    Text,
}

pub(super) const FORMAT: Choice<AnswerFormat> = Choice {
    name: "format",
    description: "How to write the report. The default is `json`.",
    words: &[
        ("json", AnswerFormat::Json),
        ("markdown", AnswerFormat::Markdown),
        ("text", AnswerFormat::Text),
    ],
};

pub(super) fn answer(job: Job, paste: Paste) -> Result<Response, Refusal> {
    let analyzer = job.settings.analyzers.get(job.query.language()?);
    let format = job.query.choice(&FORMAT)?.unwrap_or(AnswerFormat::Json);
    let report = match sources::read(job.content_type, paste.as_ref())? {
        None if is_archive(paste.as_ref()) => together(analyzer, [("body", paste.as_ref())], &job),
        None => alone(analyzer, paste.as_ref(), job.deadline),
        Some(mut sources) if matches!(&sources[..], [only] if !is_archive(&only.bytes)) => {
            let log = paste.replace(sources.remove(0).bytes)?.unpacked(job.settings.max_body)?;
            alone(analyzer, log.as_ref(), job.deadline)
        }
        Some(sources) => {
            let named = sources.iter().map(|RequestSource { name, bytes }| (&name[..], &bytes[..]));
            together(analyzer, named, &job)
        }
    }?;
    match format {
        AnswerFormat::Json => response::json(&report),
        AnswerFormat::Markdown => Ok(response::ok(MARKDOWN, report.to_markdown())),
        AnswerFormat::Text => Ok(response::ok(TEXT, report.to_text())),
    }
}

fn is_archive(bytes: &[u8]) -> bool {
    Peeked::new(bytes).is_archive()
}

fn alone(analyzer: &Analyzer, log: &[u8], deadline: Instant) -> Result<Report, Refusal> {
    let log = recognize::as_text(log, deadline)?;
    let mut stream = analyzer.stream();
    for slice in log.chunks(SLICE_BYTES) {
        if Instant::now() > deadline {
            return Err(Refusal::Busy);
        }
        stream.push(slice)?;
    }
    Ok(stream.finish()?)
}

/// The limit on a body holds for all the text that its sources unpack to.
fn together<'a>(
    analyzer: &Analyzer,
    sources: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    job: &Job,
) -> Result<Report, Refusal> {
    let (limit, mut total, mut refusal) = (job.settings.max_body, 0, None);
    let mut slice = vec![0; SLICE_BYTES];
    let copy = |text: &mut dyn Read, stream: &mut Stream| loop {
        let length = text.read(&mut slice)?;
        total += length;
        if total > limit || Instant::now() > job.deadline {
            refusal = Some(if total > limit { Refusal::TooLarge { limit } } else { Refusal::Busy });
            return Err(io::ErrorKind::Other.into());
        }
        if length == 0 {
            return Ok(());
        }
        stream.push(&slice[..length]).map_err(io::Error::other)?;
    };
    let files = Files::read_through(analyzer, copy, |walk| {
        walk.deadline = Some(job.deadline);
        Ok(sources.into_iter().try_for_each(|(name, bytes)| walk.add_stream(name, bytes))?)
    });
    let files = files.map_err(|error| refusal.unwrap_or(Refusal::Input(error.to_string())))?;
    let mut report = analyzer.report(&files.case(), analyzer.language());
    report.notes.extend(files.notes);
    Ok(report)
}
