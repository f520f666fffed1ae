//! Reads one log on three threads: one cleans its lines, one looks for secrets, and one parses.

use std::{
    cell::LazyCell,
    mem,
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError, mpsc},
    thread,
};

use anyhow::{Context, Result};

use super::input::Input;
use crate::{
    analyzer::{Analyzer, Stages},
    dialect,
    input::{Line, Position, Reader},
    reading::Reading,
    redact::Secrets,
};

const BATCH_BYTES: usize = 64 << 10;
const BATCHES_WAITING: usize = 8;

/// Lines on their way to the other threads.
#[derive(Default)]
struct Batch {
    text: String,
    /// Each line's position, its place in `text`, and the host that its prefix named.
    lines: Vec<(Position, Range<usize>, Option<Box<str>>)>,
}

pub(super) fn read(analyzer: &Analyzer, mut input: Input) -> Result<Reading> {
    let name = input.name.clone();
    let secrets = Mutex::new(Secrets::default());
    let mut stages = Stages::new(analyzer, "");
    let mut batch = Batch::default();
    let picture = thread::scope(|scope| {
        // A post fills no batch, and so needs neither of these threads.
        let sender = LazyCell::new(|| {
            let (stages, secrets) = (&mut stages, &secrets);
            let (to_search, unsearched) = mpsc::sync_channel::<Batch>(BATCHES_WAITING);
            let (to_parse, unparsed) = mpsc::sync_channel(BATCHES_WAITING);
            let search = |batch: &Batch| locked(secrets).observe(&batch.text);
            scope.spawn(move || {
                unsearched.iter().inspect(search).all(|it| to_parse.send(it).is_ok())
            });
            scope.spawn(move || unparsed.iter().for_each(|it| parse(&it, stages, secrets)));
            to_search
        });
        let mut sink = |line: Line, host: Option<&str>| {
            batch.push(line, host);
            if batch.text.len() >= BATCH_BYTES {
                let next = batch.empty_like();
                // A thread is gone only if it has panicked, which the scope passes on.
                let _ = sender.send(mem::replace(&mut batch, next));
            }
        };
        let mut reader = Reader::new(dialect::opening);
        input
            .for_each_chunk(|chunk| reader.push(chunk, &mut sink).with_context(|| name.clone()))?;
        reader.finish(&mut sink).context(name)
    })?;
    locked(&secrets).observe(&batch.text);
    parse(&batch, &mut stages, &secrets);
    Ok(stages.finish(secrets.into_inner().unwrap_or_else(PoisonError::into_inner), picture))
}

impl Batch {
    fn empty_like(&self) -> Self {
        let text = String::with_capacity(BATCH_BYTES + BATCH_BYTES / 8);
        Self { text, lines: Vec::with_capacity(self.lines.len() + self.lines.len() / 4) }
    }

    fn push(&mut self, line: Line, host: Option<&str>) {
        let start = self.text.len();
        self.text.push_str(line.text);
        self.lines.push((line.at, start..self.text.len(), host.map(Box::from)));
        self.text.push('\n');
    }
}

fn parse(batch: &Batch, stages: &mut Stages, secrets: &Mutex<Secrets>) {
    for (at, span, host) in &batch.lines {
        let line = Line { at: *at, text: &batch.text[span.clone()] };
        stages.push(line, host.as_deref(), || locked(secrets));
    }
}

fn locked(secrets: &Mutex<Secrets>) -> MutexGuard<'_, Secrets> {
    secrets.lock().unwrap_or_else(PoisonError::into_inner)
}
