//! The flow, stopped after each stage, for the benchmarks. None of this is promised to stay.

use std::{hint::black_box, path::Path};

use crate::{
    analyzer::Analyzer,
    dialect::{self, NESTING, Parser},
    error::Error,
    event::Event,
    input::{Line, Reader},
    run::Tracker,
    signature,
};

/// Bytes to clean lines.
pub fn to_lines(input: &[u8]) -> Result<(), Error> {
    lines(input, &mut |line| _ = black_box(line))
}

/// Bytes to events.
pub fn to_events(input: &[u8]) -> Result<(), Error> {
    events(input, &mut |event| _ = black_box(event))
}

/// Bytes to the failures of the run that decides.
pub fn to_failures(input: &[u8]) -> Result<(), Error> {
    let mut tracker = Tracker::new(NESTING);
    events(input, &mut |event| {
        dialect::track(&mut tracker, event);
        if tracker.loose.is_overfull() {
            tracker.loose.drop_middle();
        }
    })?;
    black_box(tracker.finish());
    Ok(())
}

/// An analyzer with the signatures under `dir`, and no built-in ones.
pub fn analyzer_of(dir: &Path) -> Result<Analyzer, Error> {
    let (entries, errors) = signature::load(dir);
    errors.into_iter().next().map_or_else(|| Ok(Analyzer::with_only(entries)), Err)
}

fn lines(input: &[u8], sink: &mut impl FnMut(Line)) -> Result<(), Error> {
    let mut reader = Reader::new(dialect::opening);
    reader.push(input, &mut |line, _| sink(line))?;
    reader.finish(&mut |line, _| sink(line)).map(drop)
}

fn events(input: &[u8], sink: &mut impl FnMut(Event)) -> Result<(), Error> {
    let mut parser = Parser::default();
    lines(input, &mut |line| parser.push(line, sink))?;
    parser.finish(sink);
    Ok(())
}
